"""Minesweeper with a mouse."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from copy import copy
from dataclasses import dataclass

import numpy as np

from recurlab import mines
from recurlab.checks.arguments import Square, size_within
from recurlab.draw import mines as draw
from recurlab.draw.page import Keys, Page
from recurlab.draw.palette import GREEN, INK, RED
from recurlab.draw.scene import Scene
from recurlab.draw.tiles import Codes
from recurlab.errors import LimitError
from recurlab.play.background import in_background
from recurlab.play.pace import Pace, strides

MAX_SIDE = 255


@dataclass(frozen=True)
class _Outcome:
    """How the game looks after an action. The window draws from this while the next one runs."""

    codes: Codes
    opened: Sequence[Square]
    mines_left: int
    won: bool
    lost: bool
    note: str


def best_opening(board: mines.Board) -> Square | None:
    """The blank cell nearest the centre, of those that open the most."""
    if max(board.rows, board.columns) > MAX_SIDE:
        return None
    blanks = np.argwhere((board.counts == 0) & ~board.mines)
    order = np.abs(2 * blanks + 1 - board.mines.shape).sum(axis=1).argsort(kind="stable")
    squares = [(row, column) for row, column in blanks[order].tolist()]
    trial = copy(board)
    return max(squares, key=lambda square: trial.uncover(*square), default=None)


class Minesweeper(Scene):
    title = "Minesweeper"

    def __init__(
        self,
        first: mines.Game,
        another: Callable[[], mines.Game],
        *,
        delay: float | None,
        reveal: bool,
        odds: bool,
        clicks: Sequence[Square] = (),
    ) -> None:
        rows = size_within("for a picture, rows", first.board.rows, 1, MAX_SIDE)
        columns = size_within("for a picture, columns", first.board.columns, 1, MAX_SIDE)
        pixels = min(56, 1100 // columns, 700 // rows)
        self.size = max(560, columns * pixels + 80), max(420, rows * pixels + 160)
        self._another = another
        self._reveal = reveal
        self._odds = odds
        self._pace = Pace(delay) if delay else None
        self._begin(first)
        for square in clicks:
            self._actions.append((square, False))

    def _begin(self, game: mines.Game) -> None:
        self.game = game
        self.seconds = 0.0
        self._actions: deque[tuple[Square | None, bool]] = deque()
        self._running: Future[_Outcome] | None = None
        self._opening: deque[Square] = deque()
        self._started = False
        self._now = self._act(game, None, False)
        self._shown = self._now.codes

    def keys(self) -> Keys:
        return [*(self._pace.keys() if self._pace else ()), ("P", "odds"), ("R", "new game")]

    def draw(self, page: Page) -> None:
        now = self._now
        settled = not self._opening
        heading = "Minesweeper"
        colour = INK
        if settled and (now.won or now.lost):
            heading, colour = ("Cleared!", GREEN) if now.won else ("Boom! You lost.", RED)
        minutes, seconds = divmod(int(self.seconds), 60)
        page.heading(heading, f"mines left {now.mines_left:,}    {minutes}:{seconds:02}", colour)
        seed = "" if self.game.seed is None else f"seed {self.game.seed}"
        note = "working…" if self._running else now.note or seed
        page.legend(draw.paint, draw.CHANCES_LEGEND if self._odds and not now.note else (), note)
        page.board(draw.paint, self._shown)

    def click(self, square: Square, *, right: bool) -> None:
        self._actions.append((square, right))
        self._carry_on()

    def middle_click(self, square: Square) -> None:
        """Open the cells round a number, but never the cell under the pointer."""
        if self._shown[square] < draw.Tile.HIDDEN:
            self.click(square, right=False)

    def press(self, key: str) -> None:
        if key == "r":
            self._begin(self._another())
        elif key == "p":
            self._odds = not self._odds
            self._actions.append((None, False))
            self._carry_on()
        elif self._pace:
            self._pace.press(key)

    def tick(self, seconds: float) -> bool:
        before = int(self.seconds)
        if self._started and not (self._now.won or self._now.lost):
            self.seconds += seconds
        steps = self._pace.steps(seconds) if self._pace else 0
        opened = self._open(steps)
        return self._carry_on() or opened or int(self.seconds) != before

    def film(self, most_frames: int) -> Iterator[float]:
        self._pace = pace = self._pace or Pace(0.02)
        share = (most_frames - 2) // max(1, len(self._actions))
        yield 0.8
        while self._actions:
            self._show(self._act(self.game, *self._actions.popleft()))
            for steps in strides(len(self._opening), share):
                self._open(steps)
                yield steps * pace.delay + (0 if self._opening else 0.6)
        yield 2

    def pose(self) -> None:
        self._pace = None
        while self._actions:
            self._show(self._act(self.game, *self._actions.popleft()))

    def _carry_on(self) -> bool:
        """Take the waiting actions in turn, until one proves slow."""
        busy = bool(self._running or self._actions)
        while self._running or self._actions:
            if not self._running:
                game = self.game
                action = self._actions.popleft()
                self._running = in_background(lambda: self._act(game, *action))  # noqa: B023
            if not self._running.done():
                break
            self._show(self._running.result())
            self._running = None
        return busy

    def _act(self, game: mines.Game, square: Square | None, right: bool) -> _Outcome:
        opened = []
        note = ""
        try:
            if square and right:
                game.toggle_flag(*square)
            elif square:
                opened = game.click_in_order(*square)
        except LimitError:
            note = "found no board without guesses: try fewer mines"
        codes = draw.revealed_tiles(game.board) if self._reveal else draw.game_tiles(game)
        if self._odds and not game.is_over:
            try:
                chances = mines.probabilities(game.board.view(), game.board.mine_count)
                codes = draw.shaded(codes, chances)
            except LimitError:
                note = "these odds are too hard to work out exactly"
        return _Outcome(codes, opened, game.mines_left, game.won, game.lost, note)

    def _show(self, outcome: _Outcome) -> None:
        self._now = outcome
        self._started |= bool(outcome.opened)
        if self._pace:
            self._opening.extend(outcome.opened)
        shown = outcome.codes.copy()
        if self._opening:
            waiting = tuple(np.transpose(self._opening))
            shown[waiting] = self._shown[waiting]
        self._shown = shown

    def _open(self, cells: int) -> bool:
        cells = min(cells, len(self._opening))
        for _ in range(cells):
            square = self._opening.popleft()
            self._shown[square] = self._now.codes[square]
        return cells > 0
