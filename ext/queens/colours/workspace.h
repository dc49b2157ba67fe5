/* What one thread keeps from unit to unit. */
#ifndef WORKSPACE_H
#define WORKSPACE_H

#include "quarter.h"
#include "units.h"

enum { WIDEST_VECTOR = 64 }; /* bytes */

/* A counter that reaches its limit is full, and what it stands for is counted again in another
 * way. The tests build the kernel with small limits. */
#ifndef FULL_BYTE
#define FULL_BYTE 255
#endif
#ifndef FULL_COUNT
#define FULL_COUNT 65535
#endif

/* Memory that nothing uses yet. A function takes from its own copy, so returning gives it back. */
typedef struct { char *at, *end; } Room;

typedef uint64_t Kernel(Colours *colours, const Span spans[FAMILIES]);

Kernel colours_portable, colours_avx2, colours_avx512, colours_avx512vbmi, colours_neon;

struct Colours {
    Kernel *kernel;
    const int *stop;
    ColoursStatus status;
    Board board;
    uint32_t units;
    Unit unit;
    char *memory;
    Room room;
};

static inline bool going(Colours *colours) {
    if (__atomic_load_n(colours->stop, __ATOMIC_RELAXED) && colours->status == COLOURS_OK)
        colours->status = COLOURS_STOPPED;
    return colours->status == COLOURS_OK;
}

/* The step is a power of two. */
static inline size_t rounded_up(size_t size, size_t step) { return size + -size % step; }

static inline size_t bytes_in(Room room) { return (size_t)(room.end - room.at); }

/* NULL if there is not so much left. */
static inline void *take(Room *room, size_t bytes) {
    bytes = rounded_up(bytes, WIDEST_VECTOR);
    return bytes > bytes_in(*room) ? NULL : (room->at += bytes) - bytes;
}

#endif
