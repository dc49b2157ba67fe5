"""The part of a tree that is small enough to show."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from recurlab.calls.call import Call
from recurlab.text.phrases import plural

MAX_DEPTH = 20
_FEW_CHILDREN = 10


@dataclass(eq=False)
class Node:
    """A call, or else the mark that stands for so many `folded` ones."""

    call: Call | None
    depth: int
    folded: int = 0
    children: list[Node] = field(default_factory=list)

    @property
    def note(self) -> str:
        return f"+ {plural(self.folded, 'call')}" if self.folded else ""

    def in_order(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            yield from child.in_order()


def folded(root: Call, most: int) -> Node:
    """Unfold the top levels first. Where not all will fit, repeated calls stay folded."""
    top = Node(root, 0)
    is_large = root.size > most
    waiting = deque([top])
    left = most - 1
    while waiting:
        node = waiting.popleft()
        if not (call := node.call):
            continue
        shown = call.children[: _FEW_CHILDREN if is_large else None]
        if len(shown) > left or node.depth + 1 >= MAX_DEPTH or (is_large and call.repeated):
            node.folded = call.size - 1
            continue
        node.children = [Node(child, node.depth + 1) for child in shown]
        if rest := call.size - 1 - sum(child.size for child in shown):
            node.children.append(Node(None, node.depth + 1, rest))
        left -= len(node.children)
        waiting += node.children
    return top
