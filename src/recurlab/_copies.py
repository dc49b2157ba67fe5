"""Copies of boards and games."""

from copy import deepcopy
from typing import Self


class CopiedWhole:
    """A shallow copy would share half its state with the original, and spoil both."""

    def __copy__(self) -> Self:
        return deepcopy(self)
