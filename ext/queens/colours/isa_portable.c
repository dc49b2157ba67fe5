/* The kernel for any CPU. */
#define KERNEL_NAME colours_portable
#include "four_words.h"

/* Plain C cannot name these, but every 64-bit x86 has one instruction for each. */
#ifdef __SSE2__
#include <emmintrin.h>

INLINE WordSet zero_words(Vector words) { return (WordSet)_mm_movemask_ps((__m128)(words == 0)); }
INLINE Bytes add_bytes(Bytes a, Bytes b) { return (Bytes)_mm_adds_epu8((__m128i)a, (__m128i)b); }
INLINE Eight add_counts(Eight a, Eight b) { return (Eight)_mm_adds_epu16((__m128i)a, (__m128i)b); }
#else
INLINE WordSet zero_words(Vector words) {
    Vector bits = (Vector)(words == 0) & (Vector){1, 2, 4, 8};
    return (WordSet)(bits[0] | bits[1] | bits[2] | bits[3]);
}

/* A sum that has wrapped round is less than what was added. */
INLINE Bytes add_bytes(Bytes a, Bytes b) { return (a + b) | (Bytes)(a + b < a); }
INLINE Eight add_counts(Eight a, Eight b) { return (a + b) | (Eight)(a + b < a); }
#endif

INLINE uint64_t zero_words_of_four(const Vector words[4]) {
    uint64_t sets = 0;
    for (int i = 0; i < 4; i++) sets |= (uint64_t)zero_words(words[i]) << SET_BITS * i;
    return sets;
}

INLINE Vector pick(Vector words, Vector at) {
    return (Vector){words[at[0]], words[at[1]], words[at[2]], words[at[3]]};
}

INLINE Vector add_two(Vector *sum, Vector a, Vector b) {
    Vector odd = a ^ b, carries = (a & b) | (odd & *sum);
    *sum ^= odd;
    return carries;
}

/* Add up neighbouring bits, and then pairs. */
INLINE Nibbles count_bits(Vector bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (Nibbles){(Bytes)(bits & 0x0f0f0f0f), (Bytes)(bits >> 4 & 0x0f0f0f0f)};
}

INLINE Bytes zip_low(Bytes a, Bytes b) {
    return SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

INLINE Bytes zip_high(Bytes a, Bytes b) {
    return SHUFFLE(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

INLINE void add_to_counts(uint16_t *counts, const uint8_t *bytes) {
    Bytes all = (Bytes)load(bytes);
    Eight more[2] = {(Eight)zip_low(all, (Bytes){0}), (Eight)zip_high(all, (Bytes){0})};
    for (int i = 0; i < 2; i++) ((Eight *)counts)[i] = add_counts(((Eight *)counts)[i], more[i]);
}

#include "kernel.h"
