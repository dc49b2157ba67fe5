"""Run a Python script that draws, with stand-ins for its library: run.py SCRIPT ARGUMENTS..."""

import builtins
import re
import runpy
import sys
import time
from contextlib import suppress
from copy import copy
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from types import ModuleType


def draw(points):
    for start, end in pairwise(points):
        print("\fline", *map(float, (*start, *end)))


def clear(*arguments):
    print("\fclear")


def flat(things):
    for thing in things:
        yield from flat(thing) if hasattr(thing, "__len__") else [thing]


def draw_numbers(*numbers, **options):
    numbers = list(flat(numbers))
    draw(zip(numbers[::2], numbers[1::2], strict=True))


class Anything:
    """A window, a colour or a setting. It has every attribute, and takes every call."""

    def __init__(self, *arguments, having=(), **options):
        vars(self).update(having)

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return Anything()

    def __call__(self, *arguments, **options):
        return Anything()

    __setitem__ = __call__  # as in canvas["bg"] = "white"
    create_line = staticmethod(draw_numbers)  # for tkinter's Canvas

    def delete(self, *items):
        if "all" in items:
            clear()


@cache
def capitalised_names():
    scripts = {Path(sys.argv[1]), *Path(sys.argv[1]).parent.glob("*.py")}
    words = re.findall(r"\b[A-Z]\w+", " ".join(each.read_text("latin-1") for each in scripts))
    return {*words} - {*dir(builtins)}


def stand_in(name, **members):
    """For `import *`, it has each name in the scripts that starts with a capital."""
    module = sys.modules[name] = ModuleType(name)
    vars(module).update(dict.fromkeys(capitalised_names(), Anything), **members)
    module.__getattr__ = Anything().__getattr__
    return module


def stand_in_for_pygame():
    """Play a user who closes the window once nothing new has been drawn for a while."""
    size = [1920, 1080]
    drawn = set()
    waits = []

    def surface(given=(), *more, **options):
        wide, tall = given if isinstance(given, tuple | list) and any(given) else size
        sizes = {"get_size": lambda: (wide, tall), "get_width": lambda: wide}
        return Anything(having=sizes | {"get_height": lambda: tall, "fill": fill})

    def fill(colour, *area, **options):
        if not area and not options:
            clear()

    def set_mode(*arguments, **options):
        size[:] = surface(*arguments).get_size()
        return surface()

    def line(surface, colour, start, end, *more, **options):
        lines(surface, colour, False, [start, end])

    def lines(surface, colour, closed, points, *more, **options):
        if (key := tuple(map(tuple, points))) not in drawn:
            drawn.add(key)
            waits.clear()
        draw(points)

    def events(*kinds):
        waits.append(kinds)
        return [Anything(having={"type": "quit"})] if len(waits) > 20 else []

    display = stand_in("pygame.display", set_mode=set_mode, get_surface=surface)
    display.get_window_size = lambda: tuple(size)
    display.get_num_displays = lambda: 1
    display.Info = lambda: Anything(having={"current_w": size[0], "current_h": size[1]})
    pygame = stand_in("pygame", display=display, Surface=surface, QUIT="quit")
    pygame.draw = stand_in("pygame.draw", line=line, aaline=line, lines=lines)
    pygame.event = stand_in("pygame.event", get=events)
    pygame.time = stand_in("pygame.time", Clock=lambda: Anything(having={"get_fps": lambda: 60}))
    stand_in("pygame.locals", QUIT="quit")


def draw_matplotlibs_lines():
    """matplotlib needs no stand-in, as it keeps what was drawn."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    for axes in pyplot.gcf().axes[-1:] if pyplot else ():
        for line in axes.lines:
            draw(line.get_xydata())
        for collection in axes.collections:
            for points in getattr(collection, "get_segments", list)():
                draw(points)


def stand_in_for_turtle():
    """Python's own classes work out where a turtle goes. A turtle serves as the screen too."""
    import turtle

    class Turtle(turtle.TNavigator, turtle.TPen):
        def __init__(self, *arguments, **options):
            turtle.TNavigator.__init__(self)
            turtle.TPen.__init__(self)

        def __getattr__(self, name):
            if name not in turtle.__all__:
                raise AttributeError(name)
            return Anything()

        def _goto(self, end):
            draw([self.pos(), end] if self.isdown() else [])
            self._position = end

        def teleport(self, x, y):
            self._position = turtle.Vec2D(x, y)

        def reset(self):
            turtle.TNavigator.reset(self)
            if "_drawing" in vars(self):  # or else it is only being made
                self.pendown()
                clear()

        def undo(self, *arguments, **options):
            raise NotImplementedError

        circle = undo
        clear = clear
        clearscreen = reset
        clone = getscreen = lambda self: copy(self)
        window_width = window_height = lambda self: 800

    first = Turtle()
    classes = dict.fromkeys(["Turtle", "Pen", "RawTurtle", "Screen"], Turtle)
    names = filter(str.islower, [*turtle.__all__, "teleport"])
    functions = {name: getattr(first, name) for name in names}
    stand_in("turtle", Vec2D=turtle.Vec2D, **functions, **classes)


time.sleep = lambda seconds: None  # nobody is watching
stand_in("stddraw", line=draw_numbers, clear=clear)
stand_in("tkinter", **dict.fromkeys(["Tk", "Frame", "Canvas", "mainloop"], Anything), ALL="all")
with suppress(ImportError):  # Python may be installed without it
    stand_in_for_turtle()
stand_in_for_pygame()
del sys.argv[0]
sys.path[0] = str(Path(sys.argv[0]).parent)
if not find_spec("drawingpanel"):  # a course's module, which hands out tkinter's canvas
    stand_in("drawingpanel")
with suppress(SystemExit):
    runpy.run_path(sys.argv[0], run_name="__main__")
draw_matplotlibs_lines()
