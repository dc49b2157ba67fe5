"""Observe: run a solver on some inputs, and give plain facts. Nothing here decides, or retries."""
