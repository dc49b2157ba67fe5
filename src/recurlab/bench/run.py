"""What a race found."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from recurlab.bench import problems
from recurlab.bench import record as records
from recurlab.bench.decide.forecast import Forecast
from recurlab.bench.decide.outlook import Outlook
from recurlab.bench.options import Options
from recurlab.bench.plan.named import Named
from recurlab.bench.problem import Costs, Problem, solvers_of
from recurlab.bench.record import Record
from recurlab.bench.report import folders, tables
from recurlab.checks.arguments import FileName, Real, file_path, one_of, positive_number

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
        if baseline is not None:
            one_of("the baseline", baseline, record.solvers)
        self.record = record
        self.report = tables.Report(record, {}, baseline)
        for race in record.races:
            known = costs.get(race.name, {})
            for climb in race.climbs:
                its_costs = known.get(climb.solver) or known.get("", {})
                outlook = Outlook(race, climb, its_costs, record.budget)
                self.report.outlooks[race.key, climb.solver] = outlook

    @property
    def ok(self) -> bool:
        """False if a solver was wrong or failed, or its answers could not be compared.

        Overrunning the budget is no fault.
        """
        return not self.record.failed

    def rows(self) -> list[dict[str, Any]]:
        """A dict for each solver at each size, as in cases.csv: `pandas.DataFrame(run.rows())`."""
        return tables.rows(self.record)

    def forecast(
        self, solver: str, size: Real, *, problem: str | None = None, family: str | None = None
    ) -> Forecast:
        """How long that solver takes at a size: as measured, or else as its times suggest.

        Where the run has several races, `problem` and `family` name one as `rows()` does. By
        default it is the first. If the times cannot support a forecast, it raises RecurlabError.
        """
        return self._named(solver, problem, family).at(positive_number("size", size))

    def reasonable(
        self,
        solver: str,
        budget: Real = 60,
        *,
        problem: str | None = None,
        family: str | None = None,
    ) -> float | str | None:
        """The largest size that the solver does in `budget` seconds, or None if it does none.

        A size that was not timed is forecast, to two figures. Where that cannot be done, it raises
        RecurlabError. If the sizes are `steady` but no numbers, it is the last one in time.
        """
        return self._named(solver, problem, family).largest(positive_number("budget", budget))

    def save(self, folder: FileName) -> None:
        """Write the record, the CSV, the charts and the report, but over no one else's file."""
        folders.publish(self.report, file_path("folder", folder))

    def __repr__(self) -> str:
        from recurlab.bench.report import terminal

        return terminal.as_text(self.report)

    def _repr_html_(self) -> str:
        return folders.pages(self.report, "notebook.html")["notebook.html"].decode()

    def _named(self, solver: str, problem: str | None, family: str | None) -> Outlook:
        races = self.record.races
        if problem is not None:
            one_of("problem", problem, {race.title: race for race in races})
            races = [race for race in races if race.title == problem]
        if family is not None:
            one_of("family", family, {race.family: race for race in races})
            races = [race for race in races if race.family == family]
        race = races[0]
        names = [climb.solver for climb in race.climbs]
        return self.report.outlooks[race.key, one_of("solver", solver, names)]


def load(folder: FileName) -> Run:
    """Open a saved run, from its folder or its record.json.

    A record cannot hold a problem's `costs`, so a problem of yours is forecast without them.

    >>> from recurlab import bench
    >>> _ = bench.race(bench.Problem("squares", [2, 3], lambda n: n * n), out="squares")
    >>> bench.load("squares").ok
    True
    """
    return stored(records.load(file_path("folder", folder)))


def stored(record: Record, baseline: str | None = None) -> Run:
    options = Options(threads=record.threads)
    ours = [each for name in problems.NAMES for each in problems.module(name).problems(options)]
    races = {(race.name, race.title) for race in record.races}
    return Run(record, {p.name: costs_of(p) for p in ours if (p.name, p.title) in races}, baseline)


def costs_of(problem: Problem, others: Sequence[Named] = ()) -> dict[str, Costs]:
    solvers = {each.name: each.solver for each in others if each.solver} | solvers_of(problem)
    return {"": problem.costs} | {name: solver.costs or {} for name, solver in solvers.items()}
