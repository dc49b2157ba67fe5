"""One solver in one race. It asks Decide what to observe next, and has its observer do that."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from recurlab.bench.decide import figures, timing
from recurlab.bench.facts import ROUND_SECONDS, Call, Facts, Timing
from recurlab.bench.observe.functions import FunctionObserver
from recurlab.bench.observe.observer import Observer
from recurlab.bench.observe.probe import Round
from recurlab.bench.plan.inputs import Input, Inputs
from recurlab.bench.plan.named import Named
from recurlab.bench.plan.races import Plan
from recurlab.bench.record import Case, Climb
from recurlab.isolate.outcome import StoppedError, Usage

_SLACK = 3  # times: a solver that has fitted the budget once keeps its slow rounds too
_BRIEF_SHARE = 1 / 20
_BRIEF_AT_LEAST = 0.1  # seconds


class Runner:
    def __init__(
        self, plan: Plan, named: Named, climb: Climb, observer: Observer, budget: float
    ) -> None:
        self.plan = plan
        self.named = named
        self.climb = climb
        self.observer = observer
        self.allowed = budget
        """The seconds for one call."""
        if climb.brief:
            self.allowed = min(budget, max(_BRIEF_AT_LEAST, _BRIEF_SHARE * budget))
        self._function = observer if isinstance(observer, FunctionObserver) else None
        self.way: Timing = (named.timing or "warm") if self._function else "cold"
        self._is_free = self._function is not None and named.timing is None
        self._remembers_in_python = False

    def first_look(self, inputs: Inputs, longest_traced: float = timing.LONGEST_TRACED) -> Facts:
        """Make its checked calls, and ask the questions that choose the way to time it."""
        facts = Facts()
        with self._noting_a_stop(facts):
            if self._function and self.named.timing != "cold":
                self._call_and_ask(self._function, inputs, facts, longest_traced)
            if self.way == "cold":
                self._look_alone(inputs, facts, longest_traced)
            elif timing.usual_seconds(facts.calls) >= ROUND_SECONDS:
                facts.rounds = [call.usage for call in facts.calls[1:] or facts.calls]
            if facts.rounds and facts.rounds[0].wall > self.allowed:
                raise StoppedError("over budget", "It finished just too late.")
        return facts

    def wants_a_round(self, facts: Facts) -> bool:
        least = figures.least_worth_settling(facts.alone)
        return not facts.stop and timing.wants_a_round(facts.rounds, self.allowed, least)

    def take_a_round(self, inputs: Inputs, facts: Facts, guess: float | None = None) -> None:
        """Two solvers that are given one `guess` of a call's seconds make just the same calls."""
        with self._noting_a_stop(facts):
            facts.rounds.append(self._round(inputs, facts, guess))

    def case_from(self, inputs: Inputs, facts: Facts) -> Case:
        """The rounds too may show that it needs another way, so look at `way` afterwards."""
        figures.describe(self.climb, facts, self.way)
        if note := self.observer.note():
            self.climb.about = f"{self.climb.about.partition('; ')[0]}; {note}"
        self.climb.flags = self.observer.flags
        if self._is_free:
            self.way = timing.way_to_time(facts, self.way)
        if self._function and figures.needs_a_new_process(facts, self._function.spare_bytes()):
            self._function.restart()
        return figures.case_from(inputs.label, facts)

    def checked_calls(self, inputs: Inputs) -> list[Call]:
        """Only for their answers. Raises StoppedError."""
        if self._function and self.named.timing != "cold":
            facts = Facts()
            self._call(self._function, inputs, facts)
            return facts.calls
        return [self.call_alone(each, each.number) for each in inputs.first(timing.FEW_ROUNDS)]

    def call_alone(self, given: Input, seed: int) -> Call:
        return self.observer.call_alone(given, seed, _SLACK * self.allowed)

    def _call(self, function: FunctionObserver, inputs: Inputs, facts: Facts) -> None:
        while (number := timing.next_input(facts.calls, self.allowed)) is not None:
            seconds = _SLACK * self.allowed if number else self.allowed
            given = inputs.numbered(number)
            with_memory = not facts.calls or facts.calls[-1].is_first
            facts.calls.append(function.call(given, number, seconds, with_memory=with_memory))

    def _call_and_ask(
        self, function: FunctionObserver, inputs: Inputs, facts: Facts, longest_traced: float
    ) -> None:
        self._call(function, inputs, facts)
        if self.way == "cold":
            return
        given = inputs.numbered(0)
        if facts.calls[:2][-1].usage.wall < longest_traced:
            if not function.is_tracing:
                function.start_tracing(self.plan.another_input(inputs))
            self._trace(function, given, facts)
        if not self._is_free:
            return
        self._remembers_in_python = timing.runs_less_again(facts.traces)
        if not self._remembers_in_python and timing.wants_a_trial(facts.calls):
            facts.trial = function.trial(self.plan.another_input(inputs), given, self.allowed)
        self.way = timing.way_to_time(facts, self.way)
        if why := timing.why_untimed(facts, is_last=inputs.label not in self.plan.race.sizes[:-1]):
            raise StoppedError("untimed", why)

    def _look_alone(self, inputs: Inputs, facts: Facts, longest_traced: float) -> None:
        given = inputs.numbered(0)
        facts.alone.append(self.observer.call_alone(given, 0, self.allowed))
        facts.rounds = [facts.alone[0].usage]
        facts.traces = []
        if self._function and facts.rounds[0].wall < longest_traced:
            self._function.start_tracing(None)
            self._trace(self._function, given, facts)
        if self._remembers_in_python and (why := timing.why_too_soon(facts.traces, inputs.size)):
            raise StoppedError("untimed", why)

    def _trace(self, function: FunctionObserver, given: Input, facts: Facts) -> None:
        try:
            while timing.wants_a_trace(facts.traces):
                facts.traces.append(function.trace(given))
        except StoppedError:  # that may be the tracing's fault, and not the solver's
            facts.traces = []

    def _round(self, inputs: Inputs, facts: Facts, guess: float | None) -> Usage:
        """A slow call is a round by itself, and its answer is checked like any other."""
        number = len(facts.rounds)
        seconds = _SLACK * self.allowed
        if not self._function or self.way == "cold":
            facts.alone.append(self.call_alone(inputs.numbered(number), number))
            return facts.alone[-1].usage
        usual = guess or timing.usual_seconds(facts.calls)
        if usual >= ROUND_SECONDS:
            facts.calls.append(self._function.call(inputs.numbered(number), number, seconds))
            return facts.calls[-1].usage
        filling = math.ceil(ROUND_SECONDS / max(usual, 1e-9))
        enough = inputs.first(filling if guess else 3 * filling)
        calls = len(enough) * (filling // len(enough)) if guess else 0
        return self._function.round(enough, Round(self.way == "fresh", usual, calls), seconds + 1)

    @contextmanager
    def _noting_a_stop(self, facts: Facts) -> Iterator[None]:
        try:
            yield
        except StoppedError as stop:
            facts.stop = figures.stop_for(stop, self.climb, self.allowed)
