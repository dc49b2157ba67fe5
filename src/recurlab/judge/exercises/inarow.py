"""Four in a row: the starter's `place`, `is_full` and `has_line`, or the lab sheet's functions."""

from collections.abc import Iterator
from functools import partial
from types import ModuleType, SimpleNamespace

from recurlab.judge.exercise import Exercise, Work
from recurlab.judge.exercises import plateau
from recurlab.judge.exercises.bridge import Bridge, Contract, Numbers, whole
from recurlab.judge.exercises.inarow_cases import FUNCTIONS, cases
from recurlab.judge.verdict import Verdict, by_parts
from recurlab.programs.modules import function_in


def _judge(work: Work) -> Verdict:
    program = work.program
    if any(source.language.is_native for source, _ in program.defining(plateau.INIT)):
        return plateau.judge(program)
    with Bridge(Contract("inarow", FUNCTIONS, _perform), program) as bridge:
        return by_parts({name: partial(bridge.check, cases(name), name) for name in FUNCTIONS})


def _perform(module: ModuleType, case: Iterator[int]) -> Numbers:
    rows, columns, empty = next(case), next(case), next(case)
    cells = [[next(case) for _ in range(columns)] for _ in range(rows)]
    grid = SimpleNamespace(rows=rows, columns=columns, cells=cells, empty_cells=empty)
    result = function_in(module, FUNCTIONS[next(case)])(grid, *case)
    after = (grid.cells[row][column] for row in range(rows) for column in range(columns))
    return [bool(result), whole(grid.empty_cells), *map(whole, after)]


EXERCISE = Exercise("inarow", parts=dict.fromkeys(FUNCTIONS, _judge))
