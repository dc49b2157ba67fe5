/* The kernel for x86 with AVX2. */
#include "workspace.h"
#ifdef __x86_64__
#include <immintrin.h>

#define KERNEL_NAME colours_avx2
#define LANES 256
#define KERNEL static __attribute__((target("avx2,bmi,bmi2,popcnt")))
#include "../positions.h"
#include "vector.h"

INLINE WordSet zero_words(Vector words) {
    return (WordSet)_mm256_movemask_ps((__m256)(words == 0));
}

/* Packing works within each half of a vector, so its results must be put back in order. */
INLINE void note_other_words(const Vector words[4], WordSet sets[4]) {
    __m256i first = _mm256_packs_epi32((__m256i)(words[0] == 0), (__m256i)(words[1] == 0));
    __m256i second = _mm256_packs_epi32((__m256i)(words[2] == 0), (__m256i)(words[3] == 0));
    Vector bytes = (Vector)_mm256_packs_epi16(first, second);
    int others = ~_mm256_movemask_epi8((__m256i)pick(bytes, (Vector){0, 4, 1, 5, 2, 6, 3, 7}));
    memcpy(sets, &others, sizeof others);
}

INLINE Vector load_sets(const WordSet *sets) {
    return (Vector)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)sets));
}

INLINE Vector positions(WordSet set) { return load_sets((const uint8_t *)&POSITIONS[set]); }

INLINE Vector pick(Vector words, Vector positions) {
    return (Vector)_mm256_permutevar8x32_epi32((__m256i)words, (__m256i)positions);
}

INLINE Vector add_two(Vector *sum, Vector a, Vector b) {
    Vector odd = a ^ b, carries = (a & b) | (odd & *sum);
    *sum ^= odd;
    return carries;
}

/* Look up each nibble's count. */
INLINE Nibbles count_by_nibbles(Vector bits) {
    __m256i ones_in = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    return (Nibbles){(Bytes)_mm256_shuffle_epi8(ones_in, (__m256i)(bits & 0x0f0f0f0f)),
                     (Bytes)_mm256_shuffle_epi8(ones_in, (__m256i)(bits >> 4 & 0x0f0f0f0f))};
}

INLINE Bytes count_by_bytes(Vector bits) { return count_both_nibbles(bits); }

INLINE Bytes add_bytes(Bytes a, Bytes b) { return (Bytes)_mm256_adds_epu8((__m256i)a, (__m256i)b); }

INLINE Counts add_counts(Counts a, Counts b) {
    return (Counts)_mm256_adds_epu16((__m256i)a, (__m256i)b);
}

INLINE Counts zip_low(Counts a, Counts b) {
    return (Counts)_mm256_unpacklo_epi16((__m256i)a, (__m256i)b);
}

INLINE Counts zip_high(Counts a, Counts b) {
    return (Counts)_mm256_unpackhi_epi16((__m256i)a, (__m256i)b);
}

INLINE Counts eight_of_each(const Counts vectors[EIGHTS], int which) {
    __m256i first = (__m256i)vectors[0], second = (__m256i)vectors[1];
    if (which) return (Counts)_mm256_permute2x128_si256(first, second, 0x31);
    return (Counts)_mm256_permute2x128_si256(first, second, 0x20);
}

INLINE Vector multiply_pairs(Counts a, Counts b) {
    return (Vector)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

#include "kernel.h"
#endif
