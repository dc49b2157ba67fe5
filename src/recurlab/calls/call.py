"""One call of a function, and those that it made."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from recurlab.calls.snapshot import Freezer, text_of
from recurlab.text.phrases import cut, printable


class Call:
    """A call: its function's `name`, and the `children` that it made, in order.

    `error` is the exception that ended it, if one did. `finished` is False if it was cut off.
    `size` counts it and all the calls below it. A `repeated` call did just what an earlier one did,
    with the same arguments and the same result.

    >>> from recurlab import calls
    >>> def factorial(n):
    ...     return n * factorial(n - 1) if n else 1
    >>> calls.record(factorial, 3).root.children
    [factorial(2) → 2]
    """

    __slots__ = (
        *("name", "children", "error", "finished", "size", "repeated"),
        *("_names", "_values", "_result", "_yields", "_freezer"),
    )

    def __init__(
        self, name: str, names: tuple[str, ...], values: tuple[object, ...], freezer: Freezer
    ) -> None:
        self.name = name
        self.children: list[Call] = []
        self.error: BaseException | None = None
        self.finished = self.repeated = False
        self.size = 1
        self._names = names
        self._values = values
        self._freezer = freezer
        self._result: object = None
        self._yields: list[object] | None = None

    @property
    def arguments(self) -> dict[str, Any]:
        """Each parameter's value, as it was at the call."""
        return dict(zip(self._names, map(self._freezer.thaw, self._values), strict=True))

    @property
    def result(self) -> Any:
        """What it returned, as that was then. For a generator, a list of what it yielded."""
        thaw = self._freezer.thaw
        return thaw(self._result) if self._yields is None else list(map(thaw, self._yields))

    def __repr__(self) -> str:
        return f"{self.question} {self.answer}"

    @property
    def question(self) -> str:
        """The call in brief, as in `fib(5)`."""
        pairs = zip(self._names, self._values, strict=True)
        shown = (text_of(value) for name, value in pairs if name not in ("self", "cls"))
        return cut(f"{printable(self.name)}({', '.join(shown)}", 64) + ")"

    @property
    def answer(self) -> str:
        """How it ended, in brief, as in `→ 5`."""
        if self.error is not None:
            return f"raised {type(self.error).__name__}"
        if self._yields is not None:
            values = ", ".join(map(text_of, self._yields[:12]))
            return cut(f"yields {values or 'nothing'}", 44)
        return f"→ {text_of(self._result)}" if self.finished else "…"


def note_result(call: Call, value: object) -> None:
    call.finished = True
    call._result = call._freezer.freeze(value)


def note_generator(call: Call) -> None:
    call._yields = []


def note_yield(call: Call, value: object) -> bool:
    """Returns whether it was kept. A coroutine's pauses are not."""
    if call._yields is None:
        return False
    call._yields.append(call._freezer.freeze(value))
    return True


def walk(root: Call) -> Iterator[tuple[Call, int]]:
    """Each call in order, with its depth from 1. The tree may be too deep for a recursion."""
    waiting = [(root, 1)]
    while waiting:
        call, depth = waiting.pop()
        yield call, depth
        waiting += ((child, depth + 1) for child in reversed(call.children))


def measure(root: Call) -> int:
    """Set each call's size, mark the repeated ones, and return the greatest depth.

    Calls are alike only if their children are too, or else one that reads a global would pass.
    """
    calls = list(walk(root))
    kinds: dict[object, int] = {}
    kind_of: dict[Call, int] = {}
    for call, _ in reversed(calls):
        call.size = 1 + sum(child.size for child in call.children)
        below = tuple(kind_of[child] for child in call.children)
        types = tuple(map(type, call._values))  # 1, 1.0 and True are equal
        kind = call.name, call._values, types, call._result, tuple(call._yields or ()), below
        returned = call.finished and call.error is None
        kind_of[call] = kinds.setdefault(kind if returned else call, len(kinds))
    seen = set()
    for call, _ in calls:
        call.repeated = kind_of[call] in seen
        seen.add(kind_of[call])
    return max(depth for _, depth in calls)
