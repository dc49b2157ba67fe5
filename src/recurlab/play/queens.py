"""N-queens: page through the solutions, or watch the search for them."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from itertools import islice

from recurlab import queens
from recurlab.checks.arguments import size_within
from recurlab.draw import queens as draw
from recurlab.draw.page import Keys, Page
from recurlab.draw.scene import Scene
from recurlab.errors import RecurlabError
from recurlab.play.background import in_background
from recurlab.play.pace import Pace
from recurlab.queens.all_solutions import in_any_order
from recurlab.queens.puzzle import Puzzle
from recurlab.queens.reference import Call

_MAX_ON_A_SHEET = 100
_MAX_STEPS_BACK = 100_000
_MAX_ROWS_IN_ORDER = 32  # past this, the first in order can take long
_MAX_SQUARES_A_TICK = 6000  # that the reference tests, so that the window keeps up


class Solutions(Scene):
    size = 640, 700

    def __init__(self, puzzle: Puzzle, *, unique: bool, number: int) -> None:
        n = size_within("n", puzzle.n, 1, 64)
        self.title = f"{n} queens" if n > 1 else "1 queen"
        self._puzzle = puzzle
        self._noun = "unique solution" if unique else "solution"
        self._source = (
            queens.solutions(n, placed=puzzle.placed, blocked=puzzle.blocked, unique=unique)
            if n - len(puzzle.placed) <= _MAX_ROWS_IN_ORDER
            else in_any_order(puzzle, unique=unique)
        )
        self._found: list[tuple[int, ...]] = []
        self._skipped = number - 1
        self._finished = False
        self._source = islice(self._source, self._skipped, None)
        self._finding: Future[list[tuple[int, ...]]] | None = None
        self.index = 0

    def keys(self) -> Keys:
        return ("→", "next"), ("←", "previous")

    def draw(self, page: Page) -> None:
        if self.index >= len(self._found):
            page.heading(self.title, f"no {self._noun}" if self._finished else "searching…")
            return
        total = f" of {self._skipped + len(self._found):,}" if self._finished else ""
        page.heading(self.title, f"{self._noun} {self._skipped + self.index + 1:,}{total}")
        draw.solution(page, self._found[self.index], self._puzzle.placed, self._puzzle.blocked)

    def tick(self, seconds: float) -> bool:
        if not self._finding and not self._finished and self.index + 1 >= len(self._found):
            self._finding = in_background(self._find_more)
        if not self._finding or not self._finding.done():
            return False
        self._add(self._finding.result())
        self._finding = None
        return True

    def press(self, key: str) -> None:
        step = {"right": 1, " ": 1, "left": -1}.get(key, 0)
        last = len(self._found) - self._finished
        self.index = max(0, min(self.index + step, last))

    def film(self, most_frames: int) -> Iterator[float]:
        self._find(most_frames + 1)
        for self.index in range(len(self._found)):  # noqa: B020
            yield 1

    def pose(self) -> None:
        self._find(1)

    def _find(self, wanted: int) -> None:
        while len(self._found) < wanted and not self._finished:
            self._add(self._find_more())
        if not self._found:
            number = f" number {self._skipped + 1:,}" if self._skipped else ""
            raise RecurlabError(f"there is no {self._noun}{number} to draw")

    def _find_more(self) -> list[tuple[int, ...]]:
        return list(islice(self._source, self._batch()))

    def _batch(self) -> int:
        """A small board's solutions come at once, so that their number can be shown."""
        return 20_000 if self._puzzle.n <= 12 else 1

    def _add(self, more: list[tuple[int, ...]]) -> None:
        self._found += more
        self._finished = len(more) < self._batch()
        if self._finished:
            self.index = max(0, min(self.index, len(self._found) - 1))


class Sheet(Solutions):
    size = 1400, 1480

    def draw(self, page: Page) -> None:
        shown = self._found[:_MAX_ON_A_SHEET]
        first = self._skipped + 1
        if self._finished and len(shown) == len(self._found) and first == 1:
            status = (
                f"all {len(shown)} {self._noun}s" if len(shown) > 1 else f"the one {self._noun}"
            )
        else:
            status = f"{self._noun}s {first:,} to {first + len(shown) - 1:,}"
        page.heading(self.title, status)
        draw.sheet(page, shown, self._puzzle.placed, self._puzzle.blocked)

    def pose(self) -> None:
        self._find(_MAX_ON_A_SHEET + 1)


class Search(Scene):
    size = 680, 720

    def __init__(self, n: int, delay: float) -> None:
        self._n = size_within("n", n, 1, 32)
        self.title = f"{n} queens: the search"
        self._pace = Pace(delay)
        self._restart()

    def keys(self) -> Keys:
        return [("←", "back"), *self._pace.keys(), ("R", "again")]

    def draw(self, page: Page) -> None:
        draw.call(page, self._n, self.call, self.calls, self.solutions, last=self._is_last)

    def tick(self, seconds: float) -> bool:
        steps = min(self._pace.steps(seconds), _MAX_SQUARES_A_TICK // self._n**2)
        return sum(self._advance() for _ in range(steps)) > 0

    def press(self, key: str) -> None:
        self._pace.press(key)
        if key == "r":
            self._restart()
        elif key == "left":
            self._pace.pause()
            self._step_back()

    def film(self, most_frames: int) -> Iterator[float]:
        yield self._pace.delay
        while self._advance():
            lingers = len(self.call.placed) == self._n or self._is_last
            yield self._pace.delay + 1.5 * lingers

    def pose(self) -> None:
        """The first solution, if it comes soon."""
        while not self.solutions and self.calls < 20_000 and self._advance():
            pass

    def _restart(self) -> None:
        self._trace = queens.trace(self._n)
        self._past: deque[Call] = deque(maxlen=_MAX_STEPS_BACK)
        self._ahead = list(islice(self._trace, 1))  # the next call is the last
        self.calls = self.solutions = 0
        self._advance()

    @property
    def _is_last(self) -> bool:
        return not self._ahead

    def _advance(self) -> bool:
        if self._is_last:
            return False
        self.call = self._ahead.pop()
        self._past.append(self.call)
        self._ahead = self._ahead or list(islice(self._trace, 1))
        self.calls += 1
        self.solutions += len(self.call.placed) == self._n
        return True

    def _step_back(self) -> None:
        if len(self._past) > 1:
            self.calls -= 1
            self.solutions -= len(self.call.placed) == self._n
            self._ahead.append(self._past.pop())
            self.call = self._past[-1]
