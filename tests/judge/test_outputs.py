"""Reading counts and boards, without running anything."""

import re
from itertools import count, permutations

import pytest

from recurlab import queens
from recurlab.judge.exercises.queens import slots
from recurlab.judge.exercises.queens.bugs import likely_cause
from recurlab.judge.exercises.queens.finding import always_0_or_1, by_rules
from recurlab.judge.exercises.queens.tables import as_bare_counts, as_one_size, as_table

SIZES = range(4, 9)
STYLES = [
    "{c}",
    "{c}.0\r\n",
    "{c} solutions",
    "N = {n}: {c}",
    "{n} {c}",
    "{n},{c},0.003",
    "{n},{c}",
    "Solutions {c} Backtracks {nodes}",
    "Solutions for {n} queens: {c}\nTotal time: {t}\nTotal recursive calls: {nodes}",
    "Q({n}) = {c}",
    "{n}-queens has {commas} solutions.",
    "There are {commas} solutions on an {n}x{n} board (took {t} ms)",
    "Für {n} Damen gibt es {dots} Lösungen.",
    "Il y a {spaces} façons de placer {n} reines",
    "{n}皇后问题共有{c}种解法,用时{t}毫秒",
    "Для {n} ферзей найдено {c} решений",
    "{c} 0.0042",
    "{c}\nTime: 1.250 s",
    "{c}\nelapsed (ms): {t}",
    "{c}\n0,25 Sekunden",
    '{{"n": {n}, "count": {c}, "seconds": {t}}}',
    "{commas}",
    "{c} in all, {unique} unique",
]


def grid(queen, empty, gap="", row="{cells}"):
    def draw(board, number):
        lines = (gap.join(queen if c == q else empty for c in range(len(board))) for q in board)
        return "\n".join(row.format(cells=cells, i=i) for i, cells in enumerate(lines, 1))

    return draw


def chequered(b, _):
    return "\n".join(
        "".join("♛" if c == q else "□■"[(r + c) % 2] for c in range(len(b)))
        for r, q in enumerate(b)
    )


BOARDS = {
    "letters": grid("Q", ".", " "),
    "bits": grid("1", "0", " "),
    "packed bits": grid("1", "0"),
    "a cell to a line": grid("1", "0", "\n"),
    "words": grid("True", "False", ", ", "[{cells}]"),
    "blanks between bars": grid("Q", " ", "|", "|{cells}|\n---------"),
    "numbered rows": grid("X", "-", " ", "{i} | {cells}"),
    "emoji": grid("👑", "⬜️"),
    "chequered": chequered,
    "one line": lambda b, i: str(grid("Q", ".")(b, i).split()),
    "ragged": lambda b, i: f"Lösung #{i}\n" + "\n".join("." * q + "Q" for q in b),
    "lists": lambda b, i: str(list(b)),
    "from 1": lambda b, i: f"Solution {i}: " + " ".join(str(q + 1) for q in b),
    "digits": lambda b, i: "".join(str(q + 1) for q in b),
    "pairs": lambda b, i: " ".join(f"({r},{q})" for r, q in enumerate(b)),
    "sentences": lambda b, i: "\n".join(f"row {r + 1} column {q + 1}" for r, q in enumerate(b)),
    "chess": lambda b, i: " ".join(f"{'abcdefghijkl'[q]}{r + 1}" for r, q in enumerate(b)),
}


def read(printing):
    return by_rules({n: printing(n) for n in SIZES}, {n: printing(n) for n in (6, 8)})


def find(outputs):
    return by_rules(outputs, {})


def listing(draw, boards_of=queens.solutions, ending=""):
    def printing(n):
        boards = [draw(board, i) for i, board in enumerate(boards_of(n), 1)]
        return "Enter N: " + "\n\n".join([*boards, ending.format(len(boards))])

    return printing


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("error", "status"), [(0, "right"), (3, "wrong")])
def test_the_printed_count_is_read_whether_right_or_wrong(style, error, status):
    clock = count(17, 3)

    def printing(n):
        c, commas = queens.known_count(n) + error, f"{queens.known_count(n) + error:,}"
        groups = {"dots": commas.replace(",", "."), "spaces": commas.replace(",", " ")}
        more = {"nodes": 3**n, "unique": queens.known_count(n, unique=True), "t": next(clock)}
        return style.format(n=n, c=c, commas=commas, **groups, **more)

    found = read(printing)
    assert found.verdict.status == status
    for n in range(1, 21):
        assert found.read(printing(n), n) == queens.known_count(n) + error, n


@pytest.mark.parametrize("draw", BOARDS.values(), ids=BOARDS)
@pytest.mark.parametrize("ending", ["", "{}", "{} solutions\nTime: 3 ms"])
@pytest.mark.slow
def test_boards_are_counted(draw, ending):
    found = read(listing(draw, ending=ending))
    assert found.verdict.status == "right"
    assert found.read(listing(draw, ending=ending)(9), 9) == 352


def spoilt(change):
    return lambda n: change(list(queens.solutions(n)))


@pytest.mark.parametrize("draw", BOARDS.values(), ids=BOARDS)
@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda boards: [*boards[:-1], sorted(boards[0])], "share a diagonal"),
        (lambda boards: [*boards[:-1], boards[0]], "comes again"),
        (lambda boards: [board for board in boards if board[0]], "is missing"),
    ],
)
@pytest.mark.slow
def test_a_bad_board_is_shown(draw, change, fault):
    verdict = read(listing(draw, spoilt(change), "Total {}")).verdict
    assert (verdict.status, fault in verdict.message) == ("wrong", True)
    assert verdict.shown.count("[Q]") == (2 if "share" in fault else 0)


@pytest.mark.parametrize(
    "printing",
    [
        lambda n: f"got {queens.known_count(n) - 1}, or {queens.known_count(n)}",
        lambda n: f"got {2 * queens.known_count(n)}, or {queens.known_count(n)}",
        lambda n: f"{n**3} nodes and {n**4} checks",
        lambda n: f"{next(queens.solutions(n))} after {n**3} steps",
        listing(BOARDS["lists"], spoilt(lambda boards: boards[:3])),
        lambda n: f"from {list(range(n))}\n{list(range(n))}\n{next(queens.solutions(n))}",
    ],
)
def test_a_doubtful_reading_is_unclear_and_shows_the_output(printing):
    verdict = read(printing).verdict
    assert verdict.status == "unclear"
    assert printing(6).splitlines()[0] in verdict.shown


@pytest.mark.parametrize(("error", "status"), [(0, "right"), (1, "wrong"), (None, "unclear")])
def test_a_number_that_is_said_to_be_expected_is_not_its_count(error, status):
    def printing(n):
        true = queens.known_count(n)
        return f"found {0 if error is None else true + error}, expected {true}"

    assert read(printing).verdict.status == status


@pytest.mark.parametrize(
    ("style", "is_a_count"),
    [
        ("N? First queen (1~{n}): ", False),
        ("Row, from 0 to {last}? No solution", False),
        ("N? Solutions: 1", True),
        ("N: 0 solutions for {n} queens", True),
    ],
)
def test_a_number_in_a_prompt_is_not_its_count(style, is_a_count):
    found = always_0_or_1({n: style.format(n=n, last=n - 1) for n in SIZES}, {})
    assert (found and found.verdict.status) == ("wrong" if is_a_count else None)


def test_a_growing_number_in_a_prompt_is_not_its_count():
    assert read(lambda n: f"Which of the {2 * n - 1} diagonals? ").verdict.status == "unclear"


def test_one_solution_may_be_printed_twice():
    found = read(listing(BOARDS["letters"], spoilt(lambda boards: boards[:1] * 2)))
    assert (found.right_so_far, "one for each N" in found.verdict.message) == (True, True)


def test_a_row_of_bare_counts_is_read():
    assert as_bare_counts("1 0 0 2 10 4 40 92 352").verdict.status == "right"
    assert as_bare_counts("1 0 0 2 10 4 40 93 352") is None


def test_working_may_be_shown_beside_a_right_count():
    def printing(n):
        tried = permutations(range(n)) if n < 7 else queens.solutions(n)
        return "\n".join(map(str, tried)) + f"\nfound {queens.known_count(n)}"

    assert read(printing).verdict.status == "right"


@pytest.mark.parametrize("row", ["{n} {c}", "N = {n}\n  found {c}", "{c} ways\nfor {n}"])
def test_a_table_is_read(row):
    table = "\n".join(row.format(n=n, c=queens.known_count(n)) for n in range(1, 11))
    assert as_table(table, find, unfinished=False).verdict.status == "right"


def test_a_total_that_is_never_reset_shows_in_a_table():
    totals = (sum(map(queens.known_count, range(1, n + 1))) for n in range(1, 9))
    table = "\n".join(f"{n}: {total}" for n, total in enumerate(totals, 1))
    assert "never reset" in as_table(table, find, unfinished=False).verdict.cause


def test_a_fixed_size_is_named():
    assert "right for N = 6" in as_one_size(listing(BOARDS["bits"])(6), [6], False).verdict.message
    assert as_one_size("hello 5", [5, 30], False) is None


def test_a_pattern_settles_it():
    assert slots.matched("b: 1\na: 92\nb: 14,200", re.compile(r"b: ([\d,]+)")) == 14200
    assert slots.matched("92.0 15", re.compile(r"^\S+")) == 92
    assert slots.matched("92", re.compile(r"total (\d+)")) is None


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
    assert cause in found if cause else not found


@pytest.mark.parametrize(
    ("n", "got"), [(19, 673_090_552), (21, 1_133_610_104), (22, -1_935_792_948)]
)
def test_an_overflow_shows(n, got):
    assert "32-bit overflow" in likely_cause({8: 92, n: got})
