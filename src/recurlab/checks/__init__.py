"""The checks that public functions make of their arguments."""
