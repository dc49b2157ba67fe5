"""This one is right. It asks for N, and prints every board."""


def solutions(n, placed=()):
    row = len(placed)
    if row == n:
        yield placed
    for column in range(n):
        if all(abs(column - other) not in (0, row - above) for above, other in enumerate(placed)):
            yield from solutions(n, (*placed, column))


size = int(input("How many queens? "))
for board in solutions(size):
    print(*("." * column + "Q" + "." * (size - column - 1) for column in board), "", sep="\n")
