"""Pictures of N-queens boards."""

import math
from collections.abc import Collection, Sequence
from enum import IntEnum

import numpy as np

from recurlab.checks.arguments import Square
from recurlab.draw.page import Page
from recurlab.draw.palette import BLUE, GREEN, INK, LIGHT, MID, MUTED, PAPER, RED, mixed
from recurlab.draw.tiles import Codes, Pen
from recurlab.queens.reference import Call


class Tile(IntEnum):
    """Odd codes are the same tiles on dark squares."""

    EMPTY = 0
    QUEEN = 2
    GIVEN_QUEEN = 4
    SOLVED_QUEEN = 6
    CANDIDATE = 8
    ATTACKED = 10
    DEAD_END = 12
    BLOCKED = 14


def _crown(pen: Pen, colour: str) -> None:
    tips = [(-0.62, -0.3), (-0.33, -0.5), (0, -0.58), (0.33, -0.5), (0.62, -0.3)]
    dips = [(-0.31, 0.08), (-0.12, 0), (0.12, 0), (0.31, 0.08), (0.42, 0.4)]
    pen.shape(colour, [(-0.42, 0.4), *(p for pair in zip(tips, dips, strict=True) for p in pair)])
    for tip in tips:
        pen.disc(colour, 0.1, tip)
    pen.stroke(colour, 0.16, (-0.4, 0.56), (0.4, 0.56))


def _paint(pen: Pen, code: int) -> None:
    kind = code & ~1
    ground = mixed(LIGHT, MID, 0.12 + 0.55 * (code & 1))
    pen.fill(ground)
    if kind == Tile.QUEEN and pen.pixels >= 20:
        _crown(pen, INK)
    elif kind in (Tile.QUEEN, Tile.GIVEN_QUEEN, Tile.SOLVED_QUEEN):
        pen.fill({Tile.GIVEN_QUEEN: BLUE, Tile.SOLVED_QUEEN: GREEN}.get(Tile(kind), INK))
        if pen.pixels >= 12:
            _crown(pen, PAPER)
    elif kind == Tile.CANDIDATE:
        pen.disc(PAPER, 0.5)
        pen.ring(BLUE, 0.52, 0.17)
    elif kind == Tile.ATTACKED:
        pen.cross(mixed(ground, MUTED, 0.6), 0.15, 0.08)
    elif kind == Tile.DEAD_END:
        pen.fill(mixed(PAPER, RED, 0.15 + 0.12 * (code & 1)))
        pen.cross(RED, 0.33, 0.17)
    elif kind == Tile.BLOCKED:
        for x in (-1.5, -1, -0.5, 0, 0.5, 1, 1.5):
            pen.stroke(MUTED, 0.09, (x - 1, 1), (x + 1, -1))


def _chequered(n: int) -> Codes:
    """An empty board's squares. As in chess, a1 is dark."""
    return np.asarray((np.indices((n, n)).sum(axis=0) + n) % 2, np.uint8)


def _board(columns: Sequence[int], given: Collection[Square], blocked: Collection[Square]) -> Codes:
    codes = _chequered(len(columns))
    for square in enumerate(columns):
        codes[square] += Tile.GIVEN_QUEEN if square in given else Tile.QUEEN
    for square in blocked:
        codes[square] += Tile.BLOCKED
    return codes


def _explain(page: Page, given: Collection[Square], blocked: Collection[Square]) -> None:
    kinds = (given, Tile.GIVEN_QUEEN, "given"), (blocked, Tile.BLOCKED, "blocked")
    if given or blocked:
        page.legend(_paint, [(tile, meaning) for squares, tile, meaning in kinds if squares])


def solution(
    page: Page, columns: Sequence[int], given: Collection[Square], blocked: Collection[Square]
) -> None:
    _explain(page, given, blocked)
    page.board(_paint, _board(columns, given, blocked))


def sheet(
    page: Page,
    solutions: Sequence[Sequence[int]],
    given: Collection[Square],
    blocked: Collection[Square],
) -> None:
    """Small boards in rows, in whichever number of columns lets them be largest."""
    _explain(page, given, blocked)
    left, top, width, height = page.stage
    count = len(solutions)
    n = len(solutions[0])

    def pixels_for(across: int) -> float:
        return min(
            width / (across * (n + 1) - 1), height / (math.ceil(count / across) * (n + 1) - 1)
        )

    across = max(range(1, count + 1), key=pixels_for)
    pixels = max(1, int(pixels_for(across)))
    pitch = (n + 1) * pixels
    left += (width - across * pitch + pixels) // 2
    top += (height - math.ceil(count / across) * pitch + pixels) // 2
    for index, columns in enumerate(solutions):
        x, y = left + index % across * pitch, top + index // across * pitch
        page.tiles(_paint, _board(columns, given, blocked), pixels, x, y)


def call(page: Page, n: int, call: Call, calls: int, solutions: int, *, last: bool) -> None:
    """One call of the recursion, with the counts so far."""
    row = len(call.placed)
    rows, columns = np.indices((n, n))
    kinds = np.full((n, n), Tile.EMPTY, np.uint8)
    if row == n:
        heading = "A solution!"
        colour = GREEN
        queen = Tile.SOLVED_QUEEN
    else:
        heading = f"{n} queens: try row {n - row}"
        colour = INK
        queen = Tile.QUEEN
        for queen_row, queen_column in enumerate(call.placed):
            down = abs(rows - queen_row)
            across = abs(columns - queen_column)
            kinds[(down == 0) | (across == 0) | (down == across)] = Tile.ATTACKED
        kinds[row, list(call.candidates)] = Tile.CANDIDATE
        if not call.candidates:
            heading = "Dead end: go back"
            colour = RED
            kinds[row] = Tile.DEAD_END
    if last:
        heading = "The search is over."
    kinds[range(row), list(call.placed)] = queen
    page.heading(heading, f"calls {calls:,}    solutions {solutions:,}", colour)
    page.legend(
        _paint,
        [(Tile.CANDIDATE, "may go next"), (Tile.ATTACKED, "attacked"), (Tile.DEAD_END, "no room")],
    )
    page.board(_paint, kinds + _chequered(n))
