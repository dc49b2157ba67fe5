"""Right solutions to the exercises, three styles in each language, and bugs to plant in the first."""

import sys

# Without the sanitizers, an overrun may only show in a later call.
OVERRUN = "add_mines(grid, 1)" if sys.platform == "linux" else "add_mines(grid, "

MINES_PY = """
import random
def around(g, cell):
    return [g.cells[r][c] for r in range(cell.row - 1, cell.row + 2)
            for c in range(cell.column - 1, cell.column + 2)
            if 0 <= r < g.rows and 0 <= c < g.columns and (r, c) != (cell.row, cell.column)]
def add_mines(g, n):
    while n:
        cell = g.cells[random.randrange(g.rows)][random.randrange(g.columns)]
        if cell.mine: continue
        cell.mine, n = True, n - 1
        for other in around(g, cell): other.mine_count += 1
def uncover(g, cell):
    if cell.visible or cell.marked: return 0
    cell.visible = True
    if cell.mine or cell.mine_count: return 1
    return 1 + sum(uncover(g, other) for other in around(g, cell))
"""
MINES_C = """
#include <stdlib.h>
#include "mines.h"
#define AROUND(at) for (int r = at->row - 1; r <= at->row + 1; r++) \\
    for (int c = at->column - 1; c <= at->column + 1; c++) \\
        if (r >= 0 && r < g->rows && c >= 0 && c < g->columns)
void add_mines(grid *g, int n) {
    while (n) {
        cell *at = &g->cells[rand() % g->rows][rand() % g->columns];
        if (at->mine) continue;
        at->mine = true, n--;
        AROUND(at) g->cells[r][c].mine_count++;
    }
}
int uncover(grid *g, cell *at) {
    if (at->visible || at->marked) return 0;
    at->visible = true;
    int total = 1;
    if (!at->mine && !at->mine_count) AROUND(at) total += uncover(g, &g->cells[r][c]);
    return total;
}
"""
INAROW_PY = """
def on(g, r, c): return 0 <= r < g.rows and 0 <= c < g.columns
def place(g, player, r, c):
    if not on(g, r, c) or g.cells[r][c]: return False
    g.cells[r][c] = player
    g.empty_cells -= 1
    return True
def is_full(g): return g.empty_cells == 0
def run(g, r, c, dr, dc):
    same = on(g, r + dr, c + dc) and g.cells[r + dr][c + dc] == g.cells[r][c]
    return 1 + run(g, r + dr, c + dc, dr, dc) if same else 0
def has_line(g, r, c, length):
    if not g.cells[r][c]: return False
    return any(1 + run(g, r, c, dr, dc) + run(g, r, c, -dr, -dc) >= length
               for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)])
"""
INAROW_C = """
#include "inarow.h"
static bool on(grid *g, int r, int c) { return 0 <= r && r < g->rows && 0 <= c && c < g->columns; }
bool place(grid *g, int player, int r, int c) {
    if (!on(g, r, c) || g->cells[r][c]) return false;
    g->cells[r][c] = player;
    g->empty_cells -= 1;
    return true;
}
bool is_full(grid *g) { return g->empty_cells == 0; }
static int run(grid *g, int r, int c, int dr, int dc) {
    bool same = on(g, r + dr, c + dc) && g->cells[r + dr][c + dc] == g->cells[r][c];
    return same ? 1 + run(g, r + dr, c + dc, dr, dc) : 0;
}
bool has_line(grid *g, int r, int c, int length) {
    if (!g->cells[r][c]) return false;
    for (int i = 5; i < 9; i++) {
        int dr = i / 3 - 1, dc = i % 3 - 1;
        if (1 + run(g, r, c, dr, dc) + run(g, r, c, -dr, -dc) >= length) return true;
    }
    return false;
}
"""
HTREE_PY = """
def htree(x, y, width, draw_h):
    if width < 8: return
    draw_h(x, y, width);
    half = width / 2;
    for i in range(4):
        htree(x + half * (i % 2 * 2 - 1), y + half * (i // 2 * 2 - 1), width / 2, draw_h)
"""
HTREE_C = """
void htree(double x, double y, double width, void (*draw_h)(double, double, double)) {
    if (width < 8) return;
    draw_h(x, y, width);
    double half = width / 2;
    for (int i = 0; i < 4; i++)
        htree(x + half * (i % 2 * 2 - 1), y + half * (i / 2 * 2 - 1), width / 2, draw_h);
}
"""

MINES_WITH_A_STACK = """
def add_mines(g, n):
    cells = [cell for row in g.cells for cell in row]
    for cell in random.sample([cell for cell in cells if not cell.mine], n): cell.mine = True
    for cell in cells: cell.mine_count = sum(other.mine for other in around(g, cell))
def uncover(g, cell):
    waiting, total = {cell}, 0
    while waiting:
        cell = waiting.pop()
        if not (cell.visible or cell.marked):
            cell.visible, total = True, total + 1
            if not (cell.mine or cell.mine_count): waiting.update(around(g, cell))
    return total
"""
MINES_WITH_NUMPY = """
import numpy as np
def add_mines(g, n):
    print("adding", n)
    mines = np.array([[cell.mine for cell in row] for row in g.cells])
    mines.flat[np.random.default_rng().permutation(np.flatnonzero(~mines))[:n]] = True
    for (r, c), mine in np.ndenumerate(mines):
        g.cells[r][c].mine = mine
        g.cells[r][c].mine_count = mines[max(r - 1, 0):r + 2, max(c - 1, 0):c + 2].sum()
"""
MINES_C_SHUFFLED = """
#include <stdio.h>
void add_mines(grid *g, int n) {
    int left = 0, size = g->rows * g->columns;
    for (int i = 0; i < size; i++) left += !g->cells[i / g->columns][i % g->columns].mine;
    for (int i = 0; i < size; i++) {
        cell *at = &g->cells[i / g->columns][i % g->columns];
        if (at->mine || rand() % left-- >= n) continue;
        printf("a mine at %d\\n", i);
        at->mine = true, n--;
        AROUND(at) g->cells[r][c].mine_count++;
    }
}
int main(void) { return 0; }
"""
LINES_BY_WINDOWS = """
def is_full(g): return all(map(all, g.cells))
def has_line(g, r, c, length):
    for dr, dc in (0, 1), (1, 0), (1, 1), (-1, 1):
        for back in range(length):
            squares = [(r + (i - back) * dr, c + (i - back) * dc) for i in range(length)]
            if all(on(g, a, b) and g.cells[a][b] == g.cells[r][c] != 0 for a, b in squares): return 1
"""
LINES_BY_TEXT = """
def has_line(g, r, c, length):
    def line(dr, dc):
        squares = [(r + i * dr, c + i * dc) for i in range(1 - length, length)]
        return "".join(str(g.cells[a][b]) for a, b in squares if on(g, a, b))
    wanted = str(g.cells[r][c] or "x") * length
    return any(wanted in line(*way) for way in [(0, 1), (1, 0), (1, 1), (1, -1)])
"""
RUN_BY_LOOP = """static int run(grid *g, int r, int c, int dr, int dc) {
    int n = 0, player = g->cells[r][c];
    while (on(g, r += dr, c += dc) && g->cells[r][c] == player) n++;
    return n;
}
static int unused("""
HTREE_BY_LEVELS = """
def htree(x, y, width, draw_h):
    centres = [complex(x, y)]
    while width >= 8:
        for centre in centres: draw_h(centre.real, centre.imag, width)
        centres = [c + width / 2 ** 0.5 * 1j ** (k + 0.5) for c in centres for k in range(4)]
        width /= 2
"""
HTREE_C_BY_NUMBERS = """
#include "htree.h"
void htree(double x, double y, double width, void (*draw_h)(double, double, double)) {
    for (int depth = 0; width / (1 << depth) >= 8; depth++)
        for (int path = 0; path < 1 << 2 * depth; path++) {
            double a = x, b = y, w = width;
            for (int i = 0, rest = path; i < depth; i++, rest /= 4)
                w /= 2, a += rest & 1 ? w : -w, b += rest & 2 ? w : -w;
            draw_h(a, b, w);
        }
}
"""


def _drawing_last(code, ending):
    return code.replace("    draw_h(x, y, width);\n", "").replace(*ending)


RIGHT = {
    "mines.py": [MINES_PY, MINES_PY + MINES_WITH_A_STACK, MINES_PY + MINES_WITH_NUMPY],
    "mines.c": [
        MINES_C,
        MINES_C.replace("void add_mines", "void unused") + MINES_C_SHUFFLED,
        "#include <time.h>" + MINES_C.replace("while (n)", "srand(time(NULL)); while (n)"),
    ],
    "inarow.py": [INAROW_PY, INAROW_PY + LINES_BY_WINDOWS, INAROW_PY + LINES_BY_TEXT],
    "inarow.c": [
        INAROW_C,
        INAROW_C.replace("static int run(", RUN_BY_LOOP),
        INAROW_C.replace("bool", "int").replace("is_full(grid", "is_full(const grid"),
    ],
    "htree.py": [HTREE_PY, HTREE_BY_LEVELS, _drawing_last(HTREE_PY, ("2, draw_h)", "2, draw_h)\n    draw_h(x, y, width)"))],
    "htree.c": [HTREE_C, HTREE_C_BY_NUMBERS, _drawing_last(HTREE_C, (";\n}", "; draw_h(x, y, width); }"))],
}  # fmt: skip

_LINE_BUGS = [
    (">= length", "== length", "longer than asked"),
    (" + run(g, r, c, -dr, -dc)", "", "misses a line"),
    ("1 + run(g, r, c, dr, dc) +", "2 + run(g, r, c, dr, dc) +", "counts a piece twice"),
    ("empty_cells -= 1", "empty_cells -= 0", "empty_cells"),
    ("empty_cells == 0", "empty_cells <= 1", "is_full"),
    ("0 <= r ", "0 < r ", "wrong pieces"),
]
_TREE_BUGS = [
    ("< 8", "<= 8", "exactly 8"),
    ("< 8", "< 4", "should not"),
    ("< 8", "< -1", "htree("),
    ("half = width / 2", "half = width / 4", "on a tip"),
    ("width / 2, draw_h", "width / 3, draw_h", "draw_h("),
    ("draw_h(x, y, width);", "draw_h(x, y, width); draw_h(x, y, width);", "more than once"),
    ("draw_h(x, y, width);", "draw_h(y, x, width);", "never"),
]
# Both languages meet the same cases, so C has only its own slips, and one for each function.
BUGS = {
    "mines.py": [
        ("if cell.mine: continue", "", "has a mine already"),
        ("randrange(g.rows)", "randrange(g.rows - (n == 1 and g.rows == 3 and g.columns == 5))", "never put"),
        ("    while n:", "    random.seed(4)\n    while n:", "same board"),
        ("mine_count += 1", "mine_count = 1", "mine_count of cell"),
        (" or cell.marked", "", "marked cell"),
        ("cell.mine or cell.mine_count", "cell.mine_count", "spreads from a mine"),
        ("cell.mine or cell.mine_count", "cell.mine", "spreads from a number"),
        ("return 1 + sum", "return sum", "but returned 0"),
    ],
    "mines.c": [
        ("if (at->mine) continue;", "", "has a mine already"),
        ("while (n)", "srand(4); while (n)", "same board"),
        ("c < g->columns)", "c <= g->columns)", OVERRUN),
        ("at->visible || ", "", "uncover("),
        (" || at->marked", "", "marked cell"),
        ("total += unc", "unc", "but returned 1"),
    ],
    "inarow.py": [
        *_LINE_BUGS,
        (", (1, -1)]", "]", "down to the left"),
        ("return g.empty_cells == 0", "return all(sum(g.cells, [])[:max(8, g.rows * g.columns - 1)])", "is_full"),
        (" or g.cells[r][c]: return", ": return", "square is empty"),
        ("0 <= c < g", "-1 <= c < g", "on the grid"),
    ],
    "inarow.c": [
        *_LINE_BUGS[3:5],
        ("i < 9", "i < 8", "down to the right"),
        ("if (!g->cells[r][c]) return false;", "", "empty squares"),
        ("c < g->columns", "c < g->rows", "(grid"),
    ],
    "htree.py": [*_TREE_BUGS, ("range(4)", "range(3)", "four tips"), ("/ 2, draw", "// 2, draw", "half as wide")],
    "htree.c": [_TREE_BUGS[2], ("double half", "int half", "on a tip")],
}  # fmt: skip
