"""Whether a function remembers earlier calls, found by experiment in a process of its own.

1. Call it at a smaller size, so that any compiling is over.
2. Call it twice at this size. If the second call has far less to do, it remembers.
3. Empty each of its stores in turn. If it gives the same answer and fills the store again, that
   store holds remembered answers, even if it was filled before the race.
"""

from contextlib import closing, suppress
from functools import cached_property

from recurlab.answers.differences import UndecidedError, difference
from recurlab.bench import stores
from recurlab.bench.stopwatch import COMPILING_SECONDS, Reading, Subject, saves_work
from recurlab.isolate.function import Worker
from recurlab.isolate.outcome import StoppedError


def finding(worker: Worker, seconds: float) -> tuple[bool | None, stores.Emptied]:
    """Whether it remembers, or None if no smaller size tells. The worker has an Experiment."""
    emptied, is_memo = dict[int, int](), False
    with closing(worker):
        try:
            count, remembers = worker.run([None, {}], seconds).value
        except StoppedError:  # it does not do here what it did after its earlier calls
            return True, {}
        for place in range(count):
            with suppress(StoppedError):  # it may never end without its table of constants
                if found := worker.run([place, emptied], seconds).value:
                    emptied[place], is_memo = found[0], is_memo or found[1]
    return (True, emptied) if is_memo else (remembers, {})


class Experiment:
    def __init__(self, subject: Subject, smaller: bytes | None, sent: bytes) -> None:
        self._subject, self._smaller, self._sent = subject, smaller, sent

    def __call__(self, place: int | None, emptied: stores.Emptied) -> object:
        *_, remembers = self._two_calls
        if place is None:
            return len(self._subject.stores), remembers
        return self._try(place, emptied)

    @cached_property
    def _two_calls(self) -> tuple[Reading, float, list[bool], bool | None]:
        subject = self._subject
        all_stores = subject.stores
        is_compiled = False
        with suppress(Exception):  # that size may be one that we made up
            is_compiled = bool(self._smaller and subject.call(self._smaller, COMPILING_SECONDS))
        reading, first, _ = subject.call(self._sent, COMPILING_SECONDS)
        has_imported, states = subject.has_imported, [each.state() for each in all_stores]
        second = min(subject.call(self._sent)[1] for _ in range(2))
        is_log = [each.state() != was for each, was in zip(all_stores, states, strict=True)]
        if has_imported or not saves_work(first, second):
            return reading, second.wall, is_log, False
        return reading, second.wall, is_log, is_compiled or None

    def _try(self, place: int, emptied: stores.Emptied) -> tuple[int, bool] | None:
        """The way to empty a store that is filled again, and whether that store saves work."""
        right, usual, is_log, _ = self._two_calls
        all_stores = self._subject.stores
        store = all_stores[place]
        for way in () if is_log[place] else stores.WAYS_TO_EMPTY:
            for other in all_stores[place:]:
                other.empty(None)
            stores.empty(all_stores, {**emptied, place: way})
            was = store.state()
            with suppress(Exception):
                reading, usage, _ = self._subject.call(self._sent)
                if _are_alike(right, reading):
                    is_memo = store.is_for_lookups or usage.wall > 1.5 * usual + 2e-6
                    return (way, is_memo) if store.state() != was else None
        store.empty(None)
        return None


def _are_alike(one: Reading, other: Reading) -> bool:
    with suppress(UndecidedError):
        return not difference(one.opened({})[:2], other.opened({})[:2])
    return True
