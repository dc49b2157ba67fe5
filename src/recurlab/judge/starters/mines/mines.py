"""To try this file: python mines.py        To check it: recurlab judge mines mines.py"""


def add_mines(grid, n):
    """Put mines on n more cells, picked at random from those that have none.

    Keep every cell's mine_count right. There is always room.
    """
    raise NotImplementedError("write add_mines")


def uncover(grid, cell):
    """Return how many cells become visible.

    A cell that is visible or marked is left alone. Any other becomes visible, and if it has no
    mine in or beside it, its eight neighbours are uncovered too.
    """
    raise NotImplementedError("write uncover")


# The judge passes in objects like these, with no methods. Leave them as they are.


class Cell:
    def __init__(self, row, column):
        self.row, self.column = row, column
        self.mine = self.visible = self.marked = False
        self.mine_count = 0  # how many of its eight neighbours are mines


class Grid:
    def __init__(self, rows, columns):
        self.rows, self.columns = rows, columns
        self.cells = [[Cell(row, column) for column in range(columns)] for row in range(rows)]


if __name__ == "__main__":
    field = Grid(9, 12)
    add_mines(field, 10)
    print("Revealed:", uncover(field, field.cells[4][6]))
    for cells in field.cells:
        print(*("*" if c.mine else c.mine_count if c.visible else "#" for c in cells))
