import re

import pytest

from recurlab import queens
from recurlab.bench.diagnosis import likely_cause
from recurlab.bench.reading import read_count
from recurlab.errors import RecurlabError

STYLES = [
    "{c}",
    "{c}.0\r\n",
    "{c} solutions",
    "N = {n}: {c}",
    "{n} {c}",
    "{n},{c},0.003",
    "{n},{c}",
    "Solutions {c} Backtracks 17",
    "Solutions for {n} queens: {c}\nTotal time: 0\nTotal recursive calls: 1234",
    "Q({n}) = {c}",
    "{n}-queens has {commas} solutions.",
    "There are {commas} solutions on an {n}x{n} board (took 12 ms)",
    "Für {n} Damen gibt es {dots} Lösungen.",
    "Il y a {spaces} façons de placer {n} reines",
    "{n}皇后问题共有{c}种解法,用时3毫秒",
    "Для {n} ферзей найдено {c} решений",
    "{c} 0.0042",
    "{c}\nTime: 1.250 s",
    "{c}\nelapsed (ms): 17",
    "{c}\n0,25 Sekunden",
    "Solutions: {c}\nNodes visited: 15720",
    "found {c} solutions after 2057 calls",
    '{{"n": {n}, "count": {c}, "seconds": 3}}',
    "\x1b[1;32m{c}\x1b[0m",
]
BOARDS = {
    "letters": lambda b, i: "\n".join(" ".join(".Q"[c == q] for c in range(len(b))) for q in b),
    "bits": lambda b, i: "\n".join(" ".join("01"[c == q] for c in range(len(b))) for q in b),
    "packed bits": lambda b, i: "\n".join("".join("01"[c == q] for c in range(len(b))) for q in b),
    "lists": lambda b, i: str(list(b)),
    "numbered": lambda b, i: f"Solution {i}: " + " ".join(str(q + 1) for q in b),
    "headed": lambda b, i: f"Lösung #{i}\n" + "\n".join("." * q + "Q" for q in b),
    "squares": lambda b, i: " ".join(f"({r},{q})" for r, q in enumerate(b)),
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("error", [0, 3])
def test_the_printed_count_is_read_whether_right_or_wrong(style, error):
    for n in range(2 if error else 1, 21):
        count = queens.known_count(n) + error
        commas = f"{count:,}"
        forms = {
            "commas": commas,
            "dots": commas.replace(",", "."),
            "spaces": commas.replace(",", " "),
        }
        assert read_count(style.format(n=n, c=count, **forms), n) == count, n


@pytest.mark.parametrize("draw", BOARDS.values(), ids=BOARDS)
@pytest.mark.parametrize("ending", ["{}", "Total: {}", "{} solutions\nTime: 3 ms"])
def test_boards_may_come_first(draw, ending):
    for n in range(1, 11):
        boards = [draw(board, i) for i, board in enumerate(queens.solutions(n), 1)]
        assert read_count("\n\n".join([*boards, ending.format(len(boards))]), n) == len(boards), n


@pytest.mark.parametrize("output", ["No solution", "Keine Lösung für 3 Damen", "N=3: none"])
def test_words_for_zero(output):
    assert read_count(output, 3) == 0


def test_an_overflow_keeps_its_sign():
    assert read_count("N = 20: -1623", 20) == -1623


@pytest.mark.parametrize("output", ["92 12", "92 solutions, 12 unique", "a: 92\nb: 2057"])
def test_ambiguous_output_names_the_option(output):
    with pytest.raises(RecurlabError, match="--count-pattern"):
        read_count(output, 8)


def test_a_count_of_one_is_not_taken_for_n():
    with pytest.raises(RecurlabError, match="any of 1, 10"):
        read_count("Valid boards: 1\nBoards tried: 10", 1)


def test_a_pattern_settles_it():
    assert read_count("b: 1\na: 92\nb: 14,200", 8, re.compile(r"b: ([\d,]+)")) == 14200
    assert read_count("92.0 15", 8, re.compile(r"^\S+")) == 92
    with pytest.raises(RecurlabError, match="finds no number"):
        read_count("92", 8, re.compile(r"total (\d+)"))


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([1, 2, 1, 6, 12], "up to symmetry"),
        ([2, 12, 4, 46, 92], "doubles the middle column"),
        ([7, 23, 83, 405, 2113], "misses a diagonal"),
        ([0, 2, 10, 4, 40], "N - 1"),
        ([10, 4, 40, 92, 352], "N + 1"),
        ([2, 14, 90, 646, 5242], "the row just above"),
        ([4, 12, 40, 94, 312], "a row early"),
        ([2, 10, 4, 41, 92], None),
    ],
)
def test_a_pattern_of_wrong_counts_shows_its_cause(answers, cause):
    found = likely_cause(dict(enumerate(answers, 4)))
    assert cause in found if cause else found is None


@pytest.mark.parametrize(
    ("n", "count"), [(19, 673_090_552), (21, 1_133_610_104), (22, -1_935_792_948)]
)
def test_an_overflow_shows(n, count):
    assert "32-bit overflow" in likely_cause({8: 92, n: count})
