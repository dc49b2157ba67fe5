"""A whole run, for `race`, `recurlab bench` and `pytest --benchmark` alike."""

import signal
import sys
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from recurlab._arguments import (
    FileName,
    Real,
    Whole,
    file_path,
    flag,
    positive_number,
    shown,
)
from recurlab._cores import checked_threads
from recurlab._durations import MAX_SECONDS
from recurlab.bench import problems
from recurlab.bench.entrant import Entrant, as_solver
from recurlab.bench.machine import describe_machine
from recurlab.bench.problem import REFERENCE, OurProblem, Problem, Solver, named_functions
from recurlab.bench.racer import Racer
from recurlab.bench.record import FILE_NAME, Record
from recurlab.bench.run import Run
from recurlab.errors import RecurlabError, WrongTypeError


def race(
    problem: Problem | str,
    solvers: Mapping[str, Callable[..., object]] | None = None,
    *,
    budget: Real = 10,
    ours: bool = True,
    threads: Whole | None = None,
    out: FileName | None = None,
) -> Run:
    """Take each solver up through the sizes, until a run takes over `budget` seconds.

    The problem is yours, or "queens", "uncover" or "inarow". For those our solvers race too, on
    `threads` threads, unless `ours` is False. With `out`, the run is saved there as it goes.

    >>> problem = Problem("sums", sizes=[10, 100], reference=lambda n: sum(range(n)))
    >>> race(problem, {"Gauss": lambda n: n * (n - 1) // 2}, budget=1).ok
    True
    """
    if not isinstance(problem, Problem | str):
        raise WrongTypeError(f"problem must be a Problem or a name, got {shown(problem)}")
    functions = named_functions("solvers", {} if solvers is None else solvers)
    harness = Harness(
        [problem],
        [Entrant(name, function) for name, function in functions.items()],
        budget=min(positive_number("budget", budget), MAX_SECONDS),
        ours=flag("ours", ours),
        threads=threads,
        folder=None if out is None else file_path("out", out),
    )
    return harness.run_all()


class Harness:
    """With a folder, it saves its record after every round. Call `finish`, however it ends."""

    def __init__(
        self,
        chosen: Sequence[Problem | str],
        entrants: Sequence[Entrant],
        *,
        budget: float,
        ours: bool = True,
        threads: Whole | None = None,
        start: int | None = None,
        baseline: str | None = None,
        folder: Path | None = None,
        guests: Mapping[str, Solver] = {},
    ) -> None:
        """With no problem chosen, users' solvers race on the first of ours, and ours on all.

        `guests` adds a solver to ours, for the race of that name.
        """
        threads, self.folder = checked_threads(threads), folder
        if not ours and not entrants:
            raise RecurlabError("with our solvers left out, there is none to race")
        races = [
            _with_entrants(problem, entrants, ours or isinstance(each, Problem), budget, guests)
            for each in chosen or problems.NAMES[: 1 if entrants else None]
            for problem in (
                problems.named(each, threads, start)
                if isinstance(each, str)
                else [_filled_in(each, start)]
            )
            if problem.open_to_users or not entrants
        ]
        self.racers = [Racer(problem, budget, self._save) for problem in races]
        date, found = datetime.now(UTC).isoformat(timespec="seconds"), [r.race for r in self.racers]
        self.run = Run(
            Record(date, budget, threads, describe_machine(), found, False), races, baseline
        )
        if folder:
            if (folder / FILE_NAME).exists():
                raise RecurlabError(f"{folder} holds an earlier run: choose another folder")
            folder.mkdir(parents=True, exist_ok=True)
        self._current: Racer | None = None

    @property
    def begun(self) -> bool:
        return self._current is not None

    def measure(self, racer: Racer, index: int) -> None:
        """Each racer's sizes are to be taken in order."""
        if self._current and self._current is not racer:
            self._current.close()
        self._current = racer
        racer.measure(index)

    def run_all(self, starting: Callable[[Racer, int], None] = lambda racer, index: None) -> Run:
        complete = False
        try:
            for racer in self.racers:
                for index in range(len(racer.race.sizes)):
                    if racer.going(index):
                        starting(racer, index)
                        self.measure(racer, index)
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

    def _save(self) -> None:
        if self.folder:
            self.run.record.save(self.folder)


def take_stops_as_ctrl_c() -> None:
    """So that a run which is told to end still writes its report."""
    for stop in (
        signal.SIGTERM,
        getattr(signal, "SIGBREAK" if sys.platform == "win32" else "SIGHUP"),
    ):
        if (
            signal.getsignal(stop) == signal.SIG_DFL
            and threading.current_thread() is threading.main_thread()
        ):
            signal.signal(stop, signal.default_int_handler)


def _filled_in(problem: Problem, start: int | None) -> OurProblem:
    functions = {REFERENCE: problem.reference} if problem.reference else {}
    solvers = [
        as_solver(Entrant(name, f), problem)
        for name, f in (functions | dict(problem.solvers)).items()
    ]
    if problem.reference:
        solvers[0] = solvers[0]._replace(about="the reference")
    given = {field.name: getattr(problem, field.name) for field in fields(Problem)}
    given["sizes"] = problems.starting_at(start, problem.sizes)
    return OurProblem(**given, title=problem.name, entrants=solvers, answer_name="answer")


def _with_entrants(
    problem: OurProblem,
    entrants: Sequence[Entrant],
    ours: bool,
    budget: float,
    guests: Mapping[str, Solver],
) -> OurProblem:
    is_theirs = problem.reference or problem.solvers
    solvers = [s._replace(brief=bool(entrants) and not is_theirs) for s in problem.entrants if ours]
    solvers += [guests[problem.name]] if problem.name in guests else []
    for entrant in entrants:
        taken = {REFERENCE, *(solver.name for solver in solvers)}
        names = (entrant.name + f" ({number})" * (number > 1) for number in count(1))
        entrant = entrant._replace(name=next(name for name in names if name not in taken))
        take_in = None if entrant.missing else problem.take_in
        solvers.append(take_in(entrant, budget) if take_in else as_solver(entrant, problem))
    if not solvers:
        raise RecurlabError(f"{problem.name} has no reference, and no solver was given")
    return replace(problem, entrants=solvers)
