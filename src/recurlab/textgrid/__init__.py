"""Boards as people type, print and save them: a mark or a cell for each square, a line a row."""
