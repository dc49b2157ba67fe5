"""Boards as people save them give the clean board, or a message. None is shrunk in silence."""

import os
import random
import stat
import sys
import warnings
from contextlib import suppress
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence

from recurlab import mines
from recurlab.draw.encoding import gif
from recurlab.errors import RecurlabError, RecurlabWarning
from recurlab.host.files import write_whole
from recurlab.inarow.positions import read_game
from recurlab.queens.boardtext import read_board

ROWS = ["....", "..#.", "....", "...."]


def queens_in(path):
    n, placed, _ = read_board(path)
    return (n, n), sorted(placed)


def mines_in(path):
    board = mines.load(path)
    return board.mines.shape, list(map(tuple, np.argwhere(board.mines).tolist()))


def pieces_in(path):
    game = read_game(path, 3)
    return (game.grid.rows, game.grid.columns), list(game.moves)


each_reader = pytest.mark.parametrize(
    ("read", "piece"), [(queens_in, "Q"), (mines_in, "*"), (pieces_in, "X")]
)


@pytest.fixture
def file(tmp_path):
    def write(text, name="board.txt"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return write


def drawn(empty, between, before="", after="", rule=""):
    rows = [before + between.join(empty if c == "." else c for c in row) + after for row in ROWS]
    return rule + "".join(f"{row}\n{rule}" for row in rows)


@each_reader
@pytest.mark.parametrize(
    "text",
    [
        *(drawn("", delimiter) for delimiter in ",;\t"),
        *(drawn(mark, between) for mark in "._-·□" for between in ("", " ", ",", "\t", "\t\t")),
        drawn("", '","', '"', '"'),
        drawn("", ",").replace("\n", "\r\n\r\n"),
        "Title,,,\n" + drawn("", ","),
        drawn(" ", "|", "|", "|"),
        drawn("_", "|", "|", "|"),
        drawn(" ", "|"),
        "sep=;\n" + drawn("", ";"),
        "```\n" + drawn(".", "") + "```\n",
        drawn(" ", " | ", "| ", " |", "+---+---+---+---+\n"),
        drawn(" ", " | ", "| ", " |", "-----------------\n"),
        drawn(" ", " │ ", "│ ", " │", "├───┼───┼───┼───┤\n"),
        drawn(" ", "][", "[", "]"),
        drawn(".", " ", "| ", " |"),
        drawn(".", "', '", "['", "']"),
        drawn(".", "", "\t"),
        ",,,,,\n" + drawn(".", ",", ",", ",") + ",,,,,\n",
        "....\n..#.\n....\n....\n".replace(".", ".,").replace("#", "#,"),
        "Board\n-----------\n" + drawn(".", " "),
        ".,,,.\n,,#,\n,,,\n.,,,\n",
    ],
)
def test_the_same_board_however_it_is_written(file, read, piece, text):
    assert read(file(text.replace("#", piece))) == ((4, 4), [(1, 2)])


@pytest.mark.parametrize(
    "text",
    [
        "0 0 0 0\n0 0 1 0\n0 0 0 0\n0 0 0 0\n",
        "[[0, 0, 0, 0],\n [0, 0, 1, 0],\n [0, 0, 0, 0],\n [0, 0, 0, 0]]",
        "* * * *\n* * Q *\n* * * *\n* * * *\n",
        "....\n..♛.\n....\n....\n",
        "4 . . . .\n3 . . Q .\n2 . . . .\n1 . . . .\n  a b c d\n",
        ",a,b,c,d\n1,,,,\n2,,,Q,\n3,,,,\n4,,,,\n",
        "4\n....\n..Q.\n....\n....\n",
        "Solution 1:\n....\n..Q.\n....\n....\n",
    ],
)
def test_queens_as_programs_print_them(file, text):
    assert queens_in(file(text)) == ((4, 4), [(1, 2)])


@each_reader
@pytest.mark.parametrize("slip", ["zzzzz", "zz#z", "hello", "z z z z z", "zzzz", "#zzzzz", "_____"])
def test_a_mistyped_edge_row_is_named(file, read, piece, slip):
    rows = [".....", "..#..", ".....", "....."]
    for number, lines in (1, [slip, *rows]), (5, [*rows, slip]):
        with pytest.raises(RecurlabError, match=f"line {number}: "):
            read(file("\n".join(lines).replace("#", piece)))


@each_reader
@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",,,\n,#,.\n,,,.\n,,,\n", "padding cannot be told"),
        ("Title,,,\n,,,\n,,#,\n,,,\n", "may be padding"),
        (",#,,a note\n,,,\n,,,\n,#,,\n", "line 1: 'a'"),
        (",z,,\n,,#,\n,,,\n,,,\n", "line 1: 'z'"),
        (",,,\n,,#\n,,,\n,,,\n", "line 2 has 3 squares"),
        ("\0\1#", "is not UTF-8 text"),
    ],
)
def test_what_is_ambiguous_is_said_to_be(file, read, piece, text, message):
    with pytest.raises(RecurlabError, match=message):
        read(file(text.replace("#", piece)))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("+----+\n|*   |\n|  * |\n|   *|\n+----+", ["*...", "..*.", "...*"]),
        ("| a | b | c |\n| - | - | - |\n| * |   |   |\n|   | * |   |", ["*..", ".*."]),
        ("|a|b|c|\n|-|-|-|\n|*|.|.|\n|.|*|.|", ["*..", ".*."]),
        ("*|*|_\n_|*|_\n | | ", ["**.", ".*.", "..."]),
        ("_*_|_*_|___\n___|_*_|___\n   |   |   ", ["**.", ".*.", "..."]),
        ("*--|---\n---|---", ["*.....", "......"]),
    ],
)
@pytest.mark.filterwarnings("ignore:empty cells at the edge")
def test_spaces_rules_and_underlines_are_read_as_drawn(file, text, rows):
    assert mines.load(file(text)).mines.tolist() == [[c == "*" for c in row] for row in rows]


def in_a_random_style(rows, chance):
    """Each style is one that a person or a program might use."""
    empty = chance.choice(" ._-")
    between, left, right = chance.choice(
        [("", "", ""), (" ", "", ""), (",", "", ""), ("\t", "", ""), ("|", "", ""),
         (" | ", " ", " "), ("", "|", "|"), (" ", "|", "|"), (" ", "| ", " |"), ("|", "|", "|"),
         (" | ", "| ", " |"), ("_|_", "_", "_"), ("][", "[", "]")]
    )  # fmt: skip
    if "_" in between:
        empty = "_"
    lines = [left + between.join(row.replace(".", empty)) + right for row in rows]
    if empty == "_" and "|" in between and chance.random() < 0.5:
        lines[-1] = lines[-1].replace("_", " ")
    rule = "".join("|" if each == "|" else "-" for each in lines[0])
    extra = chance.choice(["none", "none", "frame", "rules", "markdown"])
    if extra == "frame" and "|" in left:
        lines = [rule.replace("|", "+"), *lines, rule.replace("|", "+")]
    elif extra == "rules" and "|" in between:
        rule = rule if empty in " ." and chance.random() < 0.5 else rule.replace("|", "+")
        lines = f"\n{rule}\n".join(lines).split("\n")
    elif extra == "markdown" and "|" in between and "|" in left and len(rows[0]) > 1:
        head = left + between.join("abcdefg"[: len(rows[0])]) + right
        lines = [head, chance.choice([rule, "|-" * len(rows[0]) + "|"]), *lines]
    return chance.choice(["\n", "\r\n"]).join(lines) + chance.choice(["", "\n"])


@pytest.mark.filterwarnings("ignore::recurlab.errors.RecurlabWarning")
@pytest.mark.slow
def test_a_random_board_in_a_random_style_is_read_back_whole_or_refused(file):
    chance, read = random.Random(1), 0
    for _ in range(6000):
        height, width, share = chance.randint(2, 5), chance.randint(2, 5), chance.random()
        rows = ["".join(chance.choices("*.", [share, 1 - share], k=width)) for _ in range(height)]
        text = in_a_random_style(rows, chance)
        with suppress(RecurlabError):
            found = mines.load(file(text)).mines.tolist()
            assert found == [[mark == "*" for mark in row] for row in rows], f"\n{text}"
            read += 1
    assert read > 4800


def test_text_that_is_passed_over_is_mentioned(file, cli):
    with pytest.warns(RecurlabWarning, match="line 1 .* 'My board', and 1 more line"):
        mines.load(file("My board\n*.\n..\nThe end\n"))
    with pytest.warns(RecurlabWarning, match="so the board is 2×3"):
        mines.load(file("*,,\n,*,\n"))
    with warnings.catch_warnings(action="error"):
        mines.load(file("2 2\n*.\n..\n0 0\n"))
    assert "Warning: line 1" in cli("queens", "solve", file("Mine\nQ\n")).stderr


@pytest.mark.parametrize(
    "text",
    [
        "2 2\n*.\n..\n2 3\n..*\n...\n0 0\n",
        "2\n\n2 2\n*.\n..\n\n2 3\n..*\n...\n",
        "Field #1:\n*.\n..\n\nField #2:\n..*\n...\n",
        "*.\n..\n\n..*\n...\n",
    ],
)
def test_one_of_several_minefields_can_be_picked(file, cli, text):
    with pytest.raises(RecurlabError, match="holds 2 minefields"):
        mines.load(file(text))
    assert mines.load(file(text), field=2).mines.tolist() == [[0, 0, 1], [0, 0, 0]]
    assert "from 1 to 2" in cli("mines", "play", file(text), "--field", 3, status=2).stderr


@pytest.mark.parametrize("text", ["A,B,C\n*,.,.\n.,.,*\n", "  a b c\n2 * . .\n1 . . *\n"])
def test_a_minefield_may_have_labels(file, text):
    assert np.argwhere(mines.load(file(text)).mines).tolist() == [[0, 0], [1, 2]]


def test_the_java_programs_positions_and_arbiters_layouts(file, samples):
    view, total = mines.load_position(file("4x2x2\n1Mhh\n12mh\nGame created by a program\n"))
    assert (view.tolist(), total) == ([[1, -1, -1, -1], [1, 2, -1, -1]], 2)
    assert mines.load(file((samples / "layout.mbf").read_bytes(), "a.ABF")).mine_count == 3
    with pytest.raises(RecurlabError, match=r"not UTF-8 text.* \.mbf or \.abf"):
        mines.load(file(b"\x05\xff\xfe replay", "a.avf"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_saving_keeps_a_files_permissions(file, mode):
    (path := file("old")).chmod(mode)
    write_whole(path, "new")
    assert (stat.S_IMODE(path.stat().st_mode), path.read_text()) == (mode, "new")


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
def test_a_failed_save_leaves_the_old_file_and_nothing_else(file, monkeypatch, error):
    def fail(*paths):
        raise error

    path = file("old", "a" * 100)
    monkeypatch.setattr("pathlib.Path.replace", fail)
    with pytest.raises(error):
        write_whole(path, "new")
    assert (os.listdir(path.parent), path.read_text()) == ([path.name], "old")  # noqa: PTH208


def test_a_file_that_is_open_can_be_saved_over(file):
    with (path := file("old")).open():
        write_whole(path, "new")
    assert path.read_text() == "new"


def test_a_gif_lasts_as_long_as_its_frames():
    frames = [(Image.new("RGB", (4, 4), "white" if i % 2 else "black"), 0.029) for i in range(100)]
    with Image.open(BytesIO(gif(frames))) as film:
        assert sum(frame.info["duration"] for frame in ImageSequence.Iterator(film)) == 2900
