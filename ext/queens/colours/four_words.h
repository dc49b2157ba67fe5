/* The primitives that both kernels with vectors of four words share. */
#define LANES 128
#define KERNEL static
#include "vector.h"

INLINE Vector positions(WordSet set) {
    static const Vector members_of[16] = {
        {0}, {0}, {1}, {0, 1}, {2}, {0, 2}, {1, 2}, {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
    };
    return members_of[set];
}

INLINE Vector load_sets(const WordSet *sets) {
    return (Vector){sets[0], sets[1], sets[2], sets[3]};
}
