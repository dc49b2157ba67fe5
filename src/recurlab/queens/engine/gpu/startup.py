"""Check each card against the CPU, and share out its memory among workers."""

import time
import warnings
from functools import cache, partial
from itertools import zip_longest

from recurlab.errors import CheckError, RecurlabError, RecurlabWarning
from recurlab.queens import _join
from recurlab.queens.engine.base import Worker, new_stop
from recurlab.queens.engine.gpu import cards, device
from recurlab.queens.engine.gpu.cards import Card
from recurlab.queens.engine.gpu.join import CardJoin, bytes_taken
from recurlab.queens.engine.gpu.pairing import Tuning
from recurlab.queens.engine.instructions import instruction_set
from recurlab.queens.engine.join import JoinCounter, room

TUNING = Tuning()
TRIALS = [(11, 8, Tuning(tile_aim=2, tile_most=4)), (20, 2, TUNING)]
"""A board, how many of its units to check, and how. Tiny tiles make a small unit split deeply."""

_LEAST_KEY_BYTES = 2**27
_SHARE_OF_FREE = 0.75  # with the scratch rooms, that leaves a fifth to other programs
_TWO_WORKERS_FROM = 16e9  # free bytes. One worker's kernels then run while the other is in Python.


def checked_workers(n: int) -> list[Worker[JoinCounter]]:
    """Each card's first worker comes before any card's second."""
    survey = cards.survey()
    left_out, teams = list(survey.left_out), list[list[Worker[JoinCounter]]]()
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


def _team(n: int, card: Card) -> list[Worker[JoinCounter]]:
    device.kernels(card)  # they take memory too
    free = device.free_bytes(card)
    if _SHARE_OF_FREE * free < _LEAST_KEY_BYTES:
        raise RecurlabError(f"{card} has only {free / 1e6:,.0f} MB free")
    _check(card)
    size = 2 if free >= _TWO_WORKERS_FROM else 1
    useful = _LEAST_KEY_BYTES * 3 ** max(0, n - 17)
    key_bytes = min(useful, int(_SHARE_OF_FREE * free / size))
    start = partial(CardJoin, n, card, key_bytes, TUNING)
    name, most_bytes = cards.ISA_PREFIX + card.name, bytes_taken(key_bytes)
    return [Worker[JoinCounter](name, start, most_bytes, 1 / size, time.perf_counter)] * size


@cache
def _check(card: Card) -> None:
    stop = new_stop()
    for n, end, tuning in TRIALS:
        expected = _join.Counter(n, instruction_set(), room(n), stop).count_ranges(1, 0, end)
        found = CardJoin(n, card, _LEAST_KEY_BYTES, tuning, stop).count_ranges(1, 0, end)
        if found != expected:
            raise CheckError(
                f"{card} counts the first units of N = {n} as {found}, but the CPU counts "
                f"{expected}. Its counts cannot be trusted: hide it with CUDA_VISIBLE_DEVICES"
            )
