"""Words for people: phrases, lengths of time, names of squares, and pages."""
