/* The kernel for x86 with AVX-512's instructions on bytes: Ice Lake, Zen 4, and later. */
#include "workspace.h"
#ifdef __x86_64__

#define FEATURES "avx512f,avx512bw,avx512vbmi,avx512vbmi2,avx512vnni,avx512bitalg,gfni"
#define KERNEL_NAME kernel_avx512vbmi
typedef uint8_t Cell;
#include "avx512.h"

KERNEL CellSet clear_cells(Vector cells) {
    return _mm512_cmpeq_epi8_mask((__m512i)cells, _mm512_setzero_si512());
}

KERNEL void store_chosen(Cell *out, Vector cells, CellSet chosen) {
#ifdef EMULATE_AVX512 /* which lacks this one */
    for (; chosen; chosen &= chosen - 1) *out++ = ((CellVector)cells)[lowest_index(chosen)];
#else
    store(out, (Vector)_mm512_mask_compress_epi8((__m512i)cells, chosen, (__m512i)cells));
#endif
}

/* Byte b of lane l changes places with byte l of lane b. */
KERNEL __m512i flip_bytes(Vector lanes) {
    Vector order = 0x3830282018100800 + (Vector){0, 1, 2, 3, 4, 5, 6, 7} * 0x0101010101010101;
    return _mm512_permutexvar_epi8((__m512i)order, (__m512i)lanes);
}

/* GFNI flips each 8 cells as a square of bits, after which a byte holds one diagonal of 8 keys. */
KERNEL void add_round(uint16_t counts[CELL_BITS], const Cell *cells, const size_t offsets[ROUND]) {
    __m512i each_bit = (__m512i)broadcast(0x8040201008040201);
    Vector sums = {0};
    for (int i = 0; i < ROUND; i++) {
        __m512i some = (__m512i)load(cells + offsets[i]);
        sums += (Vector)_mm512_popcnt_epi8(_mm512_gf2p8affine_epi64_epi8(each_bit, some, 0));
    }
    __m512i totals = _mm512_sad_epu8(flip_bytes(sums), _mm512_setzero_si512());
    typedef uint16_t Counts __attribute__((vector_size(16), aligned(2), may_alias));
    *(Counts *)counts += __builtin_convertvector((Vector)totals, Counts);
}

/* 8 vectors of keys become a vector for each slice. After each is flipped, its lane s belongs
 * to slice s, so what is left is to flip the square of lanes. */
KERNEL void store_slices(List list, size_t i, int slices, const Vector keys[CELLS / LANES]) {
    __m512i rows[8], next[8];
    for (int row = 0; row < 8; row++) rows[row] = flip_bytes(keys[row]);
    __m512i even = (__m512i)(Vector){0, 2, 4, 6, 8, 10, 12, 14}, odd = even + 1;
    for (int round = 0; round < 3; round++) {
        for (int row = 0; row < 4; row++) {
            next[row] = _mm512_permutex2var_epi64(rows[2 * row], even, rows[2 * row + 1]);
            next[row + 4] = _mm512_permutex2var_epi64(rows[2 * row], odd, rows[2 * row + 1]);
        }
        for (int row = 0; row < 8; row++) rows[row] = next[row];
    }
    for (int s = 0; s < 8; s++)
        if (s < slices) store(slice(list, s) + i, (Vector)rows[s]);
}

#include "leaf_bytes.h"
#include "kernel.h"
#endif
