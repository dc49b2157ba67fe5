"""Set the native search to work on a game, and deepen it step by step."""

from collections.abc import Callable, Iterator
from itertools import product

from recurlab.checks.arguments import Square
from recurlab.inarow import _bitboard, reference
from recurlab.inarow.game import Game
from recurlab.inarow.reference import DRAW, LOSS, WIN

_SINGLE_STEPS_TO = 6


def new_search(game: Game, poll: Callable[[], object]) -> _bitboard.Search:
    """Its squares are numbered in reading order."""
    rows, columns = game.grid.rows, game.grid.columns
    players = [player for row in game.grid._players() for player in row]
    mine, theirs, empty = (
        sum(1 << square for square, there in enumerate(players) if there == player)
        for player in (game.to_move, 3 - game.to_move, 0)
    )
    lines = sorted(
        sum(1 << row * columns + column for row, column in line)
        for line in reference.all_lines(rows, columns, game.k)
    )
    symmetries = [
        images
        for images in _symmetries(rows, columns)
        if [players[image] for image in images] == players
    ]
    return _bitboard.Search(lines, mine, theirs, empty, symmetries, poll)


def _symmetries(rows: int, columns: int) -> list[list[int]]:
    """Each rotation and reflection of the grid, as the image of each square."""
    orders = product((range(rows), range(rows)[::-1]), (range(columns), range(columns)[::-1]))
    flips = [[r * columns + c for r, c in product(*order)] for order in orders]
    turned = [[at % rows * rows + at // rows for at in flip] for flip in flips if rows == columns]
    return flips[1:] + turned


def verdicts(game: Game, poll: Callable[[], object]) -> Iterator[tuple[int | None, Square]]:
    """Ever better moves. The last comes with the game's value, and the others with None.

    Short wins are sought first: on an open board, a search with no limit loses itself in long
    ones. In a lost position, the move is the one that was seen to hold out longest.
    """
    search, columns = new_search(game, poll), game.grid.columns
    moves = search.moves()
    if not moves:
        yield DRAW, game.grid.empty_squares()[0]
        return
    yield None, (best := divmod(moves[0], columns))
    for limit in _limits((game.grid.empty_cells + 1) // 2):
        for move in moves:
            if search.wins(move, limit):
                yield WIN, divmod(move, columns)
                return
        while search.loses(moves[0], limit):
            del moves[0]
            if not moves:
                yield LOSS, best
                return
            yield None, divmod(moves[0], columns)
        best = divmod(moves[0], columns)
    yield DRAW, best


def _limits(most: int) -> Iterator[int]:
    limit = 1
    while limit < most:
        yield limit
        limit += 1 if limit < _SINGLE_STEPS_TO else limit // 3
    yield most
