/* The kernel for any CPU. */
#include <stdint.h>

#define KERNEL_NAME kernel_portable
#define LANES 2
#define KERNEL static inline
typedef uint32_t Cell;
#include "vector.h"

KERNEL Key *append_clear(Key *out, Vector keys, Vector clashes) {
    out[0] = keys[0];
    out += !clashes[0];
    out[0] = keys[1];
    return out + !clashes[1];
}

KERNEL CellSet clear_cells(Vector cells) {
    Vector bits = (Vector)((CellVector)((CellVector)cells == 0) & (CellVector){1, 2, 4, 8});
    Key both = bits[0] | bits[1];
    return (both | both >> 32) & 15;
}

KERNEL void store_chosen(Cell *out, Vector cells, CellSet chosen) {
    for (int cell = 0; cell < CELLS; cell++) {
        *out = ((CellVector)cells)[cell];
        out += chosen >> cell & 1;
    }
}

KERNEL void halve_keys(Vector first, Vector second, CellVector *low, CellVector *high) {
    *low = (CellVector){(Cell)first[0], (Cell)first[1], (Cell)second[0], (Cell)second[1]};
    first >>= 32, second >>= 32;
    *high = (CellVector){(Cell)first[0], (Cell)first[1], (Cell)second[0], (Cell)second[1]};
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

#include "cells_of_four.h"
#include "kernel.h"
