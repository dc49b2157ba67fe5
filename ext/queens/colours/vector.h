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
    TILE = 16, /* the sides of a matrix are multiples of this */
};

typedef uint32_t Vector __attribute__((vector_size(BYTES), may_alias));
typedef uint8_t Bytes __attribute__((vector_size(BYTES), may_alias));
typedef uint16_t Eight __attribute__((vector_size(16), may_alias));

/* Choose from the items of a, and then of b, by their numbers. */
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (__typeof__(a)){__VA_ARGS__})
#endif

/* Some of a vector's words, a bit for each. */
#if LANES > 256
typedef uint16_t WordSet;
#else
typedef uint8_t WordSet;
#endif

enum { SET_BITS = 8 * sizeof(WordSet) };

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

/* The same for four vectors, with their sets side by side, SET_BITS apart. */
INLINE uint64_t zero_words_of_four(const Vector words[4]);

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

/* The number of ones in each byte's low nibble, and in its high one. */
typedef struct { Bytes low, high; } Nibbles;
INLINE Nibbles count_bits(Vector bits);

/* A sum that would pass 255 stays there. */
INLINE Bytes add_bytes(Bytes a, Bytes b);

/* Within each 16 bytes, take bytes from a and b by turns: from their low halves, or their high. */
INLINE Bytes zip_low(Bytes a, Bytes b);
INLINE Bytes zip_high(Bytes a, Bytes b);

/* Add TILE bytes to as many counts. A sum that would pass 65,535 stays there. */
INLINE void add_to_counts(uint16_t *counts, const uint8_t *bytes);

INLINE WordSet other_words(Vector words) { return zero_words(words) ^ ALL_WORDS; }

/* Write the numbers of a set's members, counted from `first`, and return the new end. It may write
 * anything to the rest of a whole vector's room. */
INLINE uint32_t *add_members(uint32_t *out, WordSet set, Vector first) {
    store(out, first + positions(set));
    return out + size_of(set);
}
