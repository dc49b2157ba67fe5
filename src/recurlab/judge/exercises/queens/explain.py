"""A finding in words, with a table or a drawing. Nothing here changes a status."""

from collections.abc import Collection, Mapping, Sequence

from recurlab import queens
from recurlab.judge.exercises.queens.decide import Finding, is_on_the_board
from recurlab.judge.verdict import Verdict
from recurlab.programs.queens.boards import Board
from recurlab.queens.bugs import known_count, likely_cause
from recurlab.queens.clashes import first_clash
from recurlab.text.notation import labelled, square_name
from recurlab.text.phrases import excerpt, in_words, plural

_SETTLE = "Say where the count is with --count-pattern, as in --count-pattern 'total: (\\d+)'."
_USE_ONE = "If the task is to find one solution, --one settles it."
_STORED_ONCE = "it stores one list again and again, where it should store a copy"


def explained(finding: Finding, outputs: Mapping[int, str], *, one: bool) -> Verdict:
    status, why, n, boards, counts, _ = finding
    if status == "right":
        return right_for(outputs, one=one)
    printed = f"For N = {n} it printed:\n{excerpt(outputs.get(n, ''))}"
    if status == "unclear":
        said, advice = _doubt(finding, outputs.get(n, ""), one)
        return Verdict(status, said, shown=printed, advice=advice)
    if why == "says none" and (one or n not in counts):
        said = f"It finds no solution for N = {n}, but there is one."
        return Verdict(status, said, shown=printed)
    message = cause = ""
    shown = _table(counts)
    wrong = [size for size in counts if counts[size] != known_count(size)]
    if wrong and (why != "boards" or max(counts.values()) > 1):
        got = counts[wrong[0]]
        right = known_count(wrong[0])
        cause = likely_cause(counts)
        message = f"For N = {wrong[0]} it gives {got:,}, but the count is {right:,}."
    if why == "boards":
        fault, shown = _board_fault(boards, n)
        message = f"{message} {fault}".strip()
        cause = _STORED_ONCE if len(boards) > len(set(boards)) == 1 else cause
    return Verdict(status, message, cause, shown)


def _doubt(finding: Finding, output: str, one: bool) -> tuple[str, str]:
    """What is in doubt, and what the teacher can do about it."""
    _, why, n, boards, _, number = finding
    if why in ("count", "stray"):
        return f"For N = {n} it prints {number:,}, which may be its count, or may not.", _SETTLE
    if why == "boards":
        said = f"{_board_fault(boards, n)[0]} That may be only its working."
        if one:
            return f"{said} Have it print only its answer.", ""
        return said, f"{_USE_ONE} {_SETTLE}"
    if why == "some boards":
        return "Its boards are valid, but it shows only some, and gives no count.", _USE_ONE
    if why == "says none":
        return f"For N = {n} it gives an answer, but also says that there is no solution.", ""
    if not output.strip():
        return f"It prints nothing for N = {n}. Have it read N, and print its answer.", ""
    if one:
        return f"No board was found in its output for N = {n}.", ""
    return f"No count and no board was found in its output for N = {n}.", _SETTLE


def right_for(sizes: Collection[int], *, one: bool) -> Verdict:
    return Verdict("right", f"{'It finds a solution' if one else 'Right'} for N = {_span(sizes)}.")


def _span(sizes: Collection[int]) -> str:
    first = min(sizes)
    last = max(sizes)
    return f"{first} to {last}" if 2 < len(sizes) == last - first + 1 else in_words(sorted(sizes))


def _table(counts: Mapping[int, int]) -> str:
    rows = [("N", *counts), ("expected", *map(known_count, counts)), ("got", *counts.values())]
    width = 2 + max((len(str(cell)) for row in rows for cell in row[1:]), default=0)
    return "\n".join(f"{name:<8}" + "".join(f"{c:>{width}}" for c in row) for name, *row in rows)


def _board_fault(boards: Sequence[Board], n: int) -> tuple[str, str]:
    """The first board that is no solution, is there twice, or is missing. With its drawing."""
    seen: dict[Board, int] = {}
    for number, board in enumerate(boards, 1):
        which = f"board {number} of N = {n}" if boards[1:] else f"its board for N = {n}"
        if not is_on_the_board(board, n):
            return f"In {which}, a queen stands off the board.", _drawn(board, n)
        if clash := first_clash(sorted(board)):
            names = " and ".join(square_name(square, n) for square in clash[:2])
            said = f"In {which}, the queens on {names} share a {clash[2]}."
            return said, _drawn(board, n, clash[:2])
        if len(board) != n:
            return f"In {which}, it has placed {plural(len(board), 'queen')}.", _drawn(board, n)
        if seen.setdefault(board, number) != number:
            return f"Board {seen[board]} comes again as {which}.", _drawn(board, n)
    solutions = (frozenset(enumerate(solution)) for solution in queens.solutions(n))
    missing = next(board for board in solutions if board not in seen)
    return f"This solution of N = {n} is missing.", _drawn(missing, n)


def _drawn(board: Board, n: int, marked: Sequence[object] = ()) -> str:
    def cell(square: tuple[int, int]) -> str:
        return "[Q]" if square in marked else "Q" if square in board else "."

    return labelled([[cell((row, column)) for column in range(n)] for row in range(n)])
