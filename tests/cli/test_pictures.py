import os
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image

from recurlab.draw import exports


@pytest.mark.parametrize(
    ("command", "frames"),
    [
        ("htree --width 32", 21),
        ("queens show 6", 4),
        ("queens watch 4", 17),
        ("mines play --size 3x4 --mines 0", 13),
        ("inarow play --size 3 --k 3", 3),
    ],
)
def test_every_subject_saves_a_picture_and_a_film(cli, command, frames):
    for name, expected in ("a.png", 1), ("a.GIF", frames):
        cli(*command.split(), "--out", name, "--pixels", 300, stdin="a1\nb2\n")
        with Image.open(name) as image:
            assert (image.width, image.n_frames) == (300, expected)
    cli(*command.split(), "--out", "a.svg", stdin="a1\nb2\n")
    kinds = {element.tag.rpartition("}")[2] for element in ElementTree.parse("a.svg").iter()}
    assert kinds >= {"text", "rect"}
    assert "image" not in kinds


def test_a_film_says_when_it_is_cut_short(cli, monkeypatch):
    monkeypatch.setattr(exports, "_MAX_FRAMES", 17)
    assert "limit" not in cli("queens", "watch", 4, "--out", "a.gif").stderr
    assert "limit of 17 frames" in cli("queens", "watch", 5, "--out", "a.gif").stderr
    assert "limit" not in cli("htree", "--out", "a.gif").stderr  # it takes larger steps instead


def test_a_sheet_shows_more_than_one_board(cli):
    for options in (), ("--unique",):
        cli("queens", "show", 6, *options, "--sheet", "--out", f"{len(options)}.png")
    with Image.open("0.png") as every, Image.open("1.png") as unique:
        assert len(every.getcolors(10_000)) > 10
        assert every.crop((0, 200, 1400, 1400)) != unique.crop((0, 200, 1400, 1400))


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("htree --min-width 0 --out a.png", "above 0"),
        ("htree --width 5000 --out a.png", "would not fit"),
        ("htree --width 4 --out a.png", "under the minimum"),
        ("htree --out a.jpg", "must end in .png, .svg or .gif"),
        ("htree --out nowhere/a.png", "no folder"),
        ("queens show 3 --out a.png", "no solution to draw"),
        ("queens show 4 --number 3 --out a.png", "no solution number 3"),
        ("mines play --size 300 --out a.png", "from 1 to 255"),
    ],
)
def test_what_cannot_be_drawn_is_refused(cli, tmp_path, command, message):
    assert message in cli(*command.split(), status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_no_screen_gives_one_line(spawn):
    bare = {name: value for name, value in os.environ.items() if name in ("PATH", "HOME")}
    child = spawn("-m", "recurlab", "htree", env=bare | {"XDG_RUNTIME_DIR": "/nonexistent"})
    [line] = child.communicate(timeout=60)[1].splitlines()
    assert "--out" in line
    assert child.returncode == 2


@pytest.mark.parametrize("seed", range(6))
def test_the_default_uncover_opens_a_region(cli, seed):
    cli(
        "mines",
        "play",
        "--level",
        "intermediate",
        "--seed",
        seed,
        "--out",
        "a.gif",
        "--pixels",
        300,
    )
    with Image.open("a.gif") as film:
        assert film.n_frames > 9


def test_show_does_not_wait_for_a_large_boards_first_in_order(cli):
    for options in (), ("--unique",), ("--blocked", "a1"):
        assert "Saved" in cli("queens", "show", 60, *options, "--out", "a.png").stderr
