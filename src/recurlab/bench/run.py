"""What a race found."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

from recurlab.bench import lanes, problems
from recurlab.bench import record as records
from recurlab.bench.forecast import Curve, Forecast
from recurlab.bench.problem import Costs, Problem
from recurlab.bench.record import Climb, Race, Record, number_in
from recurlab.bench.report import WAITS, Outlook, Report, folders, tables
from recurlab.checks.arguments import FileName, Real, file_path, one_of, positive_number
from recurlab.errors import RecurlabError

CostTable: TypeAlias = Mapping[str, Mapping[str, Costs]]
"""By the name of a race, and then of a solver. The name "" stands for any other solver."""


class Run:
    """What `race` and `load` return. It shows itself in a notebook, and prints as tables.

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
        (race, climb), number = self._climb(solver, problem), positive_number("size", size)
        if not race.has_numbers:
            raise RecurlabError(f"the sizes of {race.title} are not numbers, so none is forecast")
        for label, case in climb.timed.items():
            if number_in(label) == number:
                return Forecast(case.seconds, case.seconds, case.seconds, "measured")
        return self._curve(race, climb).at(number)

    def reasonable(
        self, solver: str, budget: Real = 60, *, problem: str | None = None
    ) -> float | str | None:
        """The largest size that the solver does in `budget` seconds, or None if it does none.

        A size that was not timed is forecast, to two figures. Where that cannot be done, it raises
        RecurlabError. If the sizes are not numbers, it is the last one in time, as in `rows()`.
        """
        race, climb = self._climb(solver, problem)
        return self._largest(race, climb, positive_number("budget", budget))

    def save(self, folder: FileName) -> None:
        """Write the record, the CSV, the charts and the report, but over no one else's file."""
        from recurlab.bench.report.pages import publish  # matplotlib is slow to import

        folders.claim(path := file_path("folder", folder), self.record)
        publish(report_of(self), path)

    def __repr__(self) -> str:
        from recurlab.bench.report import terminal

        return terminal.as_text(report_of(self))

    def _repr_html_(self) -> str:
        from recurlab.bench.report.pages import for_notebook

        return for_notebook(report_of(self))

    def _climb(self, solver: str, problem: str | None) -> tuple[Race, Climb]:
        races = {race.title: race for race in self.record.races}
        race = races[one_of("problem", next(iter(races)) if problem is None else problem, races)]
        climbs = {climb.solver: climb for climb in race.climbs}
        return race, climbs[one_of("solver", solver, climbs)]

    def _curve(self, race: Race, climb: Climb) -> Curve:
        by_solver = self._costs.get(race.name, {})
        return Curve(
            climb, by_solver.get(climb.solver) or by_solver.get("", {}), self.record.budget
        )

    def _largest(
        self, race: Race, climb: Climb, seconds: float, curve: Curve | None = None
    ) -> float | str | None:
        if climb.failed:
            raise RecurlabError(f"{climb.solver} failed, so no size is reasonable for it")
        in_time = [size for size, case in climb.timed.items() if case.seconds <= seconds]
        stop = climb.ending
        might_go_on = stop and stop.is_out_of_time and seconds > self.record.budget
        if not in_time or not race.has_numbers:
            if stop and (might_go_on or stop.status == "untimed"):
                raise RecurlabError(f"{climb.solver} has no time at {stop.size}, and no forecast")
            return in_time[-1] if in_time else None
        best = number_in(in_time[-1]) or 0
        limits = [climb.max_size or math.inf]
        limits += [n - 1 for size in climb.timed if (n := number_in(size) or 0) > best]
        if stop and not might_go_on:
            limits.append((number_in(stop.size) or 0) - 1 if stop.is_out_of_time else best)
        if min(limits) < best + 1:
            return best
        curve = curve or self._curve(race, climb)
        return max(best, curve.largest_within(seconds, math.floor(best), min(limits)))

    def _outlook(self, race: Race, climb: Climb) -> Outlook:
        curve, largest, following = None, {}, None
        with suppress(RecurlabError):
            curve = self._curve(race, climb) if race.has_numbers else None
        for seconds in WAITS:
            with suppress(RecurlabError):
                largest[seconds] = self._largest(race, climb, seconds, curve)
        with suppress(RecurlabError):
            if curve and (size := _size_after(race, climb)) <= (climb.max_size or math.inf):
                following = size, curve.at(size)
        return Outlook(largest, following, curve.growth if curve else "")


def report_of(run: Run) -> Report:
    """All that the tables and the charts show."""
    outlooks = {
        (race.name, climb.solver): run._outlook(race, climb)
        for race in run.record.races
        for climb in race.climbs
        if climb.timed and not (climb.failed or climb.brief) and len(race.sizes) > 1
    }
    return Report(run.record, outlooks, run._baseline)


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
        problem.name: costs_by_solver(problem, lanes.of_problem(problem, True, lanes.Rules()))
        for problem in ours
        if (problem.name, problem.title) in races
    }
    return Run(record, costs, baseline)


def costs_by_solver(problem: Problem, its_lanes: Sequence[lanes.Lane]) -> dict[str, Costs]:
    own = {lane.name: lane.solver.costs or {} for lane in its_lanes if lane.solver}
    return {"": problem.costs, **own}


def _size_after(race: Race, climb: Climb) -> float:
    """Past the problem's last size, the sizes are taken to go on as they have."""
    sizes, last = [number_in(label) or 0 for label in race.sizes], list(climb.timed)[-1]
    if last != race.sizes[-1]:
        return sizes[race.sizes.index(last) + 1]
    if len(sizes) < 3 or sizes[-1] - sizes[-2] == sizes[-2] - sizes[-3]:
        return 2 * sizes[-1] - sizes[-2]
    return round(sizes[-1] ** 2 / (sizes[-2] or 1))
