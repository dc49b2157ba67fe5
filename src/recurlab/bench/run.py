"""What a race found."""

import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from recurlab._arguments import (
    FileName,
    Real,
    file_path,
    one_of,
    positive_number,
)
from recurlab.bench.forecast import Forecast, extrapolated, number_in
from recurlab.bench.problem import OurProblem, Solver
from recurlab.bench.record import FILE_NAME, Climb, Race, Record, load
from recurlab.errors import RecurlabError

COLUMNS = (
    *("problem", "solver", "size", "status", "answer", "rounds"),
    *("wall_seconds", "spread", "cpu_seconds", "peak_bytes", "detail"),
)


class Run:
    """What `race` returns. It shows itself in a notebook, and prints as a table."""

    def __init__(
        self, record: Record, problems: Sequence[OurProblem], baseline: str | None = None
    ) -> None:
        self.record = record
        self._problems = {(problem.name, problem.title): problem for problem in problems}
        self._baseline = (
            None if baseline is None else one_of("--baseline", baseline, record.solvers)
        )

    @property
    def ok(self) -> bool:
        """False if a solver was wrong, crashed or sat idle. Overrunning the budget is no fault."""
        return not self.record.failed

    def rows(self) -> list[dict[str, Any]]:
        """A dict for each solver at each size, as in cases.csv: `pandas.DataFrame(run.rows())`."""
        rows = []
        for race in self.record.races:
            for climb in race.climbs:
                for case in climb.cases:
                    wall, cpu = (statistics.median(t) if t else None for t in (case.wall, case.cpu))
                    size = case.size if (number := number_in(case.size)) is None else number
                    found = race.title, climb.solver, size, case.status, case.answer
                    measured = len(case.wall), wall, case.spread, cpu, case.peak_bytes
                    rows.append(dict(zip(COLUMNS, (*found, *measured, case.detail), strict=True)))
        return rows

    def forecast(self, solver: str, size: Real, *, problem: str | None = None) -> Forecast:
        """How long that solver takes at a size: as measured, or else as its times suggest.

        Where the run has several races, `problem` is one's name in `rows()`. By default it is the
        first.
        """
        races = {race.title: race for race in self.record.races}
        race = races[one_of("problem", next(iter(races)) if problem is None else problem, races)]
        climbs = {climb.solver: climb for climb in race.climbs}
        number = positive_number("size", size)
        return self._forecast(
            race,
            climbs[one_of("solver", solver, climbs)],
            int(number) if number.is_integer() else number,
        )

    def save(self, folder: FileName) -> None:
        """Write the record, the CSV, the charts and the report, but never over another run's."""
        from recurlab.bench.report.pages import publish  # matplotlib is slow to import

        path = file_path("folder", folder)
        make_room(path, self.record)
        self.record.save(path)
        publish(self, path)

    def __repr__(self) -> str:
        from recurlab.bench.report import tables, terminal

        return terminal.as_text(tables.overview(self), tables.alarms(self))

    def _repr_html_(self) -> str:
        from recurlab.bench.report.pages import for_notebook

        return for_notebook(self)

    def _problem(self, race: Race) -> OurProblem | None:
        return self._problems.get((race.name, race.title))

    def _solver(self, race: Race, climb: Climb) -> Solver | None:
        problem = self._problem(race)
        return (
            next((s for s in problem.entrants if s.name == climb.solver), None) if problem else None
        )

    def _forecast(self, race: Race, climb: Climb, size: float) -> Forecast:
        if any(number_in(label) is None for label in race.sizes):
            raise RecurlabError(f"the sizes of {race.title} are not numbers, so none is forecast")
        for label, case in climb.timed.items():
            if number_in(label) == size:
                return Forecast(case.seconds, case.seconds, case.seconds, "measured")
        problem, solver = self._problem(race), self._solver(race, climb)
        costs = (solver and solver.costs) or (problem.costs if problem else {})
        return extrapolated(climb, size, costs, self.record.budget)


def make_room(folder: Path, record: Record) -> None:
    if (folder / FILE_NAME).exists() and load(folder) != record:
        raise RecurlabError(f"{folder} holds an earlier run: choose another folder")
    folder.mkdir(parents=True, exist_ok=True)


def stored(path: Path, baseline: str | None = None) -> Run:
    """Our problems are known by name. A user's is forecast without its cost models."""
    from recurlab.bench import problems

    record = load(path)
    ours = [each for name in problems.NAMES for each in problems.named(name, record.threads, None)]
    return Run(record, ours, baseline)
