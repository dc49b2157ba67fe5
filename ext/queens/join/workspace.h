/* What one thread keeps from unit to unit. */
#ifndef WORKSPACE_H
#define WORKSPACE_H

#include "join.h"
#include "keys.h"
#include "strips.h"
#include "units.h"

enum {
    /* A finished key is four 16-bit fields, each a quarter of the diagonals that cross the cut.
     * Each leaves its lowest FIELD_SHIFT bits free. */
    FIELDS = 4,
    FIELD_BITS = 16,
    FIELD_SHIFT = 2,
    /* Two of the free bits mark the halves whose word is a tie. */
    TIED_TOP = 1 << 1,
    TIED_BOTTOM = 1 << (FIELD_BITS + 1),

    LIST_DEPTH = JOIN_MAX_N / 2 / STRIP_ROWS + 1,
    SPLIT_DEPTH = 2 * JOIN_MAX_N, /* each level uses up a diagonal */
    WIDEST_VECTOR = 64,
};

typedef struct { Buffer with, without, partners; } SplitLists;

typedef uint64_t CountUnit(Join *join, const Unit *unit);
CountUnit count_unit_portable, count_unit_avx2, count_unit_avx512, count_unit_neon;
uint64_t count_leaf_avx2(Join *join, Keys block, Keys queries, Key settled);

struct Join {
    int n;
    CountUnit *count_unit;
    const int *stop;
    JoinStatus status;
    Strips strips;
    Buffer far[LIST_DEPTH], tied, spare, tops, bottoms;
    SplitLists split[SPLIT_DEPTH];
    char *tables[FIELDS]; /* the leaf's, all in one allocation */
};

static inline bool going(Join *join) {
    if (__atomic_load_n(join->stop, __ATOMIC_RELAXED) && join->status == JOIN_OK)
        join->status = JOIN_STOPPED;
    return join->status == JOIN_OK;
}

/* Pass on whether an allocation worked, and remember if it did not. */
static inline bool allocated(Join *join, bool worked) {
    if (!worked) join->status = JOIN_NO_MEMORY;
    return worked;
}

static inline bool reserve(Join *join, Buffer *buffer, size_t size) {
    return allocated(join, buffer_reserve(buffer, size));
}

#endif
