"""Reading counts and boards, without running anything."""

import random
import re
from itertools import count, permutations

import pytest

from recurlab import queens
from recurlab.answers.words import matched
from recurlab.judge.exercises.queens.decide import decided
from recurlab.judge.exercises.queens.explain import explained
from recurlab.programs.queens.boards import size_shown
from recurlab.programs.queens.claims import Reader
from recurlab.programs.queens.tables import cuttings
from recurlab.queens.bugs import likely_cause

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
    "totalCalls : {nodes}\ntotal solutions: {c}",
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
    "a pair to a line": lambda b, i: str(list(enumerate(b))).replace("), ", "),\n "),
    "named queens": lambda b, i: "\n".join(
        f"Queen {'ABCDEFGHI'[r]} is at {r, q}" for r, q in enumerate(b)
    ),
    "chess": lambda b, i: " ".join(f"{'abcdefghijkl'[q]}{r + 1}" for r, q in enumerate(b)),
}


def judged(outputs, again=None, one=False):
    """The verdict on these outputs, and the reader that they taught."""
    reader = Reader(outputs, again or {})
    runs = [(n, reader.claims(text, n)) for n, text in (*outputs.items(), *(again or {}).items())]
    return explained(decided(runs, one=one), outputs, one=one), reader


def read(printing, one=False):
    return judged({n: printing(n) for n in SIZES}, {n: printing(n) for n in (6, 8)}, one)


def status_of(printing, one=False):
    return read(printing, one)[0].status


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

    verdict, reader = read(printing)
    assert verdict.status == status
    for n in range(1, 21):
        assert reader.claims(printing(n), n).total == queens.known_count(n) + error, n


@pytest.mark.parametrize("draw", BOARDS.values(), ids=BOARDS)
@pytest.mark.parametrize("ending", ["", "{}", "{} solutions\nTime: 3 ms"])
def test_boards_are_counted(draw, ending):
    verdict, reader = read(listing(draw, ending=ending))
    assert verdict.status == "right"
    assert reader.claims(listing(draw, ending=ending)(9), 9).total == 352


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
def test_a_bad_board_is_shown(draw, change, fault):
    verdict = read(listing(draw, spoilt(change), "Total {}"))[0]
    assert (verdict.status, fault in verdict.message) == ("wrong", True)
    assert verdict.shown.count("[Q]") == (2 if "share" in fault else 0)


@pytest.mark.parametrize(
    "printing",
    [
        lambda n: f"got {queens.known_count(n) - 1}, or {queens.known_count(n)}",
        lambda n: f"Solutions: {7 * n}\nbrute force: {queens.known_count(n)}",
        lambda n: f"{n**3} nodes and {n**4} checks",
        lambda n: f"{next(queens.solutions(n))} after {n**3} steps",
        listing(BOARDS["lists"], spoilt(lambda boards: boards[:3])),
        listing(BOARDS["letters"], spoilt(lambda boards: boards[:1] * 2)),
        lambda n: f"from {list(range(n))}\n{list(range(n))}\n{next(queens.solutions(n))}",
        lambda n: f"{BOARDS['letters'](range(n), 1)}\nSolutions: {queens.known_count(n)}",
        lambda n: f"{queens.known_count(n)}\nNo solution",
        lambda n: f"0\nSolutions: {queens.known_count(n)}",
        lambda n: f"Total: 0\nbrute force: {queens.known_count(n)}",
        listing(BOARDS["pairs"], ending="0"),
        lambda n: f"found None, expected {queens.known_count(n)}",
        lambda n: f"N? First queen (1~{n}): ",
        lambda n: f"Which of the {2 * n - 1} diagonals? ",
    ],
)
def test_a_doubtful_reading_is_unclear_and_shows_the_output(printing):
    verdict, _ = read(printing)
    assert verdict.status == "unclear"
    assert any(printing(n).splitlines()[0].strip() in verdict.shown for n in SIZES)


def partly(n):
    return "\n".join(
        " ".join("Q" if (r, c) in ((0, 0), (1, 2)) else "." for c in range(n)) for r in range(n)
    )


@pytest.mark.parametrize(
    ("printing", "one"),
    [
        (lambda n: f"found {queens.known_count(n) + 1}, expected {queens.known_count(n)}", False),
        (lambda n: f"found 0, expected {queens.known_count(n)}", False),
        (lambda n: f"trouvé {2 ** (n + 1)}, attendu {queens.known_count(n)}", False),
        (lambda n: "N? Solutions: 1", False),
        (lambda n: f"N: 0 solutions for {n} queens", False),
        (lambda n: "No solution", False),
        (lambda n: "No solution", True),
        (lambda n: "" if n == 6 else str(next(queens.solutions(n))), True),
        (partly, True),
        (lambda n: str(list(range(n))), True),
        (listing(BOARDS["letters"], ending="Solutions: 0"), False),
        (listing(grid(".", ".", " "), ending="Total: {}"), False),
        (listing(lambda board, _: str([0] * len(board)), ending="Total: {}"), False),
    ],
)
def test_plainly_wrong_is_wrong(printing, one):
    assert status_of(printing, one) == "wrong"


def test_a_program_may_show_its_partial_boards_but_not_a_full_one_that_is_no_solution():
    def solved(n):
        return BOARDS["letters"](next(queens.solutions(n)), 1)

    def tried(n):
        boards = permutations(range(n)) if n < 7 else queens.solutions(n)
        return "\n".join(map(str, boards)) + f"\nfound {queens.known_count(n)}"

    assert status_of(lambda n: f"{partly(n)}\n\n{solved(n)}", one=True) == "right"
    assert status_of(lambda n: f"{solved(n)}\n\n{partly(n)}", one=True) == "unclear"
    assert status_of(tried) == "unclear"


def test_both_its_lists_and_its_grids_are_checked():
    def printing(shift):
        def draw(board, number):
            return (
                f"{list(board)}\n{BOARDS['letters']([(c + shift) % len(board) for c in board], 0)}"
            )

        return listing(draw)

    assert (status_of(printing(0)), status_of(printing(1))) == ("right", "wrong")


@pytest.mark.parametrize(("first", "is_right"), [(0, True), (1, True), (2, False)])
def test_the_numbering_of_its_boards_is_a_claim(first, is_right):
    printing = listing(lambda board, i: f"solution {i - 1 + first} is\n{list(board)}")
    assert (status_of(printing) == "right") == is_right


def test_a_spoilt_board_is_no_refusal():
    reader = read(listing(BOARDS["packed bits"]))[1]
    assert [reader.claims(text, 9).says_more for text in ("QQ0\n", "Too large")] == [False, True]


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize(
    "draw",
    [
        lambda columns, first: str(columns),
        lambda columns, first: "\n".join(f"queen {r} at {c}" for r, c in enumerate(columns, first)),
    ],
)
def test_a_loop_that_runs_one_column_too_far_is_seen(draw, first):
    def printed(n):
        wide = permutations(range(first, first + n + 1), n)
        safe = (
            p for p in wide if all(len({c + k * r for r, c in enumerate(p)}) == n for k in (1, -1))
        )
        return "\n\n".join(draw(list(columns), first) for columns in safe)

    verdict = judged({n: printed(n) for n in range(4, 8)})[0]
    assert (verdict.status, "off the board" in verdict.message) == ("wrong", True)


def test_a_second_run_counts_too():
    outputs = {n: f"{queens.known_count(n)} solutions" for n in SIZES}
    assert judged(outputs, {8: "91 solutions"})[0].status == "wrong"


def sample(dice, wrong_at=None):
    """A program's outputs in some style, with one claim spoilt at `wrong_at`."""
    style, has_count = dice.choice([s for s in STYLES if "{c}" in s]), dice.random() < 0.7
    names = [name for name in BOARDS if name != "a cell to a line"]
    draw = BOARDS[dice.choice(names)] if not has_count or dice.random() < 0.4 else None
    spoils_a_board, outputs = draw and (not has_count or dice.random() < 0.5), {}
    for n in range(4, 8):
        boards, total = list(queens.solutions(n)), queens.known_count(n)
        if n == wrong_at and spoils_a_board:
            at = dice.randrange(total)
            boards[at] = (boards[at][1], boards[at][0], *boards[at][2:])
        elif n == wrong_at:
            total += dice.choice([-2, -1, 1, 3, 50])
        more = {"nodes": 3**n, "unique": queens.known_count(n, unique=True), "t": 0.5}
        lines = [draw(board, i) for i, board in enumerate(boards, 1)] if draw else []
        outputs[n] = "\n\n".join([*lines, style.format(n=n, c=total, **more) * has_count])
    return outputs


@pytest.mark.parametrize("seed", [*range(50), 224, 292, 481, 773])
def test_a_spoilt_claim_is_never_right_whatever_text_is_added(seed):
    dice = random.Random(seed)
    assert judged(sample(random.Random(seed)))[0].status == "right"
    wrong = sample(dice, wrong_at=4 + seed % 4)
    verdict = judged(wrong)[0]
    assert verdict.status != "right"
    assert judged(dict(wrong))[0] == verdict
    for _ in range(3):
        extra = dice.choice([*STYLES[:15], "brute force: {c}", "expected {c}", "All correct!"])
        extra = re.sub(r"\{(commas|dots|spaces|nodes|t)\}", "{c}", extra)
        is_before = dice.random() < 0.5
        for n, text in wrong.items():
            said = extra.format(n=n, c=queens.known_count(n))
            wrong[n] = f"{said}\n{text}" if is_before else f"{text}\n{said}"
        assert judged(wrong)[0].status != "right"


def in_nonsense(text, dice):
    """Each word becomes another, the same one every time."""
    words = sorted({*re.findall(r"[^\W\d_]{2,}", text)})
    new = {word: "".join(dice.choices("bcdfgjpqvwxz", k=6)) for word in words}
    return re.sub(r"[^\W\d_]{2,}", lambda word: new[word[0]], text)


@pytest.mark.parametrize("seed", range(60))
def test_what_is_not_right_does_not_become_so_in_a_language_that_we_do_not_know(seed):
    dice = random.Random(seed)
    style = dice.choice([each for each in STYLES if "{c}" in each and re.search("[a-z]{4}", each)])
    total = dice.choice([lambda n: 0, lambda n: 1, lambda n: 7, lambda n: n, lambda n: n + 90])
    draw, is_first = grid("Q", ".", " "), total(5) == 0 and dice.random() < 0.5
    outputs = {}
    for n in range(4, 8):
        boards = [draw(board, 0) for board in queens.solutions(n)]
        more = {"nodes": 3**n, "unique": queens.known_count(n, unique=True), "t": 0.5}
        said = style.format(n=n, c=total(n), **more)
        outputs[n] = "\n\n".join([said, *boards] if is_first else [*boards, said])
    assert judged(outputs)[0].status != "right"
    translated = in_nonsense("\f".join(outputs.values()), dice).split("\f")
    assert judged(dict(zip(outputs, translated, strict=True)))[0].status != "right"


def of_table(table):
    return [judged(rows)[0] for rows in cuttings(table, unfinished=False)]


@pytest.mark.parametrize("row", ["{n} {c}", "N = {n}\n  found {c}", "{c} ways\nfor {n}"])
def test_a_table_is_read(row):
    table = "\n".join(row.format(n=n, c=queens.known_count(n)) for n in range(4, 11))
    assert "right" in [verdict.status for verdict in of_table(table)]


def test_a_total_that_is_never_reset_shows_in_a_table():
    totals = (sum(map(queens.known_count, range(4, n + 1))) for n in range(4, 9))
    table = "\n".join(f"{n}: {total}" for n, total in enumerate(totals, 4))
    assert "never reset" in of_table(table)[0].cause


@pytest.mark.parametrize("draw", BOARDS.values(), ids=BOARDS)
def test_the_size_of_a_lone_outputs_boards_is_found(draw):
    assert size_shown(listing(draw)(6)) == 6
    assert size_shown(draw(next(queens.solutions(8)), 1)) == 8
    assert size_shown("hello 5") is None


def test_a_pattern_settles_it():
    assert matched("b: 1\na: 92\nb: 14,200", re.compile(r"b: ([\d,]+)")) == 14200
    assert matched("92.0 15", re.compile(r"^\S+")) == 92
    assert matched("92", re.compile(r"total (\d+)")) is None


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


def test_a_right_count_beside_a_wrong_expectation_is_not_right():
    def printing(n):
        return f"Solutions: {queens.known_count(n)}, expected: {queens.known_count(n) + n}"

    assert status_of(printing) == "unclear"
