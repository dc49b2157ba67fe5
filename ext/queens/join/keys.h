/* Lists of keys. A key is a set of diagonals, and two keys clash when they share one. */
#ifndef KEYS_H
#define KEYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define ALWAYS_INLINE __attribute__((always_inline))

typedef uint64_t Key;

/* Vectors are read and written whole, so every list has this much room past its end. */
enum { SPARE_KEYS = 8 };

/* Keys that something else owns. */
typedef struct { const Key *at; size_t size; } Keys;

typedef struct { Key *at; size_t size, capacity; } Buffer;

static inline Keys keys_in(const Buffer *buffer) { return (Keys){buffer->at, buffer->size}; }

/* Make room for `size` keys in all. False, with the buffer unchanged, when memory runs out. */
static inline bool buffer_reserve(Buffer *buffer, size_t size) {
    if (size + SPARE_KEYS <= buffer->capacity) return true;
    size_t capacity = size + size / 4 + SPARE_KEYS;
    Key *grown = realloc(buffer->at, capacity * sizeof(Key));
    if (!grown) return false;
    buffer->at = grown;
    buffer->capacity = capacity;
    return true;
}

#endif
