"""What `record` returns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from recurlab.calls.call import Call, measure, walk
from recurlab.calls.folding import Node, folded
from recurlab.checks.arguments import FileName, file_path
from recurlab.text.phrases import plural

if TYPE_CHECKING:
    from recurlab.calls.picture import CallScene

MAX_PRINTED = 200
MAX_DRAWN = 70


class Tree:
    """A function's calls. It prints as text, and shows itself in a notebook.

    `root` is the first call, and `depth` the calls in the longest chain. `len(tree)` counts them
    all, and a loop takes them in order. `cut_off` says why the recording stopped early, if it did.

    >>> from recurlab import calls
    >>> def factorial(n):
    ...     return n * factorial(n - 1) if n else 1
    >>> calls.record(factorial, 3)
    <Tree of factorial(3): 4 calls, 4 deep>
    """

    def __init__(self, root: Call, cut_off: str = "") -> None:
        self.root = root
        self.cut_off = cut_off
        self.depth = measure(root)

    def __len__(self) -> int:
        return self.root.size

    def __iter__(self) -> Iterator[Call]:
        return (call for call, _ in walk(self.root))

    @property
    def avoidable(self) -> int:
        """How many of the calls memoising would save: those that repeated calls make."""
        return sum(len(call.children) for call in self if call.repeated)

    def save(self, path: FileName) -> None:
        """Save it as .svg or .png, or as a .gif that grows in the order of the calls."""
        from recurlab.draw.exports import save  # NumPy and Pillow are slow to import

        save(self._scene(), file_path("path", path))

    def __str__(self) -> str:
        return "\n".join([*_lines(folded(self.root, MAX_PRINTED)), "", f"{self._summary()}."])

    def __repr__(self) -> str:
        return f"<Tree of {self.root.question}: {self._summary()}>"

    def _repr_svg_(self) -> str:
        from recurlab.draw.exports import as_svg

        return as_svg(self._scene())

    def _scene(self) -> CallScene:
        from recurlab.calls.picture import CallScene

        return CallScene(folded(self.root, MAX_DRAWN), self.root.question, self._summary())

    def _summary(self) -> str:
        said = f"{plural(len(self), 'call')}, {self.depth:,} deep"
        if self.cut_off:
            return f"{said}, cut off {self.cut_off}"
        return said + (f"; memoising would save {saved:,}" if (saved := self.avoidable) else "")


def _lines(node: Node, first: str = "", rest: str = "") -> Iterator[str]:
    again = "(repeated)" if node.call and node.call.repeated else ""
    yield first + "  ".join(filter(None, [repr(node.call) if node.call else "", again, node.note]))
    for child in node.children:
        branch, below = ("└─ ", "   ") if child is node.children[-1] else ("├─ ", "│  ")
        yield from _lines(child, rest + branch, rest + below)
