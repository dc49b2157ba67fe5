"""A whole run, for `race`, `recurlab bench` and `pytest --benchmark` alike."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from recurlab.bench import problems
from recurlab.bench.entrant import Entrant
from recurlab.bench.lanes import Settings, lanes_of, runner_for
from recurlab.bench.machine import describe_machine, project_commit
from recurlab.bench.problem import Problem, Solvers, as_solver
from recurlab.bench.record import Record
from recurlab.bench.referee import Referee
from recurlab.bench.report import folders
from recurlab.bench.run import Run, costs_of
from recurlab.checks import arguments as check
from recurlab.checks.arguments import FileName, Real, Whole
from recurlab.errors import RecurlabError, WrongTypeError
from recurlab.host.cores import checked_threads
from recurlab.isolate.child import MAX_MEMORY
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
        raise WrongTypeError(f"problem must be a Problem or a name, got {check.shown(problem)}")
    given = check.by_name("solvers", {} if solvers is None else solvers, as_solver)
    settings = Settings(
        entrants=[Entrant(name, solver) for name, solver in given.items()],
        budget=min(check.positive_number("budget", budget), MAX_SECONDS),
        ours=check.flag("ours", ours),
        threads=checked_threads(threads),
        max_memory=int(min(check.positive_number("max_memory", max_memory), 2**62)),
        folder=None if out is None else check.file_path("out", out),
    )
    return Harness([problem], settings).run_all()


class Harness:
    """With a folder, it saves its record after every round. After `start`, always `finish`.

    With no problem chosen, users' solvers race on the first of ours, and ours on all. With
    `guests`, programs that must be compiled join our solvers.
    """

    def __init__(
        self, chosen: Sequence[Problem | str], settings: Settings, guests: bool = False
    ) -> None:
        if not settings.ours and not settings.entrants:
            raise RecurlabError("with our solvers left out, there is none to race")
        self.settings, threads = settings, checked_threads(settings.threads)
        chosen = chosen or problems.NAMES[: 1 if settings.entrants else None]
        self.referees = [referee for each in chosen for referee in self._referees(each, guests)]
        self.current: Referee | None = None
        races = [referee.race for referee in self.referees]
        if len({race.name for race in races}) < len(races):
            raise RecurlabError("two of the problems have the same name: rename one")
        date, machine = datetime.now(UTC).isoformat(timespec="seconds"), describe_machine()
        record = Record(date, settings.budget, threads, machine, races, False, project_commit())
        for name in filter(None, settings.timings):
            check.one_of("the name in --timing", name, record.solvers)
        costs = {r.race.name: costs_of(r.problem, settings.entrants) for r in self.referees}
        self.run = Run(record, costs, settings.baseline)

    def _referees(self, chosen: Problem | str, guests: bool) -> Iterator[Referee]:
        settings = self.settings
        if isinstance(chosen, Problem):
            problem = replace(chosen, sizes=problems.starting_at(settings.start, chosen.sizes))
            yield Referee(problem, lanes_of(problem, settings), settings.budget, self._save)
            return
        module = problems.module(chosen)
        for problem in module.problems(settings):
            lanes = lanes_of(problem, settings, getattr(module, "take_in", runner_for))
            if guests and hasattr(module, "guests"):
                lanes += module.guests(problem, settings)
            yield Referee(problem, lanes, settings.budget, self._save)

    def measure(self, referee: Referee, index: int) -> None:
        """Each referee's sizes are to be taken in order."""
        if self.current and self.current is not referee:
            self.current.close()
        self.current = referee
        referee.measure(index)

    def run_all(self, starting: Callable[[Referee, int], None] = lambda *_: None) -> Run:
        complete = False
        self.start()
        try:
            for referee in self.referees:
                for index in filter(referee.going, range(len(referee.race.sizes))):
                    starting(referee, index)
                    self.measure(referee, index)
            complete = True
        finally:
            self.finish(complete=complete)
        return self.run

    def start(self) -> None:
        """A folder that cannot be written to shows now, and not after the race."""
        if self.settings.folder:
            folders.claim(self.settings.folder, self.run.record)

    def finish(self, *, complete: bool) -> None:
        if self.current:
            self.current.close()
        self.run.record.complete = complete
        if self.settings.folder:
            self._save()
            self.run.save(self.settings.folder)

    def _save(self) -> None:
        if self.settings.folder:
            self.run.record.save(self.settings.folder)
