"""Set the native search to work on a game, and deepen it step by step."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product

from recurlab.checks.arguments import Square
from recurlab.inarow import _bitboard, reference
from recurlab.inarow.game import Game
from recurlab.inarow.grid import players_of
from recurlab.inarow.reference import DRAW, LOSS, WIN

_SINGLE_STEPS_TO = 6


def new_search(game: Game, poll: Callable[[], object]) -> _bitboard.Search:
    """A native search from this position. It numbers the squares in reading order."""
    rows, columns = game.grid.rows, game.grid.columns
    players = [player for row in players_of(game.grid) for player in row]
    mine, theirs, empty = (
        sum(1 << square for square, there in enumerate(players) if there == player)
        for player in (game.to_move, 3 - game.to_move, 0)
    )
    lines = sorted(
        sum(1 << row * columns + column for row, column in line)
        for line in reference.all_lines(rows, columns, game.k)
    )
    return _bitboard.Search(lines, mine, theirs, empty, _symmetries(game), poll)


def _symmetries(game: Game) -> list[list[int]]:
    """Each rotation and reflection that leaves the position as it is, as each square's image."""
    rows, columns = game.grid.rows, game.grid.columns
    players = [player for row in players_of(game.grid) for player in row]
    orders = product((range(rows), range(rows)[::-1]), (range(columns), range(columns)[::-1]))
    flips = [[r * columns + c for r, c in product(*order)] for order in orders]
    turned = [[at % rows * rows + at // rows for at in flip] for flip in flips if rows == columns]
    return [each for each in flips[1:] + turned if [players[at] for at in each] == players]


def verdicts(game: Game, poll: Callable[[], object]) -> Iterator[tuple[int | None, Square]]:
    """Ever better moves. The last comes with the game's value, and the others with None.

    Short wins are sought first: on an open board, a search with no limit loses itself in long
    ones. In a lost position, the move is the one that was seen to hold out longest.
    """
    search = new_search(game, poll)
    columns = game.grid.columns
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


class _OutOfTurnError(Exception):
    pass


def move_values(game: Game, poll: Callable[[], object]) -> Iterator[tuple[Square, int]]:
    """Each legal move and its value, the easiest first.

    There are two questions about a move: does it win, and does it lose? All the questions take
    turns, so that a hard one holds up no other. The search's table keeps what a turn found out.
    """
    polls_left = 0

    def poll_in_a_turn() -> None:
        nonlocal polls_left
        poll()
        if (polls_left := polls_left - 1) < 0:
            raise _OutOfTurnError

    search = new_search(game, poll_in_a_turn)
    alike = _mirror_images(game)
    most = (game.grid.empty_cells + 1) // 2
    turn = 1
    limits = {(move, value): list(_limits(most)) for move in alike for value in (WIN, LOSS)}
    while alike:
        for (move, value), left in limits.items():
            proves = search.wins if value == WIN else search.loses
            polls_left = turn
            with suppress(_OutOfTurnError):
                while move in alike and left:
                    if proves(move, left[0]):
                        yield from ((square, value) for square in alike.pop(move))
                    del left[0]
            if move in alike and not limits[move, WIN] and not limits[move, LOSS]:
                yield from ((square, DRAW) for square in alike.pop(move))
        turn *= 2


def _mirror_images(game: Game) -> dict[int, list[Square]]:
    """The empty squares, in sets of equally good moves. Each set goes by its first's number."""
    sets = dict[int, list[Square]]()
    symmetries = _symmetries(game)
    for row, column in game.grid.empty_squares():
        move = row * game.grid.columns + column
        first = min([move, *(images[move] for images in symmetries)])
        sets.setdefault(first, []).append((row, column))
    return sets


def _limits(most: int) -> Iterator[int]:
    limit = 1
    while limit < most:
        yield limit
        limit += 1 if limit < _SINGLE_STEPS_TO else limit // 3
    yield most
