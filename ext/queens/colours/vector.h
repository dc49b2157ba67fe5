/* A vector is LANES bits, or WORDS words of 32. The compiler supplies & | ^ ~ + - << >>.
 *
 * An isa_*.c defines LANES and KERNEL (how a function is declared, so that it may use that
 * instruction set), includes this, and defines the primitives declared here.
 */
#include <string.h>

#include "workspace.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The colour split needs a CPU that keeps the low byte of a number first."
#endif

#define INLINE KERNEL inline __attribute__((always_inline))
#define APART KERNEL __attribute__((noinline))

enum {
    BYTES = LANES / 8,
    WORDS = LANES / 32,
    ALL_WORDS = (1 << WORDS) - 1,
    TILE = LANES / 16, /* the counts in a vector; the sides of a matrix are multiples of it */
    EIGHTS = TILE / 8,
};

typedef uint32_t Vector __attribute__((vector_size(BYTES), may_alias));
typedef uint8_t Bytes __attribute__((vector_size(BYTES), may_alias));
typedef uint16_t Counts __attribute__((vector_size(BYTES), may_alias));

/* Some of a vector's words, a bit for each. */
#if LANES > 256
typedef uint16_t WordSet;
#else
typedef uint8_t WordSet;
#endif

INLINE Vector load(const void *at) {
    Vector vector;
    memcpy(&vector, at, sizeof vector);
    return vector;
}

INLINE void store(void *at, Vector vector) { memcpy(at, &vector, sizeof vector); }

INLINE Vector broadcast(uint32_t word) { return (Vector){0} + word; }

/* The size of a set of four comes from a table of 16 nibbles: not every CPU can count bits. */
INLINE size_t size_of(WordSet set) {
    return WORDS == 4 ? 0x4332322132212110 >> 4 * set & 15 : (size_t)__builtin_popcount(set);
}

/* The words that are zero. */
INLINE WordSet zero_words(Vector words);

/* Write down the words that are not, for each of four vectors. */
INLINE void note_other_words(const Vector words[4], WordSet sets[4]);

/* Together these two move some words to the front.
 *
 *     words                  a b c d
 *     set                    1 0 1 1
 *     positions(set)         0 2 3 ?
 *     pick(words, those)     a c d ?
 */
INLINE Vector positions(WordSet set);
INLINE Vector pick(Vector words, Vector positions);

/* WORDS sets, a word for each. */
INLINE Vector load_sets(const WordSet *sets);

/* Add two bits to *sum in each lane, and return the carries. */
INLINE Vector add_two(Vector *sum, Vector a, Vector b);

/* The number of ones in each byte's low nibble, and in its high one. Or in the whole byte. */
typedef struct { Bytes low, high; } Nibbles;
INLINE Nibbles count_by_nibbles(Vector bits);
INLINE Bytes count_by_bytes(Vector bits);

/* A sum that would pass 255, or 65,535, stays there. */
INLINE Bytes add_bytes(Bytes a, Bytes b);
INLINE Counts add_counts(Counts a, Counts b);

/* Within each eight counts, take from a and b by turns: from their low halves, or their high. */
INLINE Counts zip_low(Counts a, Counts b);
INLINE Counts zip_high(Counts a, Counts b);

/* A vector has EIGHTS times eight counts. Take the same eight from each of so many vectors. */
INLINE Counts eight_of_each(const Counts vectors[EIGHTS], int which);

/* Each word gets the sum of the products of its two counts. They must be less than 32,768. */
INLINE Vector multiply_pairs(Counts a, Counts b);

/* This serves as count_by_bytes, where a CPU has no instruction for that. */
INLINE Bytes count_both_nibbles(Vector bits) {
    Nibbles ones = count_by_nibbles(bits);
    return ones.low + ones.high;
}

INLINE WordSet other_words(Vector words) { return zero_words(words) ^ ALL_WORDS; }

/* Write the numbers of a set's members, counted from `first`, and return the new end. It may write
 * anything to the rest of a whole vector's room. */
INLINE uint32_t *add_members(uint32_t *out, WordSet set, Vector first) {
    store(out, first + positions(set));
    return out + size_of(set);
}
