"""To check this file: recurlab judge queens queens.py"""

import sys


def count(n):
    """Return the number of ways to put n queens on an n by n board, none attacking another."""
    raise NotImplementedError("write count")


if __name__ == "__main__":
    print(count(int(sys.argv[1])))
