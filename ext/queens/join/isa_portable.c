/* The kernel for any CPU. */
#define LANES 2
#define KERNEL static inline
#include "vector.h"

KERNEL Key *append_clear(Key *out, Vector keys, Vector clashes) {
    for (int lane = 0; lane < LANES; lane++) {
        *out = keys[lane];
        out += !clashes[lane];
    }
    return out;
}

/* Add up neighbouring bits, then pairs, nibbles and bytes. */
KERNEL Vector count_bits(Vector vector) {
    vector -= vector >> 1 & 0x5555555555555555;
    vector = (vector & 0x3333333333333333) + (vector >> 2 & 0x3333333333333333);
    vector = (vector + (vector >> 4)) & 0x0f0f0f0f0f0f0f0f;
    for (int shift = 8; shift < 64; shift *= 2) vector += vector >> shift;
    return vector & 0x7f;
}

KERNEL Vector majority(Vector a, Vector b, Vector c) { return (a & b) | ((a ^ b) & c); }

#include "kernel.h"

uint64_t count_unit_portable(Join *join, const Unit *unit) { return count_unit(join, unit); }
