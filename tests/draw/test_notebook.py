from io import BytesIO

from PIL import Image, ImageColor

from recurlab import inarow, mines
from recurlab.draw import palette


def colours(subject):
    with Image.open(BytesIO(subject._repr_png_())) as image:
        return {colour for _, colour in image.getcolors(10_000)}


def test_boards_and_games_show_their_state():
    sweeper, match = mines.Game(4, 4, 3), inarow.Game()
    subjects = sweeper, sweeper.board, match, match.grid
    marks = [ImageColor.getrgb(mark) for mark in [palette.DARK_GREY] * 2 + [palette.BLUE] * 2]
    assert not any(mark in colours(subject) for subject, mark in zip(subjects, marks, strict=True))
    sweeper.toggle_flag(0, 0)
    match.play(0, 0)
    assert all(mark in colours(subject) for subject, mark in zip(subjects, marks, strict=True))


def test_a_board_too_large_to_show_has_no_picture():
    assert mines.Board(2, 2000)._repr_png_() is None
