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

/* Choose from the items of a, and then of b, by their numbers. */
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

INLINE Counts zip_low(Counts a, Counts b) { return SHUFFLE(a, b, 0, 8, 1, 9, 2, 10, 3, 11); }
INLINE Counts zip_high(Counts a, Counts b) { return SHUFFLE(a, b, 4, 12, 5, 13, 6, 14, 7, 15); }
INLINE Counts eight_of_each(const Counts vectors[EIGHTS], int which) { return vectors[which]; }
