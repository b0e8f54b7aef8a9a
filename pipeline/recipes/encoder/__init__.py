"""The recipe that trains the shipped encoder: ``python -m pipeline.recipes.encoder --help``."""
