/* A state says which lines hold the white queens: one set from each family. Each family's sets
 * are ranked, and a unit is a band of the even rows' ranks with a stretch of the odd rows' ranks.
 * It takes in every set of columns that symmetry allows.
 *
 * Symmetry, for even N. Read from the other side, the odd lines are the even ones. So the board's
 * symmetries shuffle a state's four sets, and only a state whose even rows outrank the other three
 * sets is counted. A mirror also swaps the colours. So white never has more queens than black.
 * If the two have as many, a set and the lines that it leaves are twins, which tie with each
 * other, and only the first twin serves as the even rows.
 *
 * Symmetry, for odd N. The two mirrors let the even rows and the even columns each be the earlier
 * of a set and its mirror image. Swapping rows with columns lets the even rows outrank the even
 * columns.
 *
 * recurlab/queens/engine/colour_parts.py says all this again in Python, to check it.
 */
#ifndef UNITS_H
#define UNITS_H

#include "board.h"

enum { MAX_BAND = 16, MOST_SHARE = 4, MOST_WEIGHT = 8 };

typedef struct { int count; Set set[MAX_SETS]; } Ranking;

typedef struct Unit {
    const Board *board;
    Balance balance;
    bool twins;
    Ranking ranking[FAMILIES];
    int members, member[MAX_BAND]; /* the band: ranks of even rows */
    int first, end;                /* the stretch */
} Unit;

/* The first uses `unit` only as a place to work in. */
uint32_t unit_total(const Board *board, Unit *unit);
void unit_numbered(const Board *board, uint32_t number, uint32_t total, Unit *unit);

/* How many of a family's sets may go with the even rows of that rank. */
int sets_allowed(const Unit *unit, int even_rows, int family);

/* How many states this one stands for: 1, 2, 4 or 8, or 0 if it is not allowed. That is the share
 * of its odd rows, times the lesser share of its two sets of columns. */
int weight_of(const Unit *unit, const int ranks[FAMILIES]);
int share_of(const Unit *unit, int even_rows, int family, int rank);

#endif
