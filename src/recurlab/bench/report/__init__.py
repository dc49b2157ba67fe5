"""A run as tables, charts and pages."""
