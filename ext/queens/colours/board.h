/* Sort the rows and the columns into even and odd, and the board falls into four quarters.
 *
 *                    even columns   odd columns
 *        even rows      white          black
 *        odd rows       black          white
 *
 * The number of queens in the first quarter fixes the other three. That is a balance.
 * A line that a placed queen holds is left out, as if the board did not have it.
 */
#ifndef BOARD_H
#define BOARD_H

#include "../bits.h"
#include "colours.h"

enum { WHITE, BLACK };
enum { EVEN_ROWS, ODD_ROWS, EVEN_COLUMNS, ODD_COLUMNS, FAMILIES };

enum {
    MAX_LINES = 15,  /* in a family */
    MAX_SETS = 6435, /* of one size: 15 choose 7 */
    MAX_QUEENS = 12, /* in a quarter: more is too lopsided to be possible */
};

/* Some of a family's lines: bit k stands for line[k]. */
typedef uint16_t Set;

/* The central lines come first, because their queens attack the most. */
typedef struct { int count, line[MAX_LINES]; } Family;

typedef struct {
    int n, placed_white;
    bool empty;
    uint32_t open[COLOURS_MAX_N];
    Family family[FAMILIES];
} Board;

/* How many lines of each family hold a white queen, and how many queens each colour needs. */
typedef struct { int white[FAMILIES], queens[2]; } Balance;

Board board_of(int n, const ColoursPuzzle *puzzle);

/* The balance with `corner` queens in the first quarter. False if it can have no solution. */
bool balance_of(const Board *board, int corner, Balance *balance);

/* Where a colour's queens in the even rows, or in the odd rows, find their columns. */
static inline int columns_for(int colour, int rows) { return EVEN_COLUMNS + (colour ^ rows); }

/* The black queens take the lines that the white ones leave. */
static inline Set lines_of(const Board *board, int family, int colour, Set white) {
    return colour == WHITE ? white : white ^ (Set)low_bits(board->family[family].count);
}

#endif
