"""Decide: from facts to the way to time, a status and the figures. Nothing here runs or times."""
