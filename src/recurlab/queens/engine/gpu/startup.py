"""Check each card against the CPU, and share out its memory among workers."""

import time
import warnings
from functools import cache, partial
from itertools import zip_longest

from recurlab.errors import CheckError, RecurlabError, RecurlabWarning
from recurlab.queens import _colours
from recurlab.queens.engine import colours
from recurlab.queens.engine.base import Worker, new_stop
from recurlab.queens.engine.colours import ColourCounter
from recurlab.queens.engine.gpu import cards, device
from recurlab.queens.engine.gpu.cards import Card
from recurlab.queens.engine.gpu.counter import CardCounter

TRIALS = [(11, 2), (16, 4)]
"""A board, and how many of its units to check. Between them they use every kernel."""

_LEAST_ROOM = 2**27
_SHARE_OF_FREE = 0.8
_MOST_WORKERS = 3  # One worker's kernels run while the others are in Python.
_ROOM_WORTH_SHARING = 8e9


def checked_workers(n: int) -> list[Worker[ColourCounter]]:
    """Each card's first worker comes before any card's second."""
    survey = cards.survey()
    left_out = list(survey.left_out)
    teams = list[list[Worker[ColourCounter]]]()
    for card in survey.usable:
        try:
            teams.append(_team(n, card))
        except CheckError:
            raise
        except RecurlabError as error:
            left_out.append(str(error))
    if not teams:
        raise RecurlabError(cards.no_card_left(left_out))
    for reason in left_out:
        warnings.warn(f"{reason}. It is left out.", RecurlabWarning, stacklevel=2)
    return [worker for row in zip_longest(*teams) for worker in row if worker]


def _team(n: int, card: Card) -> list[Worker[ColourCounter]]:
    device.kernels(card)  # they take memory too
    free = device.free_bytes(card)
    if _SHARE_OF_FREE * free < _LEAST_ROOM:
        raise RecurlabError(f"{card} has only {free / 1e6:,.0f} MB free")
    _check(card)
    usable = int(_SHARE_OF_FREE * free)
    useful = _LEAST_ROOM * 2 ** max(0, n - 17)
    size = min(_MOST_WORKERS, max(1, int(usable / min(useful, _ROOM_WORTH_SHARING))))
    room = min(useful, usable // size)
    start = partial(CardCounter, n, card, room)
    name = cards.ISA_PREFIX + card.name
    return [Worker[ColourCounter](name, start, room, 1 / size, time.perf_counter)] * size


@cache
def _check(card: Card) -> None:
    stop = new_stop()
    for n, units in TRIALS:
        on_cpu = _colours.Counter(n, 0, colours.room(n), stop)
        on_card = CardCounter(n, card, _LEAST_ROOM, stop)
        expected = [on_cpu.count(unit, unit + 1) for unit in range(units)]
        found = [on_card.count(unit, unit + 1) for unit in range(units)]
        if found != expected:
            raise CheckError(
                f"{card} counts the first units of N = {n} as {found}, but the CPU counts "
                f"{expected}. Its counts cannot be trusted: hide it with CUDA_VISIBLE_DEVICES"
            )
