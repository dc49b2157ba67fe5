"""Whether a function works in place, as list.sort does. One call cannot show that, but many can."""

from collections.abc import Collection
from typing import NamedTuple


class Habit(NamedTuple):
    """What a function has done over all its inputs so far.

    >>> habit = Habit().after(returned_none=True, changed=[0])
    >>> habit.places, habit.after(returned_none=False, changed=[]).places
    ([0], [])
    """

    has_returned_a_value: bool = False
    changed: frozenset[int] = frozenset()
    """The places of the arguments that it has ever changed."""

    def after(self, *, returned_none: bool, changed: Collection[int]) -> "Habit":
        return Habit(self.has_returned_a_value or not returned_none, self.changed.union(changed))

    @property
    def places(self) -> list[int]:
        """The arguments in which it leaves its answer. With none, it returns its answer."""
        return [] if self.has_returned_a_value else sorted(self.changed)
