/* A placement puts a queen in each of some rows of a quarter, with no clash among them. The set of
 * columns that it uses is its cell. */
#ifndef QUARTER_H
#define QUARTER_H

#include "board.h"

/* Among squares of one colour, each diagonal has its own bit: the low half of a key has those of
 * one direction, and the high half those of the other. Bits 31 and 63 are never a diagonal. */
typedef uint64_t Key;

/* The squares of some rows of a quarter, from the outermost row to the most central. A blocked
 * square has the key 0. */
typedef struct {
    int queens, width, row[MAX_QUEENS];
    Key square[MAX_QUEENS][MAX_LINES];
} Quarter;

/* One colour's quarter of the even or the odd rows, given the white queens' set of those. */
Quarter quarter_of(const Board *board, int colour, int rows, Set white);

/* The columns of a row that are neither blocked nor on one of these diagonals. */
static inline Set open_columns(const Quarter *quarter, int queen, Key taken) {
    Set open = 0;
    for (int x = 0; x < quarter->width; x++) {
        Key square = quarter->square[queen][x];
        open |= (Set)((square && !(square & taken)) << x);
    }
    return open;
}

/* By plain recursion, the ways to fill both of a colour's quarters, each within its cell. */
uint64_t count_slowly(const Quarter quarters[2], const Set cells[2]);

#endif
