"""What a race found."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from recurlab.bench import lanes, problems
from recurlab.bench import record as records
from recurlab.bench.forecast import Forecast, extrapolated
from recurlab.bench.problem import Costs, Problem
from recurlab.bench.record import FILE_NAME, Climb, Race, Record, number_in
from recurlab.bench.report import Next, Report, tables
from recurlab.bench.runners import Lane
from recurlab.checks.arguments import FileName, Real, file_path, one_of, positive_number
from recurlab.errors import RecurlabError

CostTable: TypeAlias = Mapping[str, Mapping[str, Costs]]
"""By the name of a race, and then of a solver. The name "" stands for any other solver."""


class Run:
    """What `race` and `load` return. It shows itself in a notebook, and prints as a table.

    >>> from recurlab import bench
    >>> run = bench.race(bench.Problem("squares", [2, 3], lambda n: n * n))
    >>> run.ok, [row["answer"] for row in run.rows()]
    (True, [4, 9])
    """

    def __init__(self, record: Record, costs: CostTable, baseline: str | None = None) -> None:
        self.record, self._costs = record, costs
        self._baseline = (
            None if baseline is None else one_of("--baseline", baseline, record.solvers)
        )

    @property
    def ok(self) -> bool:
        """False if a solver was wrong, crashed or sat idle. Overrunning the budget is no fault."""
        return not self.record.failed

    def rows(self) -> list[dict[str, Any]]:
        """A dict for each solver at each size, as in cases.csv: `pandas.DataFrame(run.rows())`."""
        return tables.rows(self.record)

    def forecast(self, solver: str, size: Real, *, problem: str | None = None) -> Forecast:
        """How long that solver takes at a size: as measured, or else as its times suggest.

        Where the run has several races, `problem` is one's name in `rows()`. By default it is the
        first. If the times cannot support a forecast, it raises RecurlabError, and says why.
        """
        races = {race.title: race for race in self.record.races}
        race = races[one_of("problem", next(iter(races)) if problem is None else problem, races)]
        climbs = {climb.solver: climb for climb in race.climbs}
        climb, number = climbs[one_of("solver", solver, climbs)], positive_number("size", size)
        if any(number_in(label) is None for label in race.sizes):
            raise RecurlabError(f"the sizes of {race.title} are not numbers, so none is forecast")
        for label, case in climb.timed.items():
            if number_in(label) == number:
                return Forecast(case.seconds, case.seconds, case.seconds, "measured")
        by_solver = self._costs.get(race.name, {})
        costs = by_solver.get(solver) or by_solver.get("", {})
        size = int(number) if number.is_integer() else number
        return extrapolated(climb, size, costs, self.record.budget)

    def save(self, folder: FileName) -> None:
        """Write the record, the CSV, the charts and the report, but never over another run's."""
        from recurlab.bench.report.pages import publish  # matplotlib is slow to import

        path = file_path("folder", folder)
        if not make_room(path, self.record):
            self.record.save(path)
        publish(report_of(self), path)

    def __repr__(self) -> str:
        from recurlab.bench.report import terminal

        return terminal.as_text(report_of(self))

    def _repr_html_(self) -> str:
        from recurlab.bench.report.pages import for_notebook

        return for_notebook(report_of(self))


def load(folder: FileName) -> Run:
    """Open a saved run, from its folder or its record.json.

    A record cannot hold a problem's `costs`, so a problem of yours is forecast without them.

    >>> from recurlab import bench
    >>> _ = bench.race(bench.Problem("squares", [2, 3], lambda n: n * n), out="squares")
    >>> bench.load("squares").ok
    True
    """
    return stored(file_path("folder", folder))


def stored(path: Path, baseline: str | None = None) -> Run:
    record = records.load(path)
    settings = problems.Settings(record.threads)
    ours = [each for name in problems.NAMES for each in problems.module(name).problems(settings)]
    races = {(race.name, race.title) for race in record.races}
    costs = {
        problem.name: costs_by_solver(problem, lanes.of_problem(problem, True, {}))
        for problem in ours
        if (problem.name, problem.title) in races
    }
    return Run(record, costs, baseline)


def costs_by_solver(problem: Problem, its_lanes: Sequence[Lane]) -> dict[str, Costs]:
    own = {lane.name: lane.solver.costs or {} for lane in its_lanes if lane.solver}
    return {"": problem.costs, **own}


def make_room(folder: Path, record: Record) -> bool:
    """Returns whether the record is there already."""
    is_there = (folder / FILE_NAME).exists()
    if is_there and records.load(folder) != record:
        raise RecurlabError(f"{folder} holds an earlier run: choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    return is_there


def report_of(run: Run) -> Report:
    following = {
        (race.name, climb.solver): _next(run, race, climb, size)
        for race in run.record.races
        for climb in race.climbs
        if (size := _size_after(race, climb))
    }
    return Report(run.record, following, run._baseline)


def _size_after(race: Race, climb: Climb) -> float | None:
    """Past the problem's last size, the sizes are taken to go on as they have."""
    sizes = [number_in(label) or 0 for label in race.sizes]
    if climb.failed or not climb.timed or len(sizes) < 2 or not sizes[-1]:
        return None
    others_went_on = any(len(other.cases) > len(climb.cases) for other in race.climbs)
    if others_went_on and not climb.ending and not climb.brief:
        return None  # it has reached its `max_size`, and may not work on anything larger
    last = number_in(list(climb.timed)[-1]) or 0
    if last < sizes[-1]:
        return next(size for size in sizes if size > last)
    if len(sizes) < 3 or sizes[-1] - sizes[-2] == sizes[-2] - sizes[-3]:
        return 2 * sizes[-1] - sizes[-2]
    return round(sizes[-1] ** 2 / (sizes[-2] or 1))


def _next(run: Run, race: Race, climb: Climb, size: float) -> Next | None:
    with suppress(RecurlabError):
        seconds, low, high, _, growth = run.forecast(climb.solver, size, problem=race.title)
        return Next(size, seconds, low, high, growth)
    return None
