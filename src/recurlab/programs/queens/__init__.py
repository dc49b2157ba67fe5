"""How an N-queens program is given N, and what it claims. Nothing here knows a right answer.

Run     entries.py      the ways in which N may go in; constants.py changes a constant to give it
        trial.py        runs one entry at N = 4 to 8
        search.py       the trials to make of a hand-in, the likeliest first
Read    claims.py       what an output claims: counts (numbers.py), boards (boards.py), or "none"
        tables.py       cuts the output of a program that prints several N
"""
