"""A problem's races, one for each family of inputs, and who runs in each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from itertools import chain, count
from numbers import Real
from typing import Any

from recurlab.bench.options import Options
from recurlab.bench.plan.inputs import Input, Inputs, Maker, keeping_random_state
from recurlab.bench.plan.named import Named
from recurlab.bench.problem import Problem, solvers_of
from recurlab.bench.record import Climb, Race
from recurlab.errors import RecurlabError


@dataclass
class Plan:
    """One race. `race` is where its results will go, and has a climb for each of the `solvers`."""

    problem: Problem
    maker: Maker
    solvers: list[Named]
    race: Race

    @property
    def sizes(self) -> dict[str, Any]:
        """By their labels."""
        return dict(zip(self.race.sizes, self.problem.sizes, strict=True))

    def inputs(self, size: Any) -> Inputs:
        label = self.problem.label(size)
        return Inputs(size, label, partial(self.maker.sent, size, label))

    def known(self, inputs: Inputs, number: int) -> Any:
        """The known answer for an input. `known` meets the random numbers that made that input."""
        if not self.problem.known:
            return None
        with keeping_random_state():
            return Maker("known", self.problem.known).made(inputs.size, inputs.label, number)

    def another_input(self, inputs: Inputs) -> Input | None:
        """One that is not the first of those, and is no larger."""
        if inputs.vary:
            return inputs.numbered(1)
        if inputs.label != self.race.sizes[0]:
            return self.inputs(self.sizes[self.race.sizes[0]]).numbered(0)
        if type(inputs.size) is int and inputs.size > 1:
            with suppress(Exception):  # the problem need not take a size that we made up
                return self.inputs(inputs.size // 2).numbered(0)
        return None


def plans_for(
    problem: Problem, options: Options, *, is_ours: bool = False, guests: Sequence[Named] = ()
) -> list[Plan]:
    """`guests` are programs of ours, which join the problem's own solvers."""
    own = [*_own_solvers(problem, is_ours), *guests] if options.ours or not is_ours else []
    solvers = [_as_chosen(each, options) for each in _with_new_names(problem, own, options.solvers)]
    if not solvers:
        raise RecurlabError(f"{problem.name} has no reference, and no solver was given")
    problem = replace(problem, sizes=_starting_at(options.start, list(problem.sizes)))
    plans = []
    for family, arguments in _families(problem).items():
        race = Race(
            name=problem.name,
            title=problem.title or problem.name,
            size_name=problem.size_name,
            sizes=list(map(problem.label, problem.sizes)),
            climbs=[_climb(problem, each, options) for each in solvers],
            answer_name=problem.answer_name,
            family=family,
            is_ordered=problem.steady or all(isinstance(size, Real) for size in problem.sizes),
        )
        plans.append(Plan(problem, Maker("arguments", arguments), solvers, race))
    return plans


def _families(problem: Problem) -> Mapping[str, Callable[..., Any]]:
    return problem.arguments if isinstance(problem.arguments, Mapping) else {"": problem.arguments}


def _starting_at(start: int | None, sizes: list[Any]) -> list[Any]:
    kept = [s for s in sizes if start is None or not isinstance(s, Real) or not s < start]
    if not kept:
        raise RecurlabError(f"--start is {start}, which is past the last size")
    return kept


def _own_solvers(problem: Problem, is_ours: bool) -> Iterator[Named]:
    for name, solver in solvers_of(problem).items():
        yield Named(name, solver, is_ours=is_ours)


def _with_new_names(problem: Problem, own: list[Named], others: Sequence[Named]) -> list[Named]:
    """A name that is taken gets a number."""
    found = list(own)
    for other in others:
        taken = {problem.reference_name, problem.known_name, *(each.name for each in found)}
        names = chain([other.name], (f"{other.name} ({number})" for number in count(2)))
        found.append(other._replace(name=next(name for name in names if name not in taken)))
    return found


def _as_chosen(named: Named, options: Options) -> Named:
    """An option that names it comes first, then one for all of the user's, and then its own."""
    names = [named.name] if named.is_ours else [named.name, ""]
    timings = [options.timings[name] for name in names if name in options.timings]
    timings += [named.solver.timing] if named.solver and named.solver.timing else []
    flags = [flag for name in reversed(names) for flag in options.flags.get(name, ())]
    return named._replace(timing=next(iter(timings), None), flags=flags)


def _climb(problem: Problem, named: Named, options: Options) -> Climb:
    is_reference = named.name == problem.reference_name
    climb = Climb(named.name, "your function" if named.is_a_function else "your program")
    climb.is_users = not named.is_ours and not is_reference
    climb.brief = named.is_ours and bool(options.solvers)
    if is_reference:
        climb.about = "the reference"
    elif named.is_ours:
        climb.about = "a program for comparison"
    if solver := named.solver:
        climb.about = solver.about or climb.about
        climb.absent = not all(find_spec(name.partition(".")[0]) for name in solver.needs)
        if solver.max_size is not None:
            climb.max_size = min(float(solver.max_size), 1e300)
    return climb
