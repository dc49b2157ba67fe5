/* What one thread keeps from unit to unit. */
#ifndef WORKSPACE_H
#define WORKSPACE_H

#include "join.h"
#include "keys.h"
#include "layers.h"
#include "units.h"

/* The leaf of tables looks up each byte of a key. Its tables are staggered, so that their
 * busiest entries fall in different sets of the cache. */
enum { FIELDS = 4, TABLE_BYTES = (256 + 21) * WIDEST_VECTOR };

/* Memory that nothing uses yet. A function takes from its own copy, so returning gives it back. */
typedef struct { char *at, *end; } Room;

static inline size_t bytes_in(Room room) { return (size_t)(room.end - room.at); }

typedef struct {
    uint64_t (*count_unit)(Join *join, const Unit *unit);
    void (*measure_unit)(Join *join, const Unit *unit, int stride, uint64_t sizes[2]);
} Kernel;

extern const Kernel kernel_portable, kernel_avx2, kernel_avx512, kernel_avx512vbmi, kernel_neon;
uint64_t count_block_avx2(Join *join, Pairs pairs);

struct Join {
    int n;
    const Kernel *kernel;
    const int *stop;
    JoinStatus status;
    bool cramped; /* the room ran out, so the count under way is void */
    Units units;
    Board board;
    Buffer far[MAX_LAYERS], tied, some_near, some_far;
    char *memory, *tables;
    Room room;
};

static inline bool going(Join *join) {
    if (__atomic_load_n(join->stop, __ATOMIC_RELAXED) && join->status == JOIN_OK)
        join->status = JOIN_STOPPED;
    return join->status == JOIN_OK && !join->cramped;
}

/* Pass on whether an allocation worked, and remember if it did not. */
static inline bool allocated(Join *join, bool worked) {
    if (!worked) join->status = JOIN_NO_MEMORY;
    return worked;
}

static inline bool reserve(Join *join, Buffer *buffer, size_t size) {
    if (buffer_reserve(buffer, size)) return true;
    if (buffer->lent) join->cramped = true;
    else join->status = JOIN_NO_MEMORY;
    return false;
}

#endif
