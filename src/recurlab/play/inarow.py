"""k in a row with a mouse."""

from collections.abc import Iterator
from concurrent.futures import Future

from recurlab.checks.arguments import Square, size_within
from recurlab.draw import inarow as draw
from recurlab.draw.page import Keys, Page
from recurlab.draw.palette import INK
from recurlab.draw.scene import Scene
from recurlab.errors import RecurlabError
from recurlab.play.background import in_background
from recurlab.play.match import Match

_MAX_SIDE = 100


class InARow(Scene):
    size = 640, 720

    def __init__(self, match: Match) -> None:
        size_within("for a picture, rows", match.game.grid.rows, 1, _MAX_SIDE)
        size_within("for a picture, columns", match.game.grid.columns, 1, _MAX_SIDE)
        self.title = f"{match.game.k} in a row"
        self._match = match
        self._forget()

    def _forget(self) -> None:
        """Whatever was being thought about belongs to a position that has gone."""
        self._reply: Future[Square] | None = None
        self._advice: Future[tuple[Square, str]] | None = None
        self._hinted: Square | None = None
        self._note = ""

    def keys(self) -> Keys:
        return ("U", "undo"), ("H", "hint"), ("R", "new game")

    def draw(self, page: Page) -> None:
        game = self._match.game
        player = game.winner if game.is_over else game.to_move
        page.heading(
            self._match.state(), self._note or self.title, draw.COLOURS.get(player or 0, INK)
        )
        codes = draw.game_tiles(game)
        if self._hinted:
            codes[self._hinted] = draw.Mark.HINT
        page.board(draw.paint, codes)

    def click(self, square: Square, *, right: bool) -> None:
        game = self._match.game
        if not (right or game.is_over or self._match.computers_turn or game.grid[square]):
            self._match.play(square)
            self._forget()

    def press(self, key: str) -> None:
        try:
            if key == "h" and not self._match.computers_turn and not self._advice:
                self._advice = in_background(self._match.hint)
                self._note = "thinking…"
            elif key == "u":
                self._match.undo()
                self._forget()
            elif key == "r":
                self._match.restart()
                self._forget()
        except RecurlabError as error:
            self._note = str(error)

    def tick(self, seconds: float) -> bool:
        if self._match.computers_turn:
            self._reply = self._reply or in_background(self._match.computers_move)
            if self._reply.done():
                self._match.play(self._reply.result())
                self._forget()
                return True
        elif self._advice and self._advice.done():
            try:
                self._hinted, self._note = self._advice.result()
            except RecurlabError as error:
                self._note = str(error)
            self._advice = None
            return True
        return False

    def film(self, most_frames: int) -> Iterator[float]:
        """Replay the game so far."""
        moves = self._match.game.moves
        self._match.restart()
        for move in moves:
            yield 0.7
            self._match.play(move)
        yield 3
