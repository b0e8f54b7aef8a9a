"""Measuring systems against a key, and the report that repeats the paper's experiments."""
