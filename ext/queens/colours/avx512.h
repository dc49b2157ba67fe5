/* The primitives that both AVX-512 kernels share. Each names its FEATURES first. */
#ifdef EMULATE_AVX512 /* so that the tests can run them on any x86 with AVX2 */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#undef _mm512_madd_epi16 /* some releases give it the wrong arguments */
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#define KERNEL static
#else
#include <immintrin.h>
#define KERNEL static __attribute__((target(FEATURES ",bmi,bmi2,popcnt")))
#endif

#define LANES 512
#include "vector.h"

INLINE WordSet zero_words(Vector words) {
    return _mm512_cmpeq_epi32_mask((__m512i)words, _mm512_setzero_si512());
}

INLINE void note_other_words(const Vector words[4], WordSet sets[4]) {
    for (int i = 0; i < 4; i++)
        sets[i] = _mm512_test_epi32_mask((__m512i)words[i], (__m512i)words[i]);
}

INLINE Vector load_sets(const WordSet *sets) {
#ifdef EMULATE_AVX512 /* which lacks this one */
    Vector words;
    for (int i = 0; i < WORDS; i++) words[i] = sets[i];
    return words;
#else
    return (Vector)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)sets));
#endif
}

INLINE Vector positions(WordSet set) {
    __m512i all = (__m512i)(Vector){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (Vector)_mm512_mask_compress_epi32(all, set, all);
}

INLINE Vector pick(Vector words, Vector positions) {
    return (Vector)_mm512_permutexvar_epi32((__m512i)positions, (__m512i)words);
}

/* The numbers are truth tables: 0xe8 for two ones or more, and 0x96 for an odd number of them. */
INLINE Vector add_two(Vector *sum, Vector a, Vector b) {
    __m512i before = (__m512i)*sum;
    *sum = (Vector)_mm512_ternarylogic_epi32(before, (__m512i)a, (__m512i)b, 0x96);
    return (Vector)_mm512_ternarylogic_epi32(before, (__m512i)a, (__m512i)b, 0xe8);
}

INLINE Bytes add_bytes(Bytes a, Bytes b) { return (Bytes)_mm512_adds_epu8((__m512i)a, (__m512i)b); }

INLINE Counts add_counts(Counts a, Counts b) {
    return (Counts)_mm512_adds_epu16((__m512i)a, (__m512i)b);
}

INLINE Counts zip_low(Counts a, Counts b) {
    return (Counts)_mm512_unpacklo_epi16((__m512i)a, (__m512i)b);
}

INLINE Counts zip_high(Counts a, Counts b) {
    return (Counts)_mm512_unpackhi_epi16((__m512i)a, (__m512i)b);
}

/* The first two eights of a and of b, or the last two. */
INLINE __m512i halves(Counts a, Counts b, bool last) {
    if (last) return _mm512_shuffle_i32x4((__m512i)a, (__m512i)b, 0xee);
    return _mm512_shuffle_i32x4((__m512i)a, (__m512i)b, 0x44);
}

INLINE Counts eight_of_each(const Counts vectors[EIGHTS], int which) {
    __m512i first = halves(vectors[0], vectors[1], which >= 2);
    __m512i second = halves(vectors[2], vectors[3], which >= 2);
    if (which % 2) return (Counts)_mm512_shuffle_i32x4(first, second, 0xdd);
    return (Counts)_mm512_shuffle_i32x4(first, second, 0x88);
}

INLINE Vector multiply_pairs(Counts a, Counts b) {
    return (Vector)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}
