/* A unit fixes the columns that each half of the board uses. Units share nothing.
 *
 * A half's WORD says on which side each of its queens stands, read from the cut outwards:
 *
 *     . Q . | . . .   0    lowest bit
 *     . . . | Q . .   1
 *     . . . | . . Q   1    highest bit, so the word is 110
 *     ------+------
 *
 * Reflecting a solution in a long diagonal turns words of rows into words of columns, and
 * those are fixed by the unit. So a unit counts only the halves whose word is below that of
 * its columns, and counts them twice: the others are their reflections. Ties count once.
 */
#ifndef UNITS_H
#define UNITS_H

#include "join.h"

/* From `first` to `last`, both included. */
typedef struct { int first, last; } Words;

typedef struct {
    uint32_t columns;
    Words below;
    int tie_count, ties[2];
} Half;

typedef struct {
    Half top, bottom;
    bool centre_queen; /* whether a queen on the centre square lies between the halves */
    int weight;        /* its images under the two mirrors; 0 when another unit stands for it */
} Unit;

/* How a board's units are numbered, from 0 to `total` - 1. */
typedef struct { int n; bool is_puzzle; uint32_t columns, total, even, step; } Units;

Units units_of(int n, const JoinPuzzle *puzzle);
Unit unit_numbered(const Units *units, uint32_t number);

#endif
