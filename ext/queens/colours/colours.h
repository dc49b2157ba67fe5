/* Count N-queens one colour at a time. docs/queens.md tells the story; the files are:
 *
 *   board.c    the four quarters, and how many queens each can hold
 *   units.c    which sets of lines a unit counts, and how many symmetric images each stands for
 *   quarter.c  the squares of a quarter, and the slow count that any state can fall back on
 *   piece.h    as much of a unit as fits in memory
 *   flip.h     make the columns of a square of counts into vectors
 *   lists.h    every way to fill some rows and columns of a quarter
 *   tuning.h   which of the ways below is quickest, and how deep a trie should be
 *   lanes.h    the even rows' list, as a trie with blocks of bits at its leaves
 *   walk.h     take the odd rows' list down that trie, and thin it on the way
 *     tables.h   at a leaf, which lanes an odd-row placement leaves safe
 *     dense.h    count those, where they are common
 *     sparse.h   or take each one out, where they are rare
 *   matrix.h   multiply the two colours' counts
 *   kernel.h   all that in a row. Each isa_*.c compiles it, after the primitives of vector.h.
 *   colours.c  this interface
 */
#ifndef COLOURS_H
#define COLOURS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    COLOURS_MAX_N = 30,
    /* Stored counts name this. Take a new one whenever a unit's number or count changes its
     * meaning. The join has scheme 1. */
    COLOURS_UNIT_SCHEME = 2,
};

typedef enum { COLOURS_OK, COLOURS_STOPPED, COLOURS_NO_MEMORY } ColoursStatus;

/* The tables and buffers of one thread. */
typedef struct Colours Colours;

/* A board with placed or blocked squares. `columns` are those that still need a queen. `open` has
 * the squares that each row's queen may take: none for a placed queen's row, and for it alone.
 * `white` of the placed queens are on white squares. */
typedef struct { uint32_t columns, open[COLOURS_MAX_N]; int white; } ColoursPuzzle;

/* The ranks from `first` to just before `end`. */
typedef struct { int first, end; } Span;

/* NULL when memory runs out. `puzzle` is NULL for the empty board, and cpu.h numbers `isa`. It
 * works in `room` bytes, and a unit that needs more is counted in pieces.
 * Counting gives up soon after `*stop` is set. */
Colours *colours_new(int n, const ColoursPuzzle *puzzle, int isa, size_t room, const int *stop);
void colours_free(Colours *colours);

/* Anything but COLOURS_OK is final, and voids the count that was under way. */
ColoursStatus colours_status(const Colours *colours);

/* The counts of units 0 to colours_unit_total() - 1 add up to the number of solutions. Each count
 * fits in 64 bits, but from N = 29 their sum does not. */
uint32_t colours_unit_total(const Colours *colours);
uint64_t colours_count_unit(Colours *colours, uint32_t number);

/* A number that grows about as the unit's time does. It is quick to find. */
double colours_unit_work(Colours *colours, uint32_t number);

/* A part of a unit: some members of its band, and some ranks of its odd rows, even columns and odd
 * columns. units.h explains those. What lies outside the unit is left out. */
uint64_t colours_count_part(Colours *colours, uint32_t number, const Span part[4]);

/* For the GPU, which does its own counting: the unit, and the `spans` that a part has of it.
 * NULL if it has nothing. */
const struct Unit *colours_take_part(Colours *colours, uint32_t number, const Span part[4],
                                     Span spans[4]);

#endif
