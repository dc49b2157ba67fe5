"""The right answers to a teacher's exercise, and how a hand-in's are compared with them."""

import reprlib
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from itertools import groupby, islice
from typing import Any, NamedTuple, Self

from recurlab.answers.differences import Difference, UndecidedError, difference
from recurlab.answers.floats import checked_tolerance
from recurlab.answers.in_place import Habit
from recurlab.answers.plain import told, with_lists
from recurlab.answers.sealing import Classes, opened, sealed
from recurlab.answers.words import first_wrong_word, items_of, words_in
from recurlab.errors import RecurlabError
from recurlab.isolate.parcel import state_of
from recurlab.isolate.worker import described
from recurlab.judge.cases import Case, Fault
from recurlab.judge.exercise import Arguments, Exercise
from recurlab.programs import dialogue
from recurlab.programs.dialogue import as_text, is_a_number
from recurlab.programs.finishing import finished
from recurlab.text.phrases import cut, excerpt

_MAX_SMALLER = 100
_teachers_turn = threading.Lock()  # their code need not be safe in threads, nor is redirect_stdout


class Answer(NamedTuple):
    """All that came of a call. A program has only `stdout`."""

    stdout: str
    result: Any = None
    arguments: Sequence[Any] | None = None
    changed: Sequence[int] = ()
    """The places of the arguments that the reference changed."""


class Key:
    """The reference may return its answer, leave it in an argument, or print it."""

    def __init__(self, exercise: Exercise) -> None:
        self.exercise = exercise
        self.tolerance = checked_tolerance(exercise.tolerance)
        self.classes = Classes()
        answers = [(case, self.answer_of(exercise.reference, case)) for case in exercise.cases]
        self.is_returned = any(answer.result is not None for _, answer in answers)
        habit = Habit()
        for _, answer in answers:
            habit = habit.after(returned_none=answer.result is None, changed=answer.changed)
        self.place = min(habit.places, default=None)
        self.is_printed = not self.is_returned and self.place is None
        if self.is_printed and not any(answer.stdout for _, answer in answers):
            raise RecurlabError(f"the reference of {exercise.name} gives no answer in any way")
        self.questions = [Question(self, case, self.value_in(answer)) for case, answer in answers]
        items = (item for each in self.questions for item in items_of(each.expected))
        self._vocabulary = {_kind_of(item) for item in items}

    def is_prose(self, word: str) -> bool:
        """Whether no answer has such a word."""
        return _kind_of(word) not in self._vocabulary

    def answer_of(self, function: Any, case: Arguments) -> Answer:
        """A function's answer to a case, as it would arrive from another process."""
        with _teachers_turn, redirect_stdout(StringIO()) as stdout:
            before = list(map(state_of, arguments := deepcopy(case)))
            try:
                result = finished(function(*arguments), deepcopy)
            except Exception as error:
                said = f"the reference failed on {self.call_text(case)}. {described(error)}"
                raise RecurlabError(said) from error
            changed = [at for at, was in enumerate(before) if state_of(arguments[at]) != was]
            result, *after = (opened(sealed(each), self.classes) for each in (result, *arguments))
        return Answer(stdout.getvalue(), result, after, changed)

    def changed_in(self, case: Arguments, left: Sequence[Any]) -> list[int]:
        """The places of the arguments that a hand-in did not leave as they were."""
        found = []
        for place, (before, after) in enumerate(zip(case, left, strict=False)):
            with _teachers_turn, suppress(UndecidedError):
                if difference(opened(sealed(deepcopy(before)), self.classes), after):
                    found.append(place)
        return found

    def value_in(self, answer: Answer) -> Any:
        if self.place is not None and answer.result is None and answer.arguments:
            return answer.arguments[self.place]
        return answer.stdout if self.is_printed and answer.result is None else answer.result

    def call_text(self, case: Arguments) -> str:
        short = reprlib.Repr()
        short.maxlist = short.maxtuple = short.maxstring = 40
        return f"{self.exercise.name}({cut(', '.join(map(short.repr, case)), 200)})"


@dataclass(frozen=True)
class Question(Case):
    """One case, with its right answer."""

    key: Key
    arguments: Arguments
    expected: Any

    @property
    def call(self) -> str:
        return self.key.call_text(self.arguments)

    @cached_property
    def text(self) -> str:
        return as_text(self.expected)

    @property
    def stdin(self) -> str:
        with _teachers_turn:
            return dialogue.input_text(deepcopy(self.arguments), self.key.exercise.stdin)

    def fault(self, answer: Answer) -> Fault | None:
        try:
            if not (found := self._difference(answer, self.expected, self.key.exercise.check)):
                return None
        except UndecidedError as why:
            said = f"its answer cannot be checked, as {why}."
            return Fault(said, status="unclear", advice="The exercise needs a `check`.")
        where, expected, got = found
        verb = "prints" if self._is_printed(answer) else "gives"
        message = f"{f'at {where} ' if where else ''}it {verb} {got}, and should give {expected}."
        if self.key.exercise.check:
            message = f"it {verb} {got}, which is not a right answer. One that is: {expected}."
        if self._is_printed(answer) and self._may_be_misread(answer.stdout):
            said = "it may mean the right answer. It should print that alone, as in: "
            return Fault(said + cut(self.text or "[]", 80), status="unclear")
        return Fault(message, self._cause(answer))

    def _is_printed(self, answer: Answer) -> bool:
        return answer.arguments is None or self.key.is_printed

    def _difference(self, answer: Answer, expected: Any, check: Any = None) -> Difference | None:
        read = self.key.exercise.read
        value = self.key.value_in(answer)
        if answer.arguments is None and read:
            try:
                with _teachers_turn:
                    value = read(answer.stdout)
            except Exception:
                return Difference("", told(expected), told(answer.stdout.strip()))
        elif self._is_printed(answer):
            stdout = answer.stdout if answer.result is None else as_text(value)
            return self._in_words(stdout, expected, check)
        if not check:
            return difference(expected, value, self.key.tolerance)
        return None if self._passes(check, value) else Difference("", told(expected), told(value))

    def _in_words(self, stdout: str, expected: Any, check: Any) -> Difference | None:
        items = list(items_of(expected))
        readings = dialogue.readings(stdout, self.stdin, any(map(is_a_number, items[:1])))
        plain = [words for words in readings if words and not self.key.is_prose(words[0])]
        likeliest = min(reversed(plain or readings), key=lambda each: abs(len(each) - len(items)))
        if check:
            values = (dialogue.shaped(words, with_lists(expected)) for words in readings)
            is_right = any(self._passes(check, value) for value in values)
            return None if is_right else Difference("", told(expected), told(" ".join(likeliest)))
        if any(not first_wrong_word(items, words, self.key.tolerance) for words in readings):
            return None
        return first_wrong_word(items, likeliest, self.key.tolerance)

    def _passes(self, check: Callable[..., object], value: Any) -> bool:
        with _teachers_turn, suppress(Exception):  # a wrong answer may be of any shape
            return bool(check(with_lists(value), *deepcopy(self.arguments)))
        return False

    def _may_be_misread(self, stdout: str) -> bool:
        """We cannot tell what its own words mean, as in "It takes 7 moves" or "It is prime"."""
        items = list(items_of(self.expected))
        is_prose = self.key.is_prose
        for text in stdout, dialogue.without_doubtful_marks(stdout):
            words = [word.rstrip(".!") for word in words_in(text)]
            runs = [list(run) for is_own, run in groupby(words, is_prose) if not is_own]
            rest = [word for run in runs for word in run]
            if all(type(item) is bool for item in items) and words and not rest:
                return True
            guesses = [*runs, rest[-len(items) :]] if len(rest) < len(words) else [words]
            if items and not all(first_wrong_word(items, g, self.key.tolerance) for g in guesses):
                return True
        return False

    def _cause(self, answer: Answer) -> str:
        key = self.key
        causes = []
        is_lacking = key.is_returned and answer.arguments is not None and answer.result is None
        if is_lacking and answer.stdout and not self._in_words(answer.stdout, self.expected, None):
            return "it prints the answer, and should return it"
        for cause, value in self._buggy.items():
            with suppress(RecurlabError, UndecidedError):
                if not self._difference(answer, value):
                    causes.append(cause)
        return "; or ".join(causes)

    @cached_property
    def _buggy(self) -> dict[str, Any]:
        """What each of the teacher's buggy references gives."""
        found = {}
        for cause, bug in self.key.exercise.bugs.items():
            with suppress(RecurlabError, UndecidedError):
                found[cause] = self.key.value_in(self.key.answer_of(bug, self.arguments))
        return found

    def smaller(self) -> Iterator[Self]:
        key = self.key
        shrink = self.key.exercise.shrink
        with _teachers_turn:
            cases = list(islice(shrink(*deepcopy(self.arguments)), _MAX_SMALLER)) if shrink else []
        for case in cases:
            with suppress(RecurlabError):  # the reference need not take it
                right = key.answer_of(key.exercise.reference, case)
                yield type(self)(key, case, key.value_in(right))

    def drawings(self, answer: Answer | None) -> dict[str, str]:
        if answer is None or not self._is_printed(answer):
            return {}
        texts = {"input": self.stdin, "expected": self.text, "printed": answer.stdout}
        return {title: excerpt(text, width=50) for title, text in texts.items()}


def _kind_of(item: Any) -> str:
    """All numbers are of one kind. So are the truths, as C prints those as 0 and 1."""
    word = "0" if is_a_number(item) else str(item).lower()
    return "0" if word in ("true", "false") else word
