from itertools import product

import numpy as np
import pytest

from recurlab import mines
from recurlab.errors import LimitError, RecurlabError

LAYOUT = [[True, False, False, False], [False, False, True, False], [False, False, False, True]]


@pytest.fixture
def file(tmp_path):
    def write(data, name="board.txt"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", ["layout.txt", "layout.mbf"])
def test_the_samples_open_and_are_saved_alike(samples, tmp_path, name):
    board = mines.load(samples / name)
    assert board.mines.tolist() == LAYOUT
    mines.save(board, tmp_path / name)
    assert (tmp_path / name).read_bytes() == (samples / name).read_bytes()


@pytest.mark.parametrize(
    "text",
    [
        "*...\n..*.\n...*",
        "\ufeff3 4\r\n*...\r\n\r\n..*.\r\n...*\r\n0 0\r\n",
        "My board\n3,4,,\n*,.,.,.\n.,.,*,.\n.,.,.,*\n",
        "3x4x3\n*...\n..*.\n...*\n",
        "*...\r\r\n..*.\r\r\n...*\r\r\n",
        "3x4\r* . . .\r. . * .\r. . . *\r",
    ],
)
def test_a_layout_as_people_save_it(file, text):
    assert mines.load(file(text)).mines.tolist() == LAYOUT


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        ("3 4\n*...\n..*.\n", "a.txt", "line 1 says 3 rows of 4, but the board .* line 3 has 2"),
        ("*...\n..*\n", "a.txt", "line 2 has 3 squares"),
        ("*...\n..o.\n", "a.txt", "line 2: 'o'"),
        ("xx.x\n.*..\n....\n", "a.txt", "line 1: 'x'"),
        ("*.. # first\n...\n", "a.txt", "line 1: '#'"),
        ("...\n..* # corner\n", "a.txt", "line 2: '#'"),
        ("000\n...\n", "a.txt", "line 1: '0'"),
        ("5 5 1\n*..\n", "a.txt", "line 1 says 5 rows of 5"),
        ("1 2\n*.\n1 2\n.*\n", "a.txt", "holds 2 minefields: pick one with --field"),
        ("*..\n...\n\n.*.\n...\n", "a.txt", "holds 2 minefields.*take out the empty lines"),
        ("*..\n\n...\n\n\n.*.\n\n...\n", "a.txt", "holds 2 minefields"),
        ("*,.\n.,.\n,\n.,*\n.,.\n", "a.txt", "holds 2 minefields"),
        ("*,,\n,,*\n\n,*,\n*,,\n", "a.txt", "holds 2 minefields"),
        ("+--+\n|*.|\n|..|\n+--+\n\n+--+\n|.*|\n|..|\n+--+", "a.txt", "holds 2 minefields"),
        ("3 3 4\n*..\n...\n.*.\n", "a.txt", "line 1 says 4 mines, but the field has 2"),
        ("Easy, 3 mines\n*..\n...\n", "a.txt", "line 1 says 3 mines, but the field has 1"),
        ("", "a.txt", "found no board"),
        (b"\4\3", "a.mbf", "too few"),
        (b"\4\3\0\2\0\0", "a.MBF", "2 mines take 4 bytes, but 2 follow"),
        (b"\4\3\0\1\4\0", "a.mbf", r"mine 1 at \(0, 4\) is off"),
        (b"\4\3\0\2\1\1\1\1", "a.mbf", "listed twice"),
    ],
)
@pytest.mark.filterwarnings("ignore:line 1 was passed over")
def test_a_bad_layout_says_why(file, data, name, message):
    with pytest.raises(RecurlabError, match=f"{name}: .*{message}"):
        mines.load(file(data, name))


def test_a_field_after_an_empty_line_can_be_picked(file):
    path = file("*...\n....\n\n*...\n..*.\n...*\n")
    assert mines.load(path, field=2).mines.tolist() == LAYOUT


@pytest.mark.parametrize("gap", [" ", ",", "\t"])
@pytest.mark.parametrize("first", [0, 1])
def test_labels_are_no_size(file, first, gap):
    for rows, columns in product((3, 4, 12), (3 - first, 3, 4, 12)):
        mined = np.random.default_rng(rows * columns).random((rows, columns)) < 0.4
        lines = [["", *range(first, first + columns)]]
        lines += [[name, *np.where(row, "*", ".")] for name, row in enumerate(mined, first)]
        text = "\n".join(gap.join(map(str, line)) for line in lines)
        assert np.array_equal(mines.load(file(text)).mines, mined)


def test_mbf_refuses_a_board_that_it_cannot_hold(tmp_path):
    with pytest.raises(LimitError, match="at most 255"):
        mines.save(mines.Board(1, 256), tmp_path / "wide.mbf")
    assert not list(tmp_path.iterdir())


def test_a_position_treats_flags_as_hidden(file):
    view, total = mines.load_position(file("Title\n4X2x2\n1f?h\n12HH\nGame Id: 5 of 12\n"))
    assert (view.tolist(), total) == ([[1, -1, -1, -1], [1, 2, -1, -1]], 2)
    assert np.array_equal(mines.probabilities(view, total)[0], [0, 1, 0.5, 0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1H\nHH\n", "no line WIDTHxHEIGHTxMINES"),
        ("2x3x1\n1H\nHH\n", "line 1 says 3 rows of 2"),
        ("2x2x1\nHH\n\n4H\n", r"line 4: .*square \(1, 0\)"),
        ("2x2x3\n1H\nHH\n", "line 1: no layout of 3 mines"),
        ("2x2x5\nHH\nHH\n", "line 1: 5 mines do not fit"),
    ],
)
def test_a_bad_position_names_the_line(file, text, message):
    with pytest.raises(RecurlabError, match=message):
        mines.load_position(file(text))
