/* The kernel for any CPU. */
#define KERNEL_NAME colours_portable
#include "four_words.h"

/* Plain C cannot name these, but every 64-bit x86 has one instruction for each. */
#ifdef __SSE2__
#include <emmintrin.h>

INLINE WordSet zero_words(Vector words) { return (WordSet)_mm_movemask_ps((__m128)(words == 0)); }
INLINE Bytes add_bytes(Bytes a, Bytes b) { return (Bytes)_mm_adds_epu8((__m128i)a, (__m128i)b); }

INLINE Counts add_counts(Counts a, Counts b) {
    return (Counts)_mm_adds_epu16((__m128i)a, (__m128i)b);
}

INLINE Vector multiply_pairs(Counts a, Counts b) {
    return (Vector)_mm_madd_epi16((__m128i)a, (__m128i)b);
}
#else
INLINE WordSet zero_words(Vector words) {
    Vector bits = (Vector)(words == 0) & (Vector){1, 2, 4, 8};
    return (WordSet)(bits[0] | bits[1] | bits[2] | bits[3]);
}

/* A sum that has wrapped round is less than what was added. */
INLINE Bytes add_bytes(Bytes a, Bytes b) { return (a + b) | (Bytes)(a + b < a); }
INLINE Counts add_counts(Counts a, Counts b) { return (a + b) | (Counts)(a + b < a); }

INLINE Vector multiply_pairs(Counts a, Counts b) {
    Vector low = ((Vector)a & 0xffff) * ((Vector)b & 0xffff);
    return low + ((Vector)a >> 16) * ((Vector)b >> 16);
}
#endif

INLINE void note_other_words(const Vector words[4], WordSet sets[4]) {
    for (int i = 0; i < 4; i++) sets[i] = other_words(words[i]);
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
INLINE Nibbles count_by_nibbles(Vector bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (Nibbles){(Bytes)(bits & 0x0f0f0f0f), (Bytes)(bits >> 4 & 0x0f0f0f0f)};
}

INLINE Bytes count_by_bytes(Vector bits) { return count_both_nibbles(bits); }

#include "kernel.h"
