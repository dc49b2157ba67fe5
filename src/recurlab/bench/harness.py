"""A whole run, for `race`, `recurlab bench` and `pytest --benchmark` alike."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from recurlab.bench import lanes, problems
from recurlab.bench.entrant import Entrant
from recurlab.bench.lanes import Lane
from recurlab.bench.machine import describe_machine, project_commit
from recurlab.bench.problem import Problem, Solvers, named_solvers
from recurlab.bench.record import Record
from recurlab.bench.referee import Referee
from recurlab.bench.report import folders
from recurlab.bench.run import Run, costs_by_solver
from recurlab.bench.stopwatch import Timing
from recurlab.checks.arguments import (
    FileName,
    Real,
    Whole,
    file_path,
    flag,
    one_of,
    positive_number,
    shown,
)
from recurlab.errors import RecurlabError, WrongTypeError
from recurlab.host.cores import checked_threads
from recurlab.isolate.child import MAX_MEMORY, Setting
from recurlab.text.durations import MAX_SECONDS


def race(
    problem: Problem | str,
    solvers: Solvers | None = None,
    *,
    budget: Real = 10,
    ours: bool = True,
    threads: Whole | None = 1,
    max_memory: Real = MAX_MEMORY,
    out: FileName | None = None,
) -> Run:
    """Take each solver up through the sizes, until a run takes over `budget` seconds.

    The problem is yours, or "queens", "uncover" or "inarow". For those our solvers race too, on
    `threads` threads, unless `ours` is False. A solver is stopped if it takes over `max_memory`
    bytes. With `out`, the run is saved there as it goes.

    >>> problem = Problem("sums", sizes=[10, 100], reference=lambda n: sum(range(n)))
    >>> race(problem, {"Gauss": lambda n: n * (n - 1) // 2}, budget=1).ok
    True
    """
    if not isinstance(problem, Problem | str):
        raise WrongTypeError(f"problem must be a Problem or a name, got {shown(problem)}")
    given = named_solvers({} if solvers is None else solvers)
    harness = Harness(
        [problem],
        [Entrant(name, solver) for name, solver in given.items()],
        budget=min(positive_number("budget", budget), MAX_SECONDS),
        ours=flag("ours", ours),
        threads=threads,
        max_memory=int(min(positive_number("max_memory", max_memory), 2**62)),
        folder=None if out is None else file_path("out", out),
    )
    return harness.run_all()


class Harness:
    """With a folder, it saves its record after every round. After `start`, always `finish`."""

    def __init__(
        self,
        chosen: Sequence[Problem | str],
        entrants: Sequence[Entrant],
        *,
        budget: float,
        ours: bool = True,
        threads: Whole | None = 1,
        max_memory: int = MAX_MEMORY,
        start: int | None = None,
        baseline: str | None = None,
        timings: Mapping[str, Timing] = {},
        folder: Path | None = None,
        guests: bool = False,
    ) -> None:
        """With no problem chosen, users' solvers race on the first of ours, and ours on all.

        With `guests`, programs that must be compiled join our solvers.
        """
        if not ours and not entrants:
            raise RecurlabError("with our solvers left out, there is none to race")
        self.folder, self._entrants, self._rules = (
            folder,
            entrants,
            lanes.Rules(timings, Setting(max_memory=max_memory)),
        )
        self._settings = problems.Settings(checked_threads(threads), start, bool(entrants))
        self.referees = [
            Referee(problem, its_lanes, budget, self._save)
            for each in chosen or problems.NAMES[: 1 if entrants else None]
            for problem, its_lanes in (
                self._our_races(each, budget, ours, guests)
                if isinstance(each, str)
                else [self._users_race(each)]
            )
        ]
        races = [referee.race for referee in self.referees]
        if len({race.name for race in races}) < len(races):
            raise RecurlabError("two of the problems have the same name: rename one")
        date = datetime.now(UTC).isoformat(timespec="seconds")
        record = Record(date, budget, self._settings.threads, describe_machine(), races, False)
        record.commit = project_commit()
        for name in filter(None, timings):
            one_of("the name in --timing", name, record.solvers)
        costs = {r.race.name: costs_by_solver(r.problem, r.lanes) for r in self.referees}
        self.run = Run(record, costs, baseline)
        self._current: Referee | None = None

    def _users_race(self, problem: Problem) -> tuple[Problem, list[Lane]]:
        problem = replace(problem, sizes=problems.starting_at(self._settings.start, problem.sizes))
        own = lanes.of_problem(problem, False, self._rules)
        take_in = partial(lanes.runner_for, problem)
        return problem, lanes.with_entrants(own, problem, self._entrants, self._rules, take_in)

    def _our_races(
        self, name: str, budget: float, ours: bool, guests: bool
    ) -> Iterator[tuple[Problem, list[Lane]]]:
        module = problems.module(name)
        for problem in module.problems(self._settings):
            own = lanes.of_problem(problem, True, self._rules) if ours else []
            own = [lane._replace(brief=bool(self._entrants)) for lane in own]
            if guests and hasattr(module, "guests"):
                own += module.guests()
            take_in = partial(lanes.runner_for, problem)
            if hasattr(module, "take_in"):
                take_in = partial(module.take_in, budget)
            yield problem, lanes.with_entrants(own, problem, self._entrants, self._rules, take_in)

    @property
    def begun(self) -> bool:
        return self._current is not None

    def measure(self, referee: Referee, index: int) -> None:
        """Each referee's sizes are to be taken in order."""
        if self._current and self._current is not referee:
            self._current.close()
        self._current = referee
        referee.measure(index)

    def run_all(
        self, starting: Callable[[Referee, int], None] = lambda referee, index: None
    ) -> Run:
        complete = False
        self.start()
        try:
            for referee in self.referees:
                for index in range(len(referee.race.sizes)):
                    if referee.going(index):
                        starting(referee, index)
                        self.measure(referee, index)
            complete = True
        finally:
            self.finish(complete=complete)
        return self.run

    def finish(self, *, complete: bool) -> None:
        if self._current:
            self._current.close()
        self.run.record.complete = complete
        if self.folder:
            self._save()
            self.run.save(self.folder)

    def start(self) -> None:
        """A folder that cannot be written to shows now, and not after the race."""
        if self.folder:
            folders.claim(self.folder, self.run.record)

    def _save(self) -> None:
        if self.folder:
            self.run.record.save(self.folder)
