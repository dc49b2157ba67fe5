/* Count N-queens by joining half boards. docs/queens.md tells the story; the files are:
 *
 *   units.c    which column sets to count, and how many symmetric images each stands for
 *   layers.c   how a board is cut into halves, and a half into layers
 *   strips.c   every placement of a layer's few rows, by the columns it uses
 *   list.h     stage 1: stack strips into half boards, and reduce each to a key
 *                runs.h     only the halves that the unit's symmetry asks for
 *                finish.h   only the diagonals that cross the cut
 *   split.h    stage 2: split the keys on popular diagonals, to skip most pairs
 *                tally.h    which diagonal
 *                moves.h    shorten the keys as diagonals go out of play
 *   leaf_*.h   stage 3: count the remaining pairs, 128 to 512 in a step
 *   pieces.h   the three stages in a row, within a fixed amount of memory
 *   kernel.h   what each isa_*.c compiles, after the primitives that vector.h asks of it
 *   join.c     this interface, and the choice of instruction set
 */
#ifndef JOIN_H
#define JOIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    JOIN_MAX_N = 28,
    /* Stored counts name this. Raise it whenever a unit's number or count changes its meaning. */
    JOIN_UNIT_SCHEME = 1,
};

typedef enum { JOIN_OK, JOIN_STOPPED, JOIN_NO_MEMORY } JoinStatus;

/* The tables and buffers of one thread. */
typedef struct Join Join;

/* A board with placed or blocked squares. `columns` are those that still need a queen. `open` has
 * the squares that each row's queen may take: none for a placed queen's row, and for it alone. */
typedef struct { uint32_t columns, open[JOIN_MAX_N]; } JoinPuzzle;

/* NULL when memory runs out. `puzzle` is NULL for the empty board, and cpu.h numbers `isa`. Lists
 * get `room` bytes, and a unit that needs more is counted in pieces; give 200,000 or more.
 * Counting gives up soon after `*stop` is set. */
Join *join_new(int n, const JoinPuzzle *puzzle, int isa, size_t room, const int *stop);
void join_free(Join *join);

/* Anything but JOIN_OK is final, and voids the count that was under way. */
JoinStatus join_status(const Join *join);

/* The counts of units 0 to join_unit_total() - 1 add up to the number of solutions. */
uint32_t join_unit_total(int n, const JoinPuzzle *puzzle);
uint64_t join_count_unit(Join *join, uint32_t number);

/* About how many tops and bottoms a unit has, for about 1 / `stride` of the cost of listing them.
 * Both are 0 for a unit that another stands for. */
void join_measure_unit(Join *join, uint32_t number, int stride, uint64_t sizes[2]);

/* The columns that a unit's halves use. With the centre square taken, neither has its column. */
void join_unit_columns(int n, uint32_t number, uint32_t *top, uint32_t *bottom);

/* A part of a unit: its solutions with these two words (see units.h), each counted once. */
uint64_t join_count_part(Join *join, uint32_t number, int top_word, int bottom_word);

#endif
