import os
import statistics
import time

import pygame

from recurlab import mines
from recurlab._durations import duration_text
from recurlab.play import window
from recurlab.play.mines import Minesweeper
from recurlab.play.queens import Search


def frames(what, scene):
    """A frame as the window makes it, up to the copy onto SDL's dummy screen."""
    pygame.display.set_mode(scene.size)
    times = []
    for _ in range(300):
        started = time.perf_counter()
        scene.tick(1 / 60)
        window._paint(pygame, scene)
        times.append(time.perf_counter() - started)
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    measured = f"{duration_text(median)}; 95% within {duration_text(slow)}"
    return f"A frame of {what}", "< 16.7 ms", measured, slow < 1 / 60


def rows():
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_NO_SIGNAL_HANDLERS="1")
    pygame.display.init()
    game = mines.Game(*mines.LEVELS["expert"], seed=1, no_guess=True)
    options = {"delay": 0.1, "reveal": False, "odds": True, "clicks": [(8, 15)]}
    yield frames("an expert board, with odds", Minesweeper(game, lambda: game, **options))
    yield frames("the search for 12 queens", Search(12, 1 / 60))
