"""The boards that a program lists for each N, checked."""

from collections.abc import Mapping, Sequence

from recurlab import queens
from recurlab.judge.exercises.queens.boards import MAX_TEXT, Board, BoardReader, is_valid
from recurlab.judge.exercises.queens.bugs import fitting, known_count
from recurlab.queens.clashes import first_clash
from recurlab.text.notation import labelled, square_name


class Listing:
    def __init__(self, outputs: Mapping[int, str], again: Mapping[int, str]) -> None:
        self.reader = reader = BoardReader(outputs)
        self.boards = {n: reader.boards(text[:MAX_TEXT], n) for n, text in outputs.items()}
        self.counts = {n: len(boards) for n, boards in self.boards.items()}
        self._valid = {n: {b for b in self.boards[n] if is_valid(b, n)} for n in outputs}
        self._text_for_a_board = len(outputs[max(outputs)]) / (self.counts[max(outputs)] or 1)
        self._is_steady = all(
            len(reader.boards(text[:MAX_TEXT], n)) == self.counts[n]
            and (self.counts[n] > 2 or text == outputs[n])
            for n, text in again.items()
        )
        self.is_cut = any(len(output) > MAX_TEXT for output in outputs.values())
        self.has_valid = any(self._valid.values())
        self.most_valid = max(map(len, self._valid.values()))
        """The most different solutions that it shows for one N."""
        self.are_valid = all(valid >= set(self.boards[n]) for n, valid in self._valid.items())
        self.is_complete = all(len(valid) == known_count(n) for n, valid in self._valid.items())
        self.is_clean = all(len(valid) == self.counts[n] for n, valid in self._valid.items())
        """Whether each board is valid, and is there once."""

    def count(self, output: str, n: int) -> int | None:
        """From N = 10, columns have two digits, which may run together and be misread."""
        found = len(self.reader.boards(output, n))
        looks_whole = len(output) >= self._text_for_a_board * known_count(n)
        return None if not found or (n >= 10 and found < known_count(n) and looks_whole) else found

    def are_wrong(self, is_counted: bool) -> bool:
        """If the program prints the same number of boards that we read, we read them rightly."""
        if not any(self.counts.values()) or not self._is_steady:
            return False
        most = self.most_valid
        is_first_few = all(len(v) == min(most, known_count(n)) for n, v in self._valid.items())
        if is_first_few and 0 < most <= 10 and (self.is_clean or not is_counted):
            return False
        one_each = set(self.counts.values()) == {1}
        if is_counted or (fitting(self.counts) and not one_each):
            return True
        if self.is_clean:
            return most > 1 and any(len(v) < known_count(n) - 1 for n, v in self._valid.items())
        are_full = all(len(board) >= n for n, boards in self.boards.items() for board in boards)
        return are_full and (self.has_valid or one_each)

    def first_fault(self) -> tuple[str, str]:
        """A board that is no solution says more than one that is missing."""
        sizes = sorted(self.boards, key=lambda n: (len(self._valid[n]) == self.counts[n], n))
        return next(filter(None, (listing_fault(self.boards[n], n) for n in sizes)))


def listing_fault(boards: Sequence[Board], n: int) -> tuple[str, str] | None:
    """The first board that is no solution, is there twice, or is missing. With its drawing."""
    seen: dict[Board, int] = {}
    for number, board in enumerate(boards, 1):
        which = f"board {number} of N = {n}"
        if fault := board_fault(board, n, which):
            return fault
        if seen.setdefault(board, number) != number:
            return f"Board {seen[board]} comes again as {which}.", _drawn(board, n)
    for solution in queens.solutions(n):
        if (board := frozenset(enumerate(solution))) not in seen:
            return f"This solution of N = {n} is missing.", _drawn(board, n)
    return None


def board_fault(board: Board, n: int, which: str) -> tuple[str, str] | None:
    """What is wrong with it, and a drawing in which the queens that clash stand out."""
    if clash := first_clash(sorted(board)):
        names = " and ".join(square_name(square, n) for square in clash[:2])
        return f"In {which}, the queens on {names} share a {clash[2]}.", _drawn(board, n, clash[:2])
    if len(board) != n:
        return f"There are {len(board)} queens in {which}.", _drawn(board, n)
    return None


def _drawn(board: Board, n: int, marked: Sequence[object] = ()) -> str:
    def cell(square: tuple[int, int]) -> str:
        return "[Q]" if square in marked else "Q" if square in board else "."

    return labelled([[cell((row, column)) for column in range(n)] for row in range(n)])
