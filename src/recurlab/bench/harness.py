"""A whole run, for `race`, `recurlab bench` and `pytest --benchmark` alike."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from pathlib import Path

from recurlab.answers.sealing import Classes
from recurlab.bench import loop, problems
from recurlab.bench.decide import timing
from recurlab.bench.machine import describe_machine, project_commit, versions_of
from recurlab.bench.observe.choice import Choose, observer_for
from recurlab.bench.observe.functions import FunctionObserver
from recurlab.bench.options import Options
from recurlab.bench.plan.named import Named
from recurlab.bench.plan.races import Plan, plans_for
from recurlab.bench.problem import Problem, Solvers, as_solver
from recurlab.bench.record import Race, Record
from recurlab.bench.report import folders
from recurlab.bench.run import CostTable, Run, costs_of
from recurlab.bench.runner import Runner
from recurlab.checks import arguments as check
from recurlab.checks.arguments import FileName, Real, Whole
from recurlab.errors import RecurlabError, WrongTypeError
from recurlab.host.cores import checked_threads
from recurlab.host.files import new_results_folder
from recurlab.isolate.child import MAX_MEMORY, Setting
from recurlab.text.durations import MAX_SECONDS

Starting = Callable[[Race, str], None]
"""It is told of each size as that begins."""


def race(
    problem: Problem | str,
    solvers: Solvers | None = None,
    *,
    budget: Real = 10,
    ours: bool = True,
    threads: Whole | None = 1,
    max_memory: Real = MAX_MEMORY,
    baseline: str | None = None,
    out: FileName | None = None,
) -> Run:
    """Take each solver up through the sizes, until a run takes over `budget` seconds.

    The problem is yours, or "queens", "uncover" or "inarow". For those our solvers race too, on
    `threads` threads, unless `ours` is False. A solver is stopped if it takes over `max_memory`
    bytes. The report gives speeds as multiples of the solver that `baseline` names. With `out`,
    the run is saved there as it goes.

    >>> problem = Problem("sums", sizes=[10, 100], reference=lambda n: sum(range(n)))
    >>> race(problem, {"Gauss": lambda n: n * (n - 1) // 2}, budget=1).ok
    True
    """
    if not isinstance(problem, Problem | str):
        raise WrongTypeError(f"problem must be a Problem or a name, got {check.shown(problem)}")
    given = check.by_name("solvers", {} if solvers is None else solvers, as_solver)
    options = Options(
        solvers=[Named(name, solver) for name, solver in given.items()],
        budget=min(check.positive_number("budget", budget), MAX_SECONDS),
        ours=check.flag("ours", ours),
        threads=checked_threads(threads),
        max_memory=int(min(check.positive_number("max_memory", max_memory), 2**62)),
        baseline=baseline,
        folder=None if out is None else check.file_path("out", out),
    )
    return Harness([problem], options).run_all()


class Harness:
    """With no problem chosen, users' solvers race on the first of ours, and ours on all.

    With `guests`, programs that must be compiled join our solvers.
    """

    def __init__(
        self, chosen: Sequence[Problem | str], options: Options, *, guests: bool = False
    ) -> None:
        if not options.ours and not options.solvers:
            raise RecurlabError("with our solvers left out, there is none to race")
        self._chosen = chosen
        self.options = options
        self.folder: Path | None = None
        self.problems: list[tuple[list[Plan], Choose]] = []
        """Each one's races, and what chooses an observer for each of its solvers."""
        for each in chosen or problems.NAMES[: 1 if options.solvers else None]:
            if isinstance(each, Problem):
                self.problems.append((plans_for(each, options), observer_for))
            else:
                self.problems += problems.planned(each, options, guests=guests)
        self.plans = [plan for plans, _ in self.problems for plan in plans]
        self.runners: list[Runner] = []
        self.run = Run(self._new_record(), self._costs(), options.baseline)

    def run_all(self, starting: Starting = lambda *_: None) -> Run:
        """Whatever happens, what it has measured is saved."""
        self.claim_folder()
        try:
            with ExitStack() as stack:
                self.measure(stack, starting)
            self.run.record.complete = True
        finally:
            self.publish()
        return self.run

    def claim_folder(self) -> None:
        """A folder that cannot be written to shows now, and not after the race."""
        options = self.options
        if not self.folder:
            folder = options.folder or (options.home and new_results_folder(options.home))
            if folder:
                folders.claim(folder, self.run.record)
            self.folder = folder

    def measure(self, stack: ExitStack, starting: Starting, *, briefly: bool = False) -> None:
        """Run every race. Its `runners` can be used again until the stack is closed."""
        pace = loop.Pace(1 if briefly else timing.MOST_ROUNDS, not briefly, starting, self._save)
        for plans, choose in self.problems:
            classes = Classes()
            races = [(plan, self._runners(plan, choose, classes, stack)) for plan in plans]
            loop.race_all(races, classes, pace)

    def leave_out(self, is_wanted: Callable[[str, str, str], bool]) -> None:
        """Mark the cases that are not wanted, so that they are skipped.

        It takes a race's key, a size and a solver. The reference still checks the others.
        """
        for plan in self.plans:
            race = plan.race
            for size in race.sizes:
                wanted = {c.solver for c in race.climbs if is_wanted(race.key, size, c.solver)}
                wanted |= {plan.problem.reference_name} if wanted else set()
                for climb in race.climbs:
                    if climb.solver not in wanted:
                        climb.left_out.append(size)

    def twin(self) -> "Harness":
        """One for the same cases, which saves nothing."""
        twin = Harness(self._chosen, self.options._replace(folder=None, home=None))
        climbs = {(p.race.key, c.solver): c for p in self.plans for c in p.race.climbs}
        twin.leave_out(lambda key, size, solver: size not in climbs[key, solver].left_out)
        return twin

    def adopt(self, twin: "Harness") -> None:
        """Take the twin's run as our own."""
        twin.run.record.id = self.run.record.id
        self.run = twin.run

    def note_packages(self) -> None:
        self.run.record.packages |= versions_of(self.modules())

    def publish(self) -> None:
        self.note_packages()
        if self.folder:
            self._save()
            self.run.save(self.folder)

    def modules(self) -> dict[str, str]:
        """The files of those that the solvers have loaded, by their names."""
        found: dict[str, str] = {}
        for runner in self.runners:
            if isinstance(runner.observer, FunctionObserver):
                found |= runner.observer.modules
        return found

    def _runners(
        self, plan: Plan, choose: Choose, classes: Classes, stack: ExitStack
    ) -> list[Runner]:
        setting = Setting(max_memory=self.options.max_memory)
        found = []
        for named, climb in zip(plan.solvers, plan.race.climbs, strict=True):
            if not climb.absent and len(climb.left_out) < len(plan.race.sizes):
                observer = stack.enter_context(
                    closing(choose(plan.problem, named, setting, classes))
                )
                found.append(Runner(plan, named, climb, observer, self.options.budget))
        self.runners += found
        return found

    def _new_record(self) -> Record:
        races = [plan.race for plan in self.plans]
        if len({race.key for race in races}) < len(races):
            raise RecurlabError("two of the problems have the same name: rename one")
        record = Record(
            date=datetime.now(UTC).isoformat(timespec="seconds"),
            budget=self.options.budget,
            threads=checked_threads(self.options.threads),
            machine=describe_machine(),
            races=races,
            complete=False,
            commit=project_commit(),
            id=os.urandom(8).hex(),
        )
        for option, names in ("--timing", self.options.timings), ("--flags", self.options.flags):
            for name in filter(None, names):
                check.one_of(f"the name in {option}", name, record.solvers)
        return record

    def _costs(self) -> CostTable:
        return {plan.race.name: costs_of(plan.problem, self.options.solvers) for plan in self.plans}

    def _save(self) -> None:
        if self.folder:
            self.run.record.save(self.folder)
