"""This one has a bug for the judge to find: a queen's diagonals are never taken back."""


def count(n):
    columns, rising, falling = set(), set(), set()

    def search(row):
        if row == n:
            return 1
        total = 0
        for column in range(n):
            if column in columns or row + column in rising or row - column in falling:
                continue
            columns.add(column)
            rising.add(row + column)
            falling.add(row - column)
            total += search(row + 1)
            columns.remove(column)
        return total

    return search(0)
