/* The kernel for x86 with AVX-512 F and BW. */
#include "workspace.h"
#ifdef __x86_64__

#ifdef EMULATE_AVX512 /* so that the tests can run it on any x86 with AVX2 */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#define TARGET
#else
#include <immintrin.h>
#define TARGET __attribute__((target("avx512f,avx512bw,bmi,bmi2,popcnt")))
#endif

#define LANES 8
#define HALF_WIDTH_LEAF count_leaf_avx2
#define KERNEL static inline TARGET
#include "vector.h"

/* Compressing in a register and storing it whole avoids the compress-store, slow on Zen 4. */
KERNEL Key *append_clear(Key *out, Vector keys, Vector clashes) {
    uint8_t clear = _mm512_cmpeq_epi64_mask((__m512i)clashes, _mm512_setzero_si512());
    store(out, (Vector)_mm512_mask_compress_epi64((__m512i)keys, clear, (__m512i)keys));
    return out + bit_count(clear);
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

#include "kernel.h"

TARGET uint64_t count_unit_avx512(Join *join, const Unit *unit) { return count_unit(join, unit); }
#endif
