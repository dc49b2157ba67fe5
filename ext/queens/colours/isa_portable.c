/* The kernel for any CPU. */
#define KERNEL_NAME colours_portable
#include "four_words.h"

INLINE uint32_t in_any_word(Vector bits) {
    typedef uint64_t Halves __attribute__((vector_size(16)));
    uint64_t both = ((Halves)bits)[0] | ((Halves)bits)[1];
    return (uint32_t)(both | both >> 32);
}

INLINE WordSet zero_words(Vector words) {
    return (WordSet)in_any_word((Vector)(words == 0) & (Vector){1, 2, 4, 8});
}

INLINE uint64_t zero_words_of_four(const Vector words[4]) {
    return in_any_word(zero_bits_of_four(words));
}

INLINE Vector pick(Vector words, Vector at) {
    return (Vector){words[at[0]], words[at[1]], words[at[2]], words[at[3]]};
}

INLINE Vector add_two(Vector *sum, Vector a, Vector b) {
    Vector odd = a ^ b, carries = (a & b) | (odd & *sum);
    *sum ^= odd;
    return carries;
}

/* Add up neighbouring bits, then pairs, then nibbles. */
INLINE Bytes count_bits(Vector bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (Bytes)((bits + (bits >> 4)) & 0x0f0f0f0f);
}

/* A sum that has wrapped round is less than what was added. */
INLINE Bytes add_bytes(Bytes a, Bytes b) { return (a + b) | (Bytes)(a + b < a); }

INLINE Bytes zip_low(Bytes a, Bytes b) {
    return SHUFFLE(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

INLINE Bytes zip_high(Bytes a, Bytes b) {
    return SHUFFLE(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

INLINE void add_to_counts(uint16_t *counts, const uint8_t *bytes) {
    Bytes all = (Bytes)load(bytes);
    Eight more[2] = {(Eight)zip_low(all, (Bytes){0}), (Eight)zip_high(all, (Bytes){0})};
    for (int i = 0; i < 2; i++) {
        Eight sums = ((Eight *)counts)[i] + more[i];
        ((Eight *)counts)[i] = sums | (Eight)(sums < more[i]);
    }
}

#include "kernel.h"
