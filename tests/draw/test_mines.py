import numpy as np

from recurlab.draw.mines import Tile, paint, shaded
from recurlab.draw.tiles import Pen


def test_only_a_certainty_is_drawn_as_0_or_100():
    codes = shaded(np.full(5, Tile.HIDDEN), np.array([0, 0.001, 0.07, 0.999, 1]))
    assert (codes - Tile.CHANCE).tolist() == [0, 1, 7, 99, 100]


def test_a_chance_cannot_be_taken_for_a_number_of_mines(monkeypatch):
    written = []
    monkeypatch.setattr(Pen, "text", lambda pen, colour, text, height: written.append(text))
    for code in 7, Tile.CHANCE + 7:
        paint(Pen(32), code)
    assert written == ["7", "7%"]
