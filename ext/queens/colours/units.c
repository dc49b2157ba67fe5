#include "units.h"

typedef struct { int band, stretch; } Shape;

/* A wide band makes a long list, which is quicker to count, and a long stretch repays the making
 * of it. Large boards have less of both, so that a unit ends within a minute or two. */
static Shape shape_of(const Board *board) {
    int rows = board->family[EVEN_ROWS].count + board->family[ODD_ROWS].count;
    if (rows <= 19) return (Shape){16, 64};
    if (rows <= 22) return (Shape){16, 32};
    if (rows <= 24) return (Shape){8, 16};
    if (rows <= 26) return (Shape){8, 4};
    return rows <= 29 ? (Shape){4, 2} : (Shape){4, 1};
}

static bool is_even(const Board *board) { return board->empty && board->n % 2 == 0; }
static bool is_odd(const Board *board) { return board->empty && board->n % 2 == 1; }

/* In the even lines of an odd board, a line and its mirror image are neighbours. */
static Set mirrored(const Family *family, Set set) {
    int centre = family->count % 2;
    Set rest = set >> centre;
    return (Set)((set & centre) | ((rest & 0x5555) << 1 | (rest >> 1 & 0x5555)) << centre);
}

/* Rank the ways to add `more` lines to a set, from line `next` on. Neighbours in this order share
 * their central lines, so a band's lists share the top of their trie. */
static void rank_sets(Unit *unit, int family, Set set, int next, int more) {
    const Family *lines = &unit->board->family[family];
    Ranking *ranking = &unit->ranking[family];
    if (more) {
        for (int line = next; line + more <= lines->count; line++)
            rank_sets(unit, family, (Set)(set | 1 << line), line + 1, more - 1);
    } else if (unit->twins) {
        if (!(set & 1)) return;
        ranking->set[ranking->count++] = set;
        ranking->set[ranking->count++] = lines_of(unit->board, family, BLACK, set);
    } else if (!is_odd(unit->board) || family % 2 || set <= mirrored(lines, set)) {
        ranking->set[ranking->count++] = set;
    }
}

static bool take_balance(const Board *board, int corner, Unit *unit) {
    const int *queens = unit->balance.queens;
    if (!balance_of(board, corner, &unit->balance)) return false;
    if (is_even(board) && queens[WHITE] > queens[BLACK]) return false;
    unit->board = board;
    unit->twins = is_even(board) && queens[WHITE] == queens[BLACK] && board->n;
    for (int family = 0; family < FAMILIES; family++) {
        unit->ranking[family].count = 0;
        rank_sets(unit, family, 0, 0, unit->balance.white[family]);
    }
    return true;
}

static bool is_outranked(const Board *board, int family) {
    return is_even(board) || (is_odd(board) && family == EVEN_COLUMNS);
}

int sets_allowed(const Unit *unit, int even_rows, int family) {
    if (!is_outranked(unit->board, family)) return unit->ranking[family].count;
    return even_rows + 1 + unit->twins;
}

static int images_of(const Unit *unit, int family, int rank) {
    Set set = unit->ranking[family].set[rank];
    return set == mirrored(&unit->board->family[family], set) ? 1 : 2;
}

/* For even N a state stands for 8, shared among its images that are allowed too. With one tie
 * those have 4 each, and with three ties 2 each. With two ties they have 4, 2 and 2. */
int share_of(const Unit *unit, int even_rows, int family, int rank) {
    const Board *board = unit->board;
    if (rank >= sets_allowed(unit, even_rows, family)) return 0;
    if (!board->empty || !board->n) return 1;
    int unless_tied = rank < even_rows ? 2 : 1;
    if (is_even(board)) return family == ODD_ROWS ? 2 * unless_tied : unless_tied;
    if (family == ODD_ROWS) return images_of(unit, EVEN_ROWS, even_rows);
    if (family == EVEN_COLUMNS) return unless_tied * images_of(unit, EVEN_COLUMNS, rank);
    return 4; /* so that the even columns decide */
}

int weight_of(const Unit *unit, const int ranks[FAMILIES]) {
    int share[FAMILIES];
    for (int family = ODD_ROWS; family < FAMILIES; family++)
        share[family] = share_of(unit, ranks[EVEN_ROWS], family, ranks[family]);
    int columns = share[EVEN_COLUMNS] < share[ODD_COLUMNS] ? EVEN_COLUMNS : ODD_COLUMNS;
    return share[ODD_ROWS] * share[columns];
}

/* Go through the units in order until `place`, and return how many came before it. */
static uint32_t seek(const Board *board, uint32_t place, Unit *unit) {
    Shape shape = shape_of(board);
    uint32_t before = 0;
    for (int corner = 0; corner <= MAX_LINES; corner++) {
        if (!take_balance(board, corner, unit)) continue;
        for (int rank = 0, ranks = unit->ranking[EVEN_ROWS].count; rank < ranks;) {
            unit->members = 0;
            for (; unit->members < shape.band && rank < ranks; rank += 1 + unit->twins)
                unit->member[unit->members++] = rank;
            int sets = sets_allowed(unit, unit->member[unit->members - 1], ODD_ROWS);
            int stretches = (sets + shape.stretch - 1) / shape.stretch;
            if (place - before < (uint32_t)stretches) {
                unit->first = (int)(place - before) * sets / stretches;
                unit->end = (int)(place - before + 1) * sets / stretches;
                return place;
            }
            before += (uint32_t)stretches;
        }
    }
    return before;
}

uint32_t unit_total(const Board *board, Unit *unit) { return seek(board, UINT32_MAX, unit); }

static uint32_t common_factor(uint32_t a, uint32_t b) { return b ? common_factor(b, a % b) : a; }

/* Numbers step through the order by the golden ratio, so any run of them is a fair sample. */
void unit_numbered(const Board *board, uint32_t number, uint32_t total, Unit *unit) {
    uint32_t step = (uint32_t)(total * 618034ull / 1000000);
    while (common_factor(total, step) != 1) step++;
    seek(board, (uint32_t)((uint64_t)number * step % total), unit);
}
