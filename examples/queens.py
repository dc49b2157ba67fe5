"""A first N-queens counter. To check it:

recurlab judge queens examples/queens.py
"""


def count(n, columns=frozenset(), rising=frozenset(), falling=frozenset()):
    row = len(columns)
    if row == n:
        return 1
    return sum(
        count(n, columns | {column}, rising | {row + column}, falling | {row - column})
        for column in range(n)
        if column not in columns and row + column not in rising and row - column not in falling
    )
