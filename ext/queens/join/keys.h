/* Lists of keys. A key is a set of diagonals, and two keys clash when they share one. */
#ifndef KEYS_H
#define KEYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define ALWAYS_INLINE __attribute__((always_inline))

typedef uint64_t Key;

/* In a finished key, this bit is no diagonal. It marks a half whose word is a tie (see units.h).
 * Those come last in every list. */
enum { TIED_BIT = 31 };
static const Key TIED = (Key)1 << TIED_BIT;

/* Vectors are read and written whole, so every list has room for one past its end. */
enum { WIDEST_VECTOR = 64, SPARE_KEYS = WIDEST_VECTOR / sizeof(Key) };

/* Keys that something else owns. */
typedef struct { const Key *at; size_t size; } Keys;

/* A buffer that is `lent` its memory cannot grow. */
typedef struct { Key *at; size_t size, capacity; bool lent; } Buffer;

static inline Keys keys_in(const Buffer *buffer) { return (Keys){buffer->at, buffer->size}; }

/* Make room for `size` keys in all. False, with the buffer unchanged, if that cannot be done. */
static inline bool buffer_reserve(Buffer *buffer, size_t size) {
    if (size + SPARE_KEYS <= buffer->capacity) return true;
    size_t capacity = size + size / 4 + SPARE_KEYS;
    Key *grown = buffer->lent ? NULL : realloc(buffer->at, capacity * sizeof(Key));
    if (!grown) return false;
    buffer->at = grown;
    buffer->capacity = capacity;
    return true;
}

/* Finished keys are cut into cells, and a list has one SLICE, an array, for each cell. A cell is
 * a byte or four, as suits the instruction set. Whoever is given a list may overwrite it.
 *
 *                 key 0   key 1   key 2
 *     slice 0   [ a0    | b0    | c0    | ... ]      at
 *     slice 1   [ a1    | b1    | c1    | ... ]      at + stride
 */
typedef struct { char *at; size_t stride, size; } List;

/* Pairs that are yet to be counted. Only the LIVE diagonals can still cause a clash. */
typedef struct { List keys, queries; Key live; int slices; } Pairs;

static inline Pairs swapped(Pairs pairs) {
    return (Pairs){pairs.queries, pairs.keys, pairs.live, pairs.slices};
}

#endif
