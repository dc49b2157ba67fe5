#include "strips.h"

#include <string.h>

enum { MOST_PLACEMENTS = 5 * 4 * 3 * 2, WORD_COUNT = 1 << STRIP_ROWS };

typedef struct {
    int n, size;
    Key keys[MOST_PLACEMENTS];
    int words[MOST_PLACEMENTS];
} Placements;

/* Give each of `columns` a row of its own, from the row farthest from the cut to the nearest. */
static void place(Placements *found, uint32_t columns, int row, Key key, int word) {
    if (!columns) {
        found->keys[found->size] = key;
        found->words[found->size++] = word;
    }
    int depth = bit_count(columns) - 1;
    for (uint32_t rest = columns; rest; rest &= rest - 1) {
        int column = lowest_index(rest), on_right = column >= found->n / 2;
        Key queen = queen_key(depth, column);
        if (!(queen & key))
            place(found, columns ^ 1u << column, row + 1, key | queen, word | on_right << row);
    }
}

Strip *strip_new(int n, uint32_t columns) {
    Placements found;
    found.n = n;
    found.size = 0;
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

/* Sets are indexed by size, then in increasing order. The i-th lowest member c of a set adds
 * C(c, i + 1), which ranks it among its size, and C(n, i), the number of sets of size i. */
bool strips_init(Strips *strips, int n) {
    uint32_t choose[JOIN_MAX_N + 1][STRIP_ROWS + 1] = {{1}};
    for (int from = 1; from <= n; from++)
        for (int size = 0; size <= STRIP_ROWS; size++)
            choose[from][size] = choose[from - 1][size] + (size ? choose[from - 1][size - 1] : 0);

    strips->n = n;
    strips->count = 1;
    for (int i = 0; i < STRIP_ROWS; i++) {
        for (int column = 0; column < n; column++)
            strips->step[i][column] = choose[column][i + 1] + choose[n][i];
        strips->count += choose[n][i + 1];
    }
    strips->by_index = calloc(strips->count, sizeof(Strip *));
    return strips->by_index != NULL;
}

void strips_free(Strips *strips) {
    if (!strips->by_index) return;
    for (size_t i = 0; i < strips->count; i++) free(strips->by_index[i]);
    free(strips->by_index);
}
