/* Stage 2: split the keys on a diagonal. The pairs in which both hold it are never looked at.
 *
 *                     queries
 *                  with    without
 *               +--------+---------+
 *        with   | clash  | recurse |
 *   keys        +--------+---------+
 *       without |   split again    |
 *               +------------------+
 */
#include "leaf.h"

enum {
    SAMPLE = 128,             /* keys looked at to choose a diagonal */
    FEW_QUERIES = 3 * BLOCK,  /* fewer than these do not pay for many blocks' tables */
};

/* How often each diagonal occurs in a sample: of[8b + k] counts bit b of byte k. Neighbours in a
 * list are much alike, so the sample is evenly spread. */
typedef struct { uint8_t of[64]; } Tally;

KERNEL Tally sample(Keys keys) {
    Vector sums[8] = {{0}}, some = {0};
    for (size_t i = 0; i < SAMPLE; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++)
            some[lane] = keys.at[(i + lane) * keys.size / SAMPLE];
        for (int bit = 0; bit < 8; bit++) sums[bit] += some >> bit & 0x0101010101010101;
    }
    Tally tally;
    for (int bit = 0; bit < 8; bit++) {
        uint64_t bytes = sum_lanes(sums[bit]);
        for (int byte = 0; byte < 8; byte++) tally.of[8 * bit + byte] = (uint8_t)(bytes >> 8 * byte);
    }
    return tally;
}

/* A diagonal on which many pairs seem to clash, or 0 if none does. The queries' share counts
 * twice, as a leaf's time goes by its queries. A score carries its index in its low bits, so
 * that the loop is a plain maximum. */
KERNEL Key busiest_diagonal(const Tally *keys, const Tally *queries) {
    int best = 0;
    for (int i = 0; i < 64; i++) {
        int score = keys->of[i] * queries->of[i] * queries->of[i] * 64 + i;
        best = score > best ? score : best;
    }
    return best < 64 ? 0 : (Key)1 << (best % 8 * 8 + best / 8 % 8);
}

KERNEL void keep_without(Keys keys, Key diagonal, Buffer *kept) {
    Key *end = kept->at;
    size_t i = 0;
#pragma GCC unroll 4
    for (; i + LANES <= keys.size; i += LANES) {
        Vector some = load(keys.at + i);
        end = append_clear(end, some, some & diagonal);
    }
    Vector last = load(keys.at + i);
    end = append_clear(end, last, (last & diagonal) | past_end(keys.size - i));
    kept->size = (size_t)(end - kept->at);
}

/* `keys` may lie in `without` already: writing never overtakes reading. */
KERNEL void partition(Keys keys, Key diagonal, Buffer *with, Buffer *without) {
    Key *with_end = with->at, *without_end = without->at;
    size_t i = 0;
    for (; i + LANES <= keys.size; i += LANES) {
        Vector some = load(keys.at + i);
        with_end = append_clear(with_end, some, ~some & diagonal);
        without_end = append_clear(without_end, some, some & diagonal);
    }
    for (; i < keys.size; i++) {
        Key key = keys.at[i];
        *with_end = *without_end = key;
        with_end += (key & diagonal) != 0;
        without_end += (key & diagonal) == 0;
    }
    with->size = (size_t)(with_end - with->at);
    without->size = (size_t)(without_end - without->at);
}

/* Count the pairs that do not clash. The `settled` bits are known to cause no clash. */
KERNEL uint64_t count_pairs(Join *join, Keys keys, Keys queries, Key settled, int depth) {
    if (!keys.size || !queries.size || !going(join)) return 0;
    /* Cutting the longer list into blocks skips more pairs, but builds more tables. */
    Keys longer = keys.size > queries.size ? keys : queries;
    Keys shorter = keys.size > queries.size ? queries : keys;
    bool cut_longer = shorter.size > FEW_QUERIES;
    keys = cut_longer ? longer : shorter;
    queries = cut_longer ? shorter : longer;

    uint64_t total = 0;
    if (keys.size > BLOCK) {
        SplitLists *lists = &join->split[depth];
        if (!reserve(join, &lists->with, keys.size) || !reserve(join, &lists->without, keys.size) ||
            !reserve(join, &lists->partners, queries.size))
            return 0;
        Tally in_queries = sample(queries);
        while (keys.size > BLOCK && going(join)) {
            Tally in_keys = sample(keys);
            Key diagonal = busiest_diagonal(&in_keys, &in_queries);
            if (!diagonal) break;
            partition(keys, diagonal, &lists->with, &lists->without);
            keep_without(queries, diagonal, &lists->partners);
            total += count_pairs(join, keys_in(&lists->with), keys_in(&lists->partners),
                                 settled | diagonal, depth + 1);
            keys = keys_in(&lists->without);
        }
    }
    for (size_t i = 0; i < keys.size && going(join); i += BLOCK) {
        Keys block = {keys.at + i, keys.size - i < BLOCK ? keys.size - i : BLOCK};
        total += count_leaf(join, block, queries, settled);
    }
    return total;
}
