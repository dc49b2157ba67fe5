/* The kernel for x86 with AVX-512 F and BW. */
#include "workspace.h"
#ifdef __x86_64__

#define FEATURES "avx512f,avx512bw"
#define KERNEL_NAME kernel_avx512
#define HALF_WIDTH_BLOCK count_block_avx2
typedef uint32_t Cell;
#include "avx512.h"

KERNEL CellSet clear_cells(Vector cells) {
    return _mm512_cmpeq_epi32_mask((__m512i)cells, _mm512_setzero_si512());
}

KERNEL void store_chosen(Cell *out, Vector cells, CellSet chosen) {
    __m512i all = (__m512i)cells;
    store(out, (Vector)_mm512_mask_compress_epi32(all, (uint16_t)chosen, all));
}

KERNEL void halve_keys(Vector first, Vector second, CellVector *low, CellVector *high) {
    CellVector even = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30}, odd = even + 1;
    *low = (CellVector)_mm512_permutex2var_epi32((__m512i)first, (__m512i)even, (__m512i)second);
    *high = (CellVector)_mm512_permutex2var_epi32((__m512i)first, (__m512i)odd, (__m512i)second);
}

/* Look up each nibble's count, and add up the bytes of each lane. */
KERNEL Vector count_bits(Vector vector) {
    __m512i ones_in = _mm512_broadcast_i32x4(
        _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m512i low = _mm512_shuffle_epi8(ones_in, (__m512i)(vector & 0x0f0f0f0f0f0f0f0f));
    __m512i high = _mm512_shuffle_epi8(ones_in, (__m512i)(vector >> 4 & 0x0f0f0f0f0f0f0f0f));
    return (Vector)_mm512_sad_epu8(_mm512_add_epi8(low, high), _mm512_setzero_si512());
}

/* 0xe8 is the truth table: ones at inputs 011, 101, 110 and 111. */
KERNEL Vector majority(Vector a, Vector b, Vector c) {
    return (Vector)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, 0xe8);
}

#include "cells_of_four.h"
#include "kernel.h"
#endif
