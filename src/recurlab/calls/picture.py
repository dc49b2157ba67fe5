"""A tree of calls as boxes: from the top down, or from left to right if that would be too wide."""

from collections.abc import Iterator

from recurlab.calls.folding import Node
from recurlab.draw.lettering import text_width
from recurlab.draw.page import Box, Page
from recurlab.draw.palette import BLUE, INK, LIGHT, MID, MUTED, ORANGE, PAPER, RED, mixed
from recurlab.draw.scene import Scene
from recurlab.draw.tiles import Pen

_SIZE = 13
_LINE = 17
_PADDING = 7
_GAP = 8
_STEP = 26
_MAX_WIDTH_TOP_DOWN = 1700
_PLAIN, _REPEATED, _RAISED, _RUNNING = range(4)
_COLOURS = mixed(LIGHT, MID, 0.35), mixed(PAPER, ORANGE, 0.4), mixed(PAPER, RED, 0.3), BLUE


def _swatch(pen: Pen, kind: int) -> None:
    pen.plate(_COLOURS[kind])
    if kind == _REPEATED:
        pen.text(INK, "↻", 1.4)


class CallScene(Scene):
    em = 14

    def __init__(self, top: Node, title: str, summary: str) -> None:
        self._top = top
        self.title = title
        self._summary = summary
        self._nodes = list(top.in_order())
        self._lay_out(down=True)
        if self._extent[0] > _MAX_WIDTH_TOP_DOWN:
            self._lay_out(down=False)
        heading = text_width(title, 20, True) + text_width(summary, 14) + 30
        self.size = max(self._extent[0], heading, 460) + 28, self._extent[1] + 104
        self.pose()

    def pose(self) -> None:
        self._begun = set(self._nodes)
        self._open = list[Node]()

    def film(self, most_frames: int) -> Iterator[float]:
        """A frame as each call starts, and another as it ends."""
        self._begun = set()
        self._open = []
        stride = -(-2 * len(self._nodes) // max(1, most_frames - 1))
        seconds = max(0.08, min(0.5, 20 / len(self._nodes)))
        for step, _ in enumerate(self._visit(self._top)):
            if step % stride == 0:
                yield seconds
        yield 3

    def _visit(self, node: Node) -> Iterator[None]:
        self._begun.add(node)
        self._open.append(node)
        yield
        for child in node.children:
            yield from self._visit(child)
            yield
        self._open.pop()

    def draw(self, page: Page) -> None:
        page.heading(self.title, self._summary)
        kinds = set(map(self._kind, self._nodes))
        meanings = (_REPEATED, "repeats an earlier call"), (_RAISED, "raised an exception")
        page.legend(_swatch, [entry for entry in meanings if entry[0] in kinds])
        left, top = page.stage.left + (page.stage.width - self._extent[0]) // 2, page.stage.top
        boxes = {n: Box(b.left + left, b.top + top, *b[2:]) for n, b in self._boxes.items()}
        for node in filter(self._begun.__contains__, self._nodes):
            for child in filter(self._begun.__contains__, node.children):
                self._link(
                    page,
                    boxes[node],
                    boxes[child],
                    self._ends[node.depth] + (top if self._down else left),
                )
            self._box(page, node, boxes[node])

    def _kind(self, node: Node) -> int:
        if node.call and node.call.error is not None:
            return _RAISED
        return _REPEATED if node.call and node.call.repeated else _PLAIN

    def _lines(self, node: Node) -> list[str]:
        if not (call := node.call):
            return [node.note]
        parts = [f"↻ {call.question}" if call.repeated else call.question, call.answer, node.note]
        return [part for part in parts if part] if self._down else ["  ".join(parts).rstrip()]

    def _box(self, page: Page, node: Node, box: Box) -> None:
        lines = self._lines(node)
        is_running = node in self._open
        if is_running and node.call:
            lines = [node.call.question]
        if node.call:
            page.rectangle(box, _COLOURS[_RUNNING if is_running else self._kind(node)], 5)
        ink = MUTED if not node.call else PAPER if is_running else INK
        x = box.left + (box.width // 2 if self._down else _PADDING)
        for index, line in enumerate(lines):
            y = box.top + 3 + index * _LINE + _LINE // 2
            page.write(line, x, y, _SIZE, ink, align=0.5 * self._down)

    def _link(self, page: Page, parent: Box, child: Box, level_end: int) -> None:
        """Out of the parent, along between the levels, and into the child."""
        a = self._turned(parent)
        b = self._turned(child)
        turn = level_end + _STEP // 2
        start = a.left + a.width // 2
        end = b.left + b.width // 2
        for line in (
            Box(start, a.top + a.height, 1, turn - a.top - a.height),
            Box(min(start, end), turn, abs(end - start) + 1, 1),
            Box(end, turn, 1, b.top - turn),
        ):
            page.rectangle(self._turned(line), MUTED)

    def _turned(self, box: Box) -> Box:
        """All is worked out from the top down, and turned on its side if need be."""
        return box if self._down else Box(box.top, box.left, box.height, box.width)

    def _lay_out(self, *, down: bool) -> None:
        self._down = down
        sizes = {}
        for node in self._nodes:
            lines = self._lines(node)
            width = max(text_width(line, _SIZE) for line in lines) // 2 * 2 + 2 * _PADDING
            sizes[node] = self._turned(Box(0, 0, width, len(lines) * _LINE + 6))
        starts = [0]
        self._ends = list[int]()
        for depth in range(1 + max(node.depth for node in self._nodes)):
            tallest = max(sizes[node].height for node in self._nodes if node.depth == depth)
            self._ends.append(starts[-1] + tallest)
            starts.append(self._ends[-1] + _STEP)
        spans: dict[Node, int] = {}
        for node in reversed(self._nodes):
            spans[node] = max(sizes[node].width + _GAP, sum(spans[c] for c in node.children))
        lefts = {self._top: 0}
        self._boxes = dict[Node, Box]()
        for node in self._nodes:
            left = lefts[node] + (spans[node] - sum(spans[c] for c in node.children)) // 2
            for child in node.children:
                lefts[child] = left
                left = left + spans[child]
            left = lefts[node] + (spans[node] - sizes[node].width) // 2
            self._boxes[node] = self._turned(
                sizes[node]._replace(left=left, top=starts[node.depth])
            )
        self._extent = self._turned(Box(0, 0, spans[self._top], self._ends[-1]))[2:]
