#include "strips.h"

#include <string.h>

enum { MAX_PLACEMENTS = 5 * 4 * 3 * 2, WORD_COUNT = 1 << STRIP_ROWS };

typedef struct {
    int n, size;
    int depths[STRIP_ROWS]; /* of the rows that take a queen, nearest first */
    const uint32_t *open;
    Key keys[MAX_PLACEMENTS];
    int words[MAX_PLACEMENTS];
} Placements;

/* Give each of `columns` a row of its own, from the row farthest from the cut to the nearest. */
static void place(Placements *found, uint32_t columns, int row, Key key, int word) {
    if (!columns) {
        found->keys[found->size] = key;
        found->words[found->size++] = word;
        return;
    }
    int depth = found->depths[bit_count(columns) - 1];
    for (uint32_t rest = columns & found->open[depth]; rest; rest &= rest - 1) {
        int column = lowest_index(rest), on_right = column >= found->n / 2;
        Key queen = queen_key(depth, column);
        if (!(queen & key))
            place(found, columns ^ 1u << column, row + 1, key | queen, word | on_right << row);
    }
}

Strip *strip_new(const Strips *strips, uint32_t columns) {
    Placements found;
    found.n = strips->n;
    found.size = 0;
    found.open = strips->open;
    for (int depth = 0, rows = 0; depth < STRIP_ROWS; depth++)
        if (strips->open[depth]) found.depths[rows++] = depth;
    place(&found, columns, 0, 0, 0);

    Strip *strip = calloc(1, sizeof(Strip) + (size_t)(found.size + SPARE_KEYS) * sizeof(Key));
    if (!strip) return NULL;
    /* A counting sort by word. */
    for (int i = 0; i < found.size; i++) strip->start[found.words[i] + 1]++;
    for (int word = 0; word < WORD_COUNT; word++) strip->start[word + 1] += strip->start[word];
    uint8_t next[WORD_COUNT];
    memcpy(next, strip->start, sizeof next);
    for (int i = 0; i < found.size; i++) strip->keys[next[found.words[i]]++] = found.keys[i];
    return strip;
}

/* The sets on the right are numbered by size. Each set on the left then gets a run of indexes:
 * one for each set on the right that is small enough to go with it. */
bool strips_init(Strips *strips, int n, const uint32_t open[STRIP_ROWS]) {
    uint32_t lefts = 1u << n / 2, rights = 1u << (n - n / 2), up_to[STRIP_ROWS + 1] = {1};
    strips->n = n;
    memcpy(strips->open, open, sizeof strips->open);
    strips->left_index = calloc(lefts + rights, sizeof(uint32_t));
    if (!strips->left_index) return false;
    strips->right_index = strips->left_index + lefts;

    for (int size = 1; size <= STRIP_ROWS; size++) {
        up_to[size] = up_to[size - 1];
        uint32_t set = (uint32_t)low_bits(size);
        for (; set && set < rights; set = next_subset(set, rights - 1))
            strips->right_index[set] = up_to[size]++;
    }
    for (uint32_t set = 0; set < lefts; set++) {
        strips->left_index[set] = (uint32_t)strips->count;
        if (bit_count(set) <= STRIP_ROWS) strips->count += up_to[STRIP_ROWS - bit_count(set)];
    }
    strips->by_index = calloc(strips->count, sizeof(Strip *));
    return strips->by_index != NULL;
}

void strips_free(Strips *strips) {
    for (size_t i = 0; strips->by_index && i < strips->count; i++) free(strips->by_index[i]);
    free(strips->by_index);
    free(strips->left_index);
}
