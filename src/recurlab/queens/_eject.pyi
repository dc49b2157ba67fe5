from collections.abc import Iterable, Sequence

from recurlab.checks.arguments import Square

class Search:
    """`rows` and `columns` are those that the placed queens leave: at least one of each."""

    def __init__(
        self,
        n: int,
        placed: Iterable[Square],
        blocked: Iterable[Square],
        rows: Sequence[int],
        columns: Sequence[int],
        seed: int,
    ) -> None: ...
    def advance(self, looks: int) -> tuple[int, ...] | None: ...
