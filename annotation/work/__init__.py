"""An annotator's work: what they are given, and what they save."""
