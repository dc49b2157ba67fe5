"""The right answers to a teacher's exercise, and how a hand-in's are compared with them."""

import reprlib
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from itertools import islice
from typing import Any, NamedTuple, Self, cast

from recurlab.answers.differences import Difference, UndecidedError, difference
from recurlab.answers.floats import checked_tolerance
from recurlab.answers.plain import told, with_lists
from recurlab.answers.sealing import copied
from recurlab.answers.words import first_wrong_word, items_of, number_in, words_in
from recurlab.errors import RecurlabError
from recurlab.isolate.parcel import state_of
from recurlab.isolate.worker import described
from recurlab.judge import printed
from recurlab.judge.cases import Fault
from recurlab.judge.exercise import Arguments, Exercise
from recurlab.programs.finishing import finished
from recurlab.text.phrases import cut, excerpt

_MAX_SMALLER = 100
_teachers_turn = threading.Lock()  # their code need not be safe in threads, nor is redirect_stdout


class Answer(NamedTuple):
    """All that came of a call. A program has only `stdout`."""

    stdout: str
    result: Any = None
    arguments: list[Any] | None = None
    changed: Sequence[int] = ()


def _answer_of(function: Callable[..., object], case: Arguments) -> Answer:
    with _teachers_turn, redirect_stdout(StringIO()) as stdout:
        before = list(map(state_of, arguments := deepcopy(case)))
        result = copied(finished(function(*arguments), deepcopy))
        changed = [at for at, was in enumerate(before) if state_of(arguments[at]) != was]
        return Answer(stdout.getvalue(), result, list(map(copied, arguments)), changed)


class Key:
    """The reference may return its answer, leave it in an argument, or print it."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise, self.tolerance = exercise, checked_tolerance(exercise.tolerance)
        answers = [(case, self._reference(case)) for case in exercise.cases]
        changed = [place for _, answer in answers for place in answer.changed]
        self.is_returned = any(answer.result is not None for _, answer in answers)
        self.place = None if self.is_returned else min(changed, default=None)
        self.is_printed = not self.is_returned and self.place is None
        if self.is_printed and not any(answer.stdout for _, answer in answers):
            raise RecurlabError(
                f"the reference of {exercise.name} returns, changes and prints nothing"
            )
        self.questions = [Question(self, case, self.value_in(answer)) for case, answer in answers]
        items = (item for each in self.questions for item in items_of(each.expected))
        self.vocabulary = {str(item).lower() for item in items if not _is_a_number(item)}

    def _reference(self, case: Arguments) -> Answer:
        try:
            return _answer_of(self.exercise.reference or print, case)
        except Exception as error:
            said = (
                f"the reference failed on {call_text(self.exercise.name, case)}. {described(error)}"
            )
            raise RecurlabError(said) from error

    def question(self, case: Arguments) -> "Question":
        return Question(self, case, self.value_in(self._reference(case)))

    def value_in(self, answer: Answer) -> Any:
        if self.place is not None and answer.result is None and answer.arguments:
            return answer.arguments[self.place]
        return answer.stdout if self.is_printed and answer.result is None else answer.result


def call_text(name: str, case: Arguments) -> str:
    short = reprlib.Repr()
    short.maxlist = short.maxtuple = short.maxstring = 40
    return f"{name}({cut(', '.join(map(short.repr, case)), 200)})"


@dataclass(frozen=True)
class Question:
    """One case, with its right answer."""

    key: Key
    arguments: Arguments
    expected: Any

    @property
    def call(self) -> str:
        return call_text(self.key.exercise.name, self.arguments)

    @property
    def stdin(self) -> str:
        """Each argument is a line, with a list's items between spaces."""
        if self.key.exercise.stdin:
            with _teachers_turn:
                return str(self.key.exercise.stdin(*deepcopy(self.arguments)))
        lines = (
            each if isinstance(each, str) else " ".join(map(str, items_of(each)))
            for each in self.arguments
        )
        return "".join(f"{line}\n" for line in lines)

    def fault(self, answer: Answer) -> Fault | None:
        try:
            if not (found := self._difference(answer, self.expected, self.key.exercise.check)):
                return None
        except UndecidedError as why:
            said = f"its answer cannot be checked, as {why}. The exercise needs a `check`."
            return Fault(said, status="unclear")
        where, expected, got = found
        verb = "prints" if self._is_printed(answer) else "gives"
        message = f"{f'at {where} ' if where else ''}it {verb} {got}, and should give {expected}."
        if self.key.exercise.check:
            message = f"it {verb} {got}, which is not a right answer. One that is: {expected}."
        if self._is_printed(answer) and self._is_right_amid_prose(answer.stdout):
            said = "it prints the right answer among other words. It should print the answer alone."
            return Fault(said, status="unclear")
        return Fault(message, self._cause(answer))

    def _is_printed(self, answer: Answer) -> bool:
        return answer.arguments is None or self.key.is_printed

    def _difference(
        self, answer: Answer, expected: Any, check: Callable[..., object] | None = None
    ) -> Difference | None:
        read, value = self.key.exercise.read, self.key.value_in(answer)
        if answer.arguments is None and read:
            try:
                with _teachers_turn:
                    value = read(answer.stdout)
            except Exception:
                return Difference("", told(expected), told(answer.stdout.strip()))
        elif self._is_printed(answer):
            stdout = answer.stdout if answer.result is None else " ".join(map(str, items_of(value)))
            return self._in_words(stdout, expected, check)
        if check:
            return (
                None if self._passes(check, value) else Difference("", told(expected), told(value))
            )
        return difference(expected, value, self.key.tolerance)

    def _in_words(
        self, stdout: str, expected: Any, check: Callable[..., object] | None
    ) -> Difference | None:
        items = list(items_of(expected))
        given = words_in(self.stdin.replace("-", " "))
        readings = printed.readings(stdout, given, all(map(_is_a_number, items[:1])))
        likeliest = min(reversed(readings), key=lambda words: abs(len(words) - len(items)))
        if check:
            if any(
                self._passes(check, printed.shaped(words, with_lists(expected)))
                for words in readings
            ):
                return None
            return Difference("", told(expected), told(" ".join(likeliest)))
        if any(not first_wrong_word(items, words, self.key.tolerance) for words in readings):
            return None
        return first_wrong_word(items, likeliest, self.key.tolerance)

    def _passes(self, check: Callable[..., object], value: Any) -> bool:
        with _teachers_turn, suppress(Exception):  # a wrong answer may be of any shape
            return bool(check(with_lists(value), *deepcopy(self.arguments)))
        return False

    def _is_right_amid_prose(self, stdout: str) -> bool:
        """As in "It takes 7 moves". We cannot tell what the other words mean."""
        items, words = list(items_of(self.expected)), [w.rstrip(".!") for w in words_in(stdout)]
        rest = [w for w in words if w.lower() in self.key.vocabulary or number_in(w) is not None]
        has_prose = bool(items) and len(rest) < len(words)
        return has_prose and not first_wrong_word(items, rest[-len(items) :], self.key.tolerance)

    def _cause(self, answer: Answer) -> str:
        only_prints = (
            self.key.is_returned and answer.arguments is not None and answer.result is None
        )
        if only_prints and answer.stdout and not self._in_words(answer.stdout, self.expected, None):
            return "it prints the answer, and should return it"
        with suppress(UndecidedError):
            return "; or ".join(
                c for c, bad in self._buggy.items() if not self._difference(answer, bad)
            )
        return ""

    @cached_property
    def _buggy(self) -> dict[str, Any]:
        """What each of the teacher's buggy references gives."""
        found = {}
        for cause, bug in self.key.exercise.bugs.items():
            with suppress(Exception):
                found[cause] = self.key.value_in(_answer_of(bug, self.arguments))
        return found

    def smaller(self) -> Iterator[Self]:
        if shrink := self.key.exercise.shrink:
            with _teachers_turn:
                cases = list(islice(shrink(*deepcopy(self.arguments)), _MAX_SMALLER))
            for case in cases:
                with suppress(RecurlabError):  # the reference need not take it
                    yield cast(Self, self.key.question(case))

    def drawings(self, answer: Answer | None) -> dict[str, str]:
        if answer is None or not self._is_printed(answer):
            return {}
        right = (
            self.expected if self.key.is_printed else " ".join(map(_word, items_of(self.expected)))
        )
        texts = {"input": self.stdin, "expected": right, "printed": answer.stdout}
        return {title: excerpt(text, width=50) for title, text in texts.items()}

    def picture(self, answer: Answer) -> None:
        return None


def _is_a_number(item: Any) -> bool:
    return number_in(item) is not None if isinstance(item, str) else type(item) in (int, float)


def _word(item: Any) -> str:
    return told(item).replace(",", "") if isinstance(item, int) else str(item)
