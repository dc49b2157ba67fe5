"""Draw a solution, and beside it the same with its even lines sorted before its odd ones."""

import sys

import matplotlib.pyplot as plt

from recurlab import queens

N = 8
solution = next(queens.solutions(N))
orders = {"The board": range(N), "Even lines first": [*range(0, N, 2), *range(1, N, 2)]}
figure, sides = plt.subplots(1, 2, figsize=(8, 4.2), layout="constrained")
for axes, (title, lines) in zip(sides, orders.items(), strict=True):
    colours = [[(row + column) % 2 for column in lines] for row in lines]
    axes.imshow(colours, cmap="Greys", vmin=-0.15, vmax=2)
    for row, column in enumerate(solution):
        axes.text(lines.index(column), lines.index(row), "♛", size=24, ha="center", va="center")
    axes.set(title=title, xticks=range(N), yticks=range(N), xticklabels=lines, yticklabels=lines)
    axes.tick_params(length=0)
figure.savefig(sys.argv[1], dpi=90)
