from collections.abc import Callable, Iterable, Sequence

class Search:
    def __init__(
        self,
        lines: Iterable[int],
        mine: int,
        theirs: int,
        empty: int,
        symmetries: Sequence[Sequence[int]],
        poll: Callable[[], object],
    ) -> None: ...
    def moves(self) -> list[int]: ...
    def wins(self, square: int, moves: int) -> bool: ...
    def loses(self, square: int, moves: int) -> bool: ...
