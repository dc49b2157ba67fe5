/* A vector is LANES keys side by side. The compiler supplies & | ^ ~ + << >> on every lane.
 *
 * An isa_*.c defines LANES and KERNEL (how a function is declared, so that it may use that
 * instruction set), includes this, and defines the three primitives declared at the end.
 */
#include <string.h>

#include "keys.h"

typedef Key Vector __attribute__((vector_size(LANES * sizeof(Key))));

KERNEL Vector load(const Key *at) {
    Vector vector;
    memcpy(&vector, at, sizeof vector);
    return vector;
}

KERNEL void store(Key *at, Vector vector) { memcpy(at, &vector, sizeof vector); }

KERNEL Vector broadcast(Key key) { return (Vector){0} + key; }

/* All ones in the lanes that lie past the end of a list with `left` keys to go. */
KERNEL Vector past_end(size_t left) {
    static const Key edge[2 * SPARE_KEYS] = {
        0, 0, 0, 0, 0, 0, 0, 0, ~0ull, ~0ull, ~0ull, ~0ull, ~0ull, ~0ull, ~0ull, ~0ull,
    };
    return load(edge + SPARE_KEYS - (left < LANES ? left : LANES));
}

KERNEL uint64_t sum_lanes(Vector vector) {
    uint64_t sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += vector[lane];
    return sum;
}

/* Write the keys whose lane of `clashes` is zero, with no gaps, and return the new end.
 * It may write anything to the rest of a whole vector's room.
 *
 *     keys      a b c d
 *     clashes   0 5 0 0
 *     out       a c d ?      returns out + 3
 */
KERNEL Key *append_clear(Key *out, Vector keys, Vector clashes);

/* The number of ones in each lane. */
KERNEL Vector count_bits(Vector vector);

/* In each bit position, whether two or more of the three hold a one. */
KERNEL Vector majority(Vector a, Vector b, Vector c);
