"""Does for Python what bridge.c and the headers do for C: bridge.py FILE FUNCTIONS... NAME SEED"""

import random
import sys
from numbers import Real
from pathlib import Path

from recurlab.isolate.worker import ResultError, described, private_streams
from recurlab.programs.modules import function_in, loaded

FIELDS = ("mine", "mine_count", "visible", "marked")
MAX_LETTERS = 100_000


class Struct:
    def __init__(self, **fields):
        vars(self).update(fields)


def whole(value):
    """-1 stands for anything that is no number."""
    is_number = isinstance(value, Real) or type(value).__name__ == "bool"
    return int(value) if is_number and abs(value) < 10**9 else -1


def mines(module, case):
    def cell(row, column):
        kinds = zip(FIELDS, (bool, int, bool, bool), strict=True)
        return Struct(row=row, column=column, **{field: kind(next(case)) for field, kind in kinds})

    rows = next(case)
    columns = next(case)
    result = -1
    cells = [[cell(row, column) for column in range(columns)] for row in range(rows)]
    grid = Struct(rows=rows, columns=columns, cells=cells)
    if next(case):
        result = function_in(module, "uncover")(grid, cells[next(case)][next(case)])
    else:
        function_in(module, "add_mines")(grid, next(case))
    after = (grid.cells[row][column] for row in range(rows) for column in range(columns))
    return map(whole, [result, *(getattr(each, field) for each in after for field in FIELDS)])


def inarow(module, case):
    rows = next(case)
    columns = next(case)
    empty = next(case)
    cells = [[next(case) for _ in range(columns)] for _ in range(rows)]
    grid = Struct(rows=rows, columns=columns, cells=cells, empty_cells=empty)
    result = function_in(module, functions[next(case)])(grid, *case)
    after = (grid.cells[row][column] for row in range(rows) for column in range(columns))
    return map(whole, [bool(result), grid.empty_cells, *after])


def htree(module, case):
    def draw_h(x, y, width):
        drawn.extend(map(float, (x, y, width)))
        if len(drawn) > 3 * MAX_LETTERS:
            raise ResultError(f"It was stopped after {MAX_LETTERS:,} calls of draw_h.")

    drawn = []
    function_in(module, "htree")(*case, draw_h)
    return drawn


def reply(text):
    answers.write(text.replace("\n", " ").encode(errors="replace") + b"\n")
    answers.flush()


_, file, *functions, name, seed = sys.argv
perform = {"mines": mines, "inarow": inarow, "htree": htree}[name]
cases, answers = private_streams()
random.seed(seed)
try:
    module = loaded(Path(file), *functions)
    reply("")
    for line in cases:
        reply(" ".join(map(str, perform(module, map(int, line.split())))))
except (Exception, SystemExit) as error:
    reply(f"!{described(error)}")
