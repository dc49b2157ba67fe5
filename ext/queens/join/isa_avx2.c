/* The kernel for x86 with AVX2. */
#include "workspace.h"
#ifdef __x86_64__
#include <immintrin.h>

#define TARGET __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define KERNEL_NAME kernel_avx2
#define LANES 4
#define KERNEL static inline TARGET
typedef uint32_t Cell;
#include "../positions.h"
#include "vector.h"

KERNEL Key *append_clear(Key *out, Vector keys, Vector clashes) {
    /* For each set of lanes, the 32-bit halves that make them up. */
    static const _Alignas(32) uint32_t halves_of[16][8] = {
        {0}, {0, 1}, {2, 3}, {0, 1, 2, 3},
        {4, 5}, {0, 1, 4, 5}, {2, 3, 4, 5}, {0, 1, 2, 3, 4, 5},
        {6, 7}, {0, 1, 6, 7}, {2, 3, 6, 7}, {0, 1, 2, 3, 6, 7},
        {4, 5, 6, 7}, {0, 1, 4, 5, 6, 7}, {2, 3, 4, 5, 6, 7}, {0, 1, 2, 3, 4, 5, 6, 7},
    };
    unsigned clear = (unsigned)_mm256_movemask_pd((__m256d)(clashes == 0));
    __m256i order = _mm256_load_si256((const __m256i *)halves_of[clear]);
    store(out, (Vector)_mm256_permutevar8x32_epi32((__m256i)keys, order));
    return out + __builtin_popcount(clear);
}

KERNEL CellSet clear_cells(Vector cells) {
    return (unsigned)_mm256_movemask_ps((__m256)((CellVector)cells == 0));
}

KERNEL void store_chosen(Cell *out, Vector cells, CellSet chosen) {
    __m256i order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&POSITIONS[chosen]));
    store(out, (Vector)_mm256_permutevar8x32_epi32((__m256i)cells, order));
}

KERNEL void halve_keys(Vector first, Vector second, CellVector *low, CellVector *high) {
    __m256 even = _mm256_shuffle_ps((__m256)first, (__m256)second, 0x88);
    __m256 odd = _mm256_shuffle_ps((__m256)first, (__m256)second, 0xdd);
    *low = (CellVector)_mm256_permute4x64_epi64((__m256i)even, 0xd8);
    *high = (CellVector)_mm256_permute4x64_epi64((__m256i)odd, 0xd8);
}

/* Look up each nibble's count, and add up the bytes of each lane. */
KERNEL Vector count_bits(Vector vector) {
    __m256i ones_in = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    __m256i low = _mm256_shuffle_epi8(ones_in, (__m256i)(vector & 0x0f0f0f0f0f0f0f0f));
    __m256i high = _mm256_shuffle_epi8(ones_in, (__m256i)(vector >> 4 & 0x0f0f0f0f0f0f0f0f));
    return (Vector)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
}

KERNEL Vector majority(Vector a, Vector b, Vector c) { return (a & b) | ((a ^ b) & c); }

#include "cells_of_four.h"
#include "kernel.h"

TARGET uint64_t count_block_avx2(Join *join, Pairs pairs) {
    return count_block(join, pairs);
}
#endif
