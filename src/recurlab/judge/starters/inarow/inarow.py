"""To try this file: python inarow.py        To check it: recurlab judge inarow inarow.py"""


def place(grid, player, row, column):
    """Put the player's piece on the square, keep empty_cells right, and return True.

    If the square is taken or off the grid, change nothing and return False.
    """
    raise NotImplementedError("write place")


def is_full(grid):
    """Whether no square is empty."""
    raise NotImplementedError("write is_full")


def has_line(grid, row, column, length):
    """Whether the piece on the square is part of a line of at least `length` of its player's
    pieces, along a row, a column or either diagonal. False if the square is empty."""
    raise NotImplementedError("write has_line")


# The judge passes in an object like this, with no methods. Leave it as it is.


class Grid:
    def __init__(self, rows, columns):
        self.rows, self.columns = rows, columns
        self.cells = [[0] * columns for _ in range(rows)]  # player 1 or 2, or 0 if empty
        self.empty_cells = rows * columns


if __name__ == "__main__":
    board = Grid(6, 7)
    for step in range(4):
        place(board, 1, step, step)
        print("A line of four?", has_line(board, step, step, 4), " Full?", is_full(board))
