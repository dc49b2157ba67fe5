"""Take an N-queens program as it is, and find out by experiment what it counts.

intake.py      tries each entry in turn, and keeps the most telling
entries.py     the ways in which N may go in
experiment.py  runs one entry at N = 4 to 8
finding.py     weighs what slots.py and boards.py read in the outputs
bugs.py        says which common bug would give those counts
"""
