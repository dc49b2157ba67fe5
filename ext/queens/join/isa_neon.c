/* The kernel for 64-bit ARM, which always has NEON. */
#include "workspace.h"
#ifdef __aarch64__
#include <arm_neon.h>

#define KERNEL_NAME kernel_neon
#define LANES 2
#define KERNEL static inline
typedef uint32_t Cell;
#include "vector.h"

/* With two lanes there is one move to make: the second key goes first if the first clashes. */
KERNEL Key *append_clear(Key *out, Vector keys, Vector clashes) {
    uint64x2_t clear = vceqzq_u64((uint64x2_t)clashes), both = (uint64x2_t)keys;
    store(out, (Vector)vbslq_u64(clear, both, vdupq_laneq_u64(both, 1)));
    return out - vaddvq_s64(vreinterpretq_s64_u64(clear)); /* a clear lane is -1 */
}

KERNEL CellSet clear_cells(Vector cells) {
    return vaddvq_u32(vceqzq_u32((uint32x4_t)cells) & (uint32x4_t){1, 2, 4, 8});
}

KERNEL void store_chosen(Cell *out, Vector cells, CellSet chosen) {
    /* For each set of cells, the bytes that make them up. */
    enum { A = 0x03020100, B = 0x07060504, C = 0x0b0a0908, D = 0x0f0e0d0c };
    static const CellVector bytes_of[16] = {
        {0}, {A}, {B}, {A, B}, {C}, {A, C}, {B, C}, {A, B, C},
        {D}, {A, D}, {B, D}, {A, B, D}, {C, D}, {A, C, D}, {B, C, D}, {A, B, C, D},
    };
    store(out, (Vector)vqtbl1q_u8((uint8x16_t)cells, (uint8x16_t)bytes_of[chosen]));
}

KERNEL void halve_keys(Vector first, Vector second, CellVector *low, CellVector *high) {
    *low = (CellVector)vuzp1q_u32((uint32x4_t)first, (uint32x4_t)second);
    *high = (CellVector)vuzp2q_u32((uint32x4_t)first, (uint32x4_t)second);
}

KERNEL Vector count_bits(Vector vector) {
    return (Vector)vpaddlq_u32(vpaddlq_u16(vpaddlq_u8(vcntq_u8((uint8x16_t)vector))));
}

/* Where a and b differ, c decides. */
KERNEL Vector majority(Vector a, Vector b, Vector c) {
    return (Vector)vbslq_u64((uint64x2_t)(a ^ b), (uint64x2_t)c, (uint64x2_t)a);
}

#include "cells_of_four.h"
#include "kernel.h"
#endif
