/* Count N-queens by joining half boards. docs/queens.md tells the story; the files are:
 *
 *   units.c    which column sets to count, and how many symmetric images each stands for
 *   strips.c   every placement of a few rows, by the columns it uses
 *   list.h     stage 1: stack strips into half boards, and reduce each to a key
 *   split.h    stage 2: split the keys on popular diagonals, to skip most pairs
 *   leaf.h     stage 3: count the remaining pairs, a block of keys at a time
 *   kernel.h   the three stages in a row, compiled once by each isa_*.c
 *   join.c     this interface, and the choice of instruction set
 */
#ifndef JOIN_H
#define JOIN_H

#include <stdbool.h>
#include <stdint.h>

enum {
    JOIN_MAX_N = 28,
    /* Stored counts name this. Raise it whenever a unit's number or count changes its meaning. */
    JOIN_UNIT_SCHEME = 1,
};

typedef enum { JOIN_OK, JOIN_STOPPED, JOIN_NO_MEMORY } JoinStatus;

/* The tables and buffers of one thread. */
typedef struct Join Join;

/* The instruction sets that this CPU runs, slowest first; NULL past the last. */
const char *join_isa_name(int isa);

/* NULL when memory runs out. Counting gives up soon after `*stop` turns non-zero. */
Join *join_new(int n, int isa, const int *stop);
void join_free(Join *join);

/* Anything but JOIN_OK is final, and voids the count that was under way. */
JoinStatus join_status(const Join *join);

/* The counts of units 0 to join_unit_total(n) - 1 add up to the number of solutions. */
uint32_t join_unit_total(int n);
uint64_t join_count_unit(Join *join, uint32_t number);

/* The columns that a unit's halves use. With the centre square taken, neither has its column. */
void join_unit_columns(int n, uint32_t number, uint32_t *top, uint32_t *bottom);

/* A part of a unit: its solutions with these two words (see units.h), each counted once. */
uint64_t join_count_part(Join *join, uint32_t number, int top_word, int bottom_word);

#endif
