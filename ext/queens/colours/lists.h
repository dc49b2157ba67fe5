/* A placement puts a queen in each of some rows of a quarter, with no clash among them. The set of
 * columns that it uses is its cell. */
#ifndef LISTS_H
#define LISTS_H

#include "board.h"

/* Among squares of one colour, each diagonal has its own bit: the low half of a key has those of
 * one direction, and the high half those of the other. Bits 31 and 63 are never a diagonal. */
typedef uint64_t Key;

enum { CELL_SHIFT = 4 * MAX_QUEENS, MAX_SHARES = 924 /* 12 choose 6 */ };

/* `places` says where the queens stand, and above that has a number for the cell. */
typedef struct { Key key; uint64_t places; } Placement;

typedef struct { Placement *at; size_t count, capacity; } List;

/* The squares of some rows of a quarter. A blocked one has the key 0. A queen in column x adds
 * x times her `step` to a placement's places. At first each queen has four bits there. */
typedef struct {
    int queens, width, row[MAX_QUEENS];
    Key square[MAX_QUEENS][MAX_LINES];
    uint64_t step[MAX_QUEENS];
} Quarter;

/* Every way to fill about half of those rows. Those with a set of columns begin at start[set]. */
typedef struct { Placement *at; uint32_t start[(1 << MAX_LINES) + 2]; } Strip;

typedef struct {
    Strip near, far;
    Placement *spare;
    int shares;
    Set share[MAX_SHARES]; /* each way to choose the near strip's columns, among a cell's */
} Strips;

/* One colour's quarter of the even or the odd rows, given the white queens' set of those. */
Quarter quarter_of(const Board *board, int colour, int rows, Set white);

/* The most placements that a strip can have. Each of its three arrays needs room for so many. */
size_t longest_strip(int width, int queens);

void make_strips(const Quarter *quarter, Strips *strips);

/* Add all the placements of a cell, marked with a number. False if they do not fit. */
bool list_cell(const Strips *strips, Set cell, int number, List *list);

/* By plain recursion, the ways to fill both of a colour's quarters, each within its cell. */
uint64_t count_slowly(const Quarter quarters[2], const Set cells[2]);

static inline int cell_in(uint64_t places) { return (int)(places >> CELL_SHIFT); }

#endif
