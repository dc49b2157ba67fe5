"""See any function's recursion: record its calls, and print, draw or film their tree."""

from recurlab.calls.call import Call
from recurlab.calls.recorder import record
from recurlab.calls.tree import Tree

__all__ = ["Call", "Tree", "record"]
