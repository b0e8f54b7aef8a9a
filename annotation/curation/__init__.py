"""A reviewer's work: finding labels, deciding them, and changing many at once."""
