"""Run a Python script that draws, with stand-ins for its library: run.py SCRIPT ARGUMENTS..."""

import builtins
import re
import runpy
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from types import ModuleType

import turtle_stand_in

SCREEN = 1920, 1080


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

    def __init__(self, *arguments, **options):
        pass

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


class Surface(Anything):
    """Something that pygame draws on. With no size, it fills the screen."""

    def __init__(self, size=(0, 0), *more, **options):
        self.size = tuple(size) if isinstance(size, tuple | list) and any(size) else SCREEN

    def fill(self, colour, *area, **options):
        if not area and not options:
            clear()

    def get_size(self):
        return self.size

    def get_width(self):
        return self.size[0]

    def get_height(self):
        return self.size[1]


class Pygame:
    """Its user closes the window once the program has drawn nothing new for a while."""

    def __init__(self):
        self.window, self.drawn, self.waits = Surface(), set(), 0

    def set_mode(self, *arguments, **options):
        self.window = Surface(*arguments, **options)
        return self.window

    def line(self, surface, colour, start, end, *more, **options):
        self.lines(surface, colour, False, [start, end])

    def lines(self, surface, colour, closed, points, *more, **options):
        if (key := tuple(map(tuple, points))) not in self.drawn:
            self.drawn.add(key)
            self.waits = 0
        draw(points)

    def events(self, *kinds):
        self.waits += 1
        return [having(type="quit")] if self.waits > 20 else []


def having(**members):
    thing = Anything()
    vars(thing).update(members)
    return thing


def stand_in_for_pygame():
    game = Pygame()
    display = stand_in(
        "pygame.display",
        set_mode=game.set_mode,
        get_surface=lambda: game.window,
        get_window_size=lambda: game.window.size,
        get_num_displays=lambda: 1,
        Info=lambda: having(current_w=game.window.size[0], current_h=game.window.size[1]),
    )
    stand_in("pygame.locals", QUIT="quit")
    stand_in(
        "pygame",
        display=display,
        draw=stand_in("pygame.draw", line=game.line, aaline=game.line, lines=game.lines),
        event=stand_in("pygame.event", get=game.events),
        time=stand_in("pygame.time", Clock=lambda: having(get_fps=lambda: 60.0)),
        Surface=Surface,
        QUIT="quit",
    )


def draw_matplotlibs_lines():
    """matplotlib needs no stand-in, as it keeps what was drawn."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    for axes in pyplot.gcf().axes[-1:] if pyplot else ():
        for line in axes.lines:
            draw(line.get_xydata())
        for collection in axes.collections:
            for points in getattr(collection, "get_segments", list)():
                draw(points)


time.sleep = lambda seconds: None  # nobody is watching
sys.modules["turtle"] = turtle_stand_in
stand_in("stddraw", line=draw_numbers, clear=clear)
stand_in("tkinter", mainloop=Anything, ALL="all")
stand_in_for_pygame()
del sys.argv[0]
sys.path[0] = str(Path(sys.argv[0]).parent)
if not find_spec("drawingpanel"):  # a course's module, which hands out tkinter's canvas
    stand_in("drawingpanel")
with suppress(SystemExit):
    runpy.run_path(sys.argv[0], run_name="__main__")
draw_matplotlibs_lines()
