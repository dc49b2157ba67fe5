/* A strip is a few neighbouring rows. Its placements are worked out when first needed, and kept.
 *
 * While a half is being listed, its key holds the diagonals that run down to the left in the
 * low 32 bits, and those that run down to the right in the high 32. For a queen `depth` rows
 * above the last row, they are
 *
 *     bit  column - depth + (STRIP_ROWS - 1)      and      bit  32 + column + depth
 *
 * so putting rows beneath a key shifts its low half down and its high half up. What falls off
 * has left the board.
 */
#ifndef STRIPS_H
#define STRIPS_H

#include "../bits.h"
#include "join.h"
#include "keys.h"
#include "units.h"

enum { STRIP_ROWS = 5 };

/* The placements on one set of columns, in the order of their words. */
typedef struct {
    uint8_t start[(1 << STRIP_ROWS) + 1]; /* where each word's placements begin */
    Key keys[];
} Strip;

typedef struct {
    int n;
    uint32_t open[STRIP_ROWS]; /* for each row, nearest first. A row with none takes no queen. */
    /* A set's index is the sum of two look-ups: for its columns on the left, and on the right. */
    uint32_t *left_index, *right_index;
    size_t count;
    Strip **by_index;
} Strips;

static inline Key queen_key(int depth, int column) {
    return (Key)1 << (column - depth + STRIP_ROWS - 1) | (Key)1 << (32 + column + depth);
}

bool strips_init(Strips *strips, int n, const uint32_t open[STRIP_ROWS]);
void strips_free(Strips *strips);
Strip *strip_new(const Strips *strips, uint32_t columns);

/* NULL when memory runs out. */
static inline const Strip *strip_on(Strips *strips, uint32_t columns) {
    int middle = strips->n / 2;
    uint32_t left = columns & (uint32_t)low_bits(middle), right = columns >> middle;
    uint32_t index = strips->left_index[left] + strips->right_index[right];
    if (!strips->by_index[index]) strips->by_index[index] = strip_new(strips, columns);
    return strips->by_index[index];
}

static inline ALWAYS_INLINE void prefetch_strip(const Strip *strip) {
    for (uintptr_t line = 0; strip && line < 8; line++)
        __builtin_prefetch((void *)((uintptr_t)strip + 64 * line));
}

static inline Keys strip_keys(const Strip *strip, Words words) {
    int first = strip->start[words.first];
    return (Keys){strip->keys + first, (size_t)(strip->start[words.last + 1] - first)};
}

#endif
