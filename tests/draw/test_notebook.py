from io import BytesIO

from PIL import Image, ImageColor

from recurlab import inarow, mines, pictures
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


def test_solutions_and_the_h_tree_show_and_save(tmp_path):
    given = ImageColor.getrgb(palette.BLUE)
    assert given not in colours(pictures.solution((1, 3, 0, 2)))
    assert given in colours(pictures.solution((1, 3, 0, 2), placed=[(0, 1)]))
    assert ImageColor.getrgb(palette.GREEN) in colours(pictures.htree(64))
    pictures.htree(16).save(tmp_path / "a.svg")
    assert "5 letters" in (tmp_path / "a.svg").read_text()
