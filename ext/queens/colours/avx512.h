/* The primitives that both AVX-512 kernels share. Each names its FEATURES first. */
#ifdef EMULATE_AVX512 /* so that the tests can run them on any x86 with AVX2 */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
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

INLINE uint64_t zero_words_of_four(const Vector words[4]) {
    uint64_t sets = 0;
    for (int i = 0; i < 4; i++) sets |= (uint64_t)zero_words(words[i]) << SET_BITS * i;
    return sets;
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

INLINE Bytes zip_low(Bytes a, Bytes b) {
    return (Bytes)_mm512_unpacklo_epi8((__m512i)a, (__m512i)b);
}

INLINE Bytes zip_high(Bytes a, Bytes b) {
    return (Bytes)_mm512_unpackhi_epi8((__m512i)a, (__m512i)b);
}

INLINE void add_to_counts(uint16_t *counts, const uint8_t *bytes) {
    __m256i more = _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)bytes));
    __m256i *at = (__m256i *)counts;
    _mm256_storeu_si256(at, _mm256_adds_epu16(_mm256_loadu_si256(at), more));
}
