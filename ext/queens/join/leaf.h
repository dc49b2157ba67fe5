/* Stage 3: count the pairs with no diagonal in common, between a block of keys and a list.
 *
 * A block has one key for each bit of a vector. For each value of each field, a table holds
 * the block's keys that do not clash with it. A query's partners are then four look-ups:
 *
 *     query        field 3   field 2   field 1   field 0
 *                     |         |         |         |
 *     partners  =  10110.. & 11100.. & 10111.. & 11110..  =  10100..
 */
#include "workspace.h"

enum { BLOCK = 64 * LANES };

/* Turn 64 rows of keys into 64 planes: plane b says which keys hold diagonal b. Each lane is a
 * square of bits, flipped by swapping its off-diagonal quarters, then theirs, and so on.
 *
 *     A B        A C
 *     C D   ->   B D
 */
KERNEL void swap_quarters(Vector *upper, Vector *lower, int size) {
    Key low_quarters = ~(Key)0 / (((Key)1 << size) + 1); /* 0x5555.., 0x3333.., 0x0f0f.. */
    Vector differ = (*upper >> size ^ *lower) & low_quarters;
    *upper ^= differ << size;
    *lower ^= differ;
}

/* Three rounds of swaps involve just eight rows, which fit in registers. */
KERNEL void transpose_eight(Vector *rows, int stride) {
    Vector held[8];
    for (int i = 0; i < 8; i++) held[i] = rows[i * stride];
#pragma GCC unroll 3
    for (int gap = 1; gap < 8; gap *= 2)
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            if (!(i & gap)) swap_quarters(&held[i], &held[i + gap], gap * stride);
    for (int i = 0; i < 8; i++) rows[i * stride] = held[i];
}

/* Fill the planes, and return every diagonal that the block holds. Bit 0 is no diagonal, so
 * it marks the places that have a key: plane 0 is the whole block. */
KERNEL Key transpose(Keys block, Vector planes[64]) {
    Vector any = {0};
    size_t row = 0;
    for (size_t i = 0; i < block.size; i += LANES) {
        planes[row] = (load(block.at + i) | 1) & ~past_end(block.size - i);
        any |= planes[row++];
    }
    while (row < 64) planes[row++] = (Vector){0};
    for (int i = 0; i < 8; i++) transpose_eight(planes + 8 * i, 1);
    for (int i = 0; i < 8; i++) transpose_eight(planes + i, 8);

    Key held = 0;
    for (int lane = 0; lane < LANES; lane++) held |= any[lane];
    return held & ~(Key)1;
}

KERNEL Vector *entry(char *table, size_t field) {
    return (Vector *)(table + field * (sizeof(Vector) >> FIELD_SHIFT));
}

/* Only the subsets of the `live` diagonals are ever looked up, so only they are filled in.
 * Each further diagonal doubles the table; the first three are done together, in registers. */
KERNEL void fill_table(char *table, const Vector *planes, Vector whole, size_t live) {
    Vector few[8] = {whole};
    size_t few_fields[8] = {0};
#pragma GCC unroll 3
    for (int known = 1; known < 8; known *= 2, live &= live - 1) {
        Vector plane = live ? planes[lowest_index(live)] : (Vector){0};
        for (int i = 0; i < known; i++) {
            few[known + i] = few[i] & ~plane;
            few_fields[known + i] = few_fields[i] | lowest_bit(live);
        }
    }
    for (int i = 0; i < 8; i++) *entry(table, few_fields[i]) = few[i];
    for (size_t field = lowest_bit(live); field; field = (field - live) & live) {
        Vector rest = *entry(table, field & (field - 1)) & ~planes[lowest_index(field)];
        char *part = (char *)entry(table, field);
        for (int i = 0; i < 8; i++) *entry(part, few_fields[i]) = few[i] & rest;
    }
}

typedef struct { char *tables[FIELDS]; size_t live_offsets[FIELDS]; } Lookup;

/* The same as entry(table, field & live), in two instructions: a rotation turns the field into
 * an offset in bytes, and a mask drops the rest. */
KERNEL Vector look_up(const Lookup *lookup, int field, Key query) {
    int turn = (field * FIELD_BITS + FIELD_SHIFT - lowest_index(sizeof(Vector))) & 63;
    size_t offset = (query >> turn | query << (64 - turn)) & lookup->live_offsets[field];
    return *(Vector *)(lookup->tables[field] + offset);
}

KERNEL Vector partners(const Lookup *lookup, Key query) {
    return look_up(lookup, 0, query) & look_up(lookup, 1, query) & look_up(lookup, 2, query) &
           look_up(lookup, 3, query);
}

/* A full adder in every bit position: add a and b to `digit`, and return the carry. */
KERNEL Vector add_to(Vector *digit, Vector a, Vector b) {
    Vector carry = majority(*digit, a, b);
    *digit = *digit ^ a ^ b;
    return carry;
}

/* For each key of the block, a count of its partners, in binary: one vector a digit. */
typedef struct { Vector ones, twos, fours, eights; } Digits;

/* Each of these adds that many queries' partners to the digits, and returns the last carry. */
KERNEL Vector add_2(Digits *sum, const Lookup *lookup, const Key *at) {
    return add_to(&sum->ones, partners(lookup, at[0]), partners(lookup, at[1]));
}

KERNEL ALWAYS_INLINE Vector add_4(Digits *sum, const Lookup *lookup, const Key *at) {
    Vector first = add_2(sum, lookup, at);
    return add_to(&sum->twos, first, add_2(sum, lookup, at + 2));
}

KERNEL ALWAYS_INLINE Vector add_8(Digits *sum, const Lookup *lookup, const Key *at) {
    Vector first = add_4(sum, lookup, at);
    return add_to(&sum->fours, first, add_4(sum, lookup, at + 4));
}

KERNEL Vector add_16(Digits *sum, const Lookup *lookup, const Key *at) {
    Vector first = add_8(sum, lookup, at);
    return add_to(&sum->eights, first, add_8(sum, lookup, at + 8));
}

KERNEL Vector weigh(Vector keys, Vector doubled) {
    return count_bits(keys) + count_bits(keys & doubled);
}

/* Counting bits is dear, so the partners are added up in binary first, and only the carry into
 * the sixteens is counted as it goes. The `doubled` keys of the block count twice. */
KERNEL uint64_t count_partners(const Lookup *lookup, Keys queries, Vector doubled) {
    Digits sum = {0};
    Vector total = {0};
    size_t i = 0;
    for (; i + 16 <= queries.size; i += 16)
        total += weigh(add_16(&sum, lookup, queries.at + i), doubled);
    total = 2 * total + weigh(sum.eights, doubled);
    total = 2 * total + weigh(sum.fours, doubled);
    total = 2 * total + weigh(sum.twos, doubled);
    total = 2 * total + weigh(sum.ones, doubled);
    for (; i < queries.size; i++) total += weigh(partners(lookup, queries.at[i]), doubled);
    return sum_lanes(total);
}

/* A pair counts twice, unless either half is a tie. The `settled` bits cause no clash. */
KERNEL uint64_t count_leaf(Join *join, Keys block, Keys queries, Key settled) {
#ifdef HALF_WIDTH_LEAF /* a look-up costs the same however empty the block is */
    if (block.size <= BLOCK / 2) return HALF_WIDTH_LEAF(join, block, queries, settled);
#endif
    Vector planes[64];
    Key live = transpose(block, planes) & ~settled;
    Lookup lookup;
    for (int field = 0; field < FIELDS; field++) {
        int first = field * FIELD_BITS;
        size_t live_here = (uint16_t)(live >> first);
        fill_table(join->tables[field], planes + first, planes[0], live_here);
        lookup.tables[field] = join->tables[field];
        lookup.live_offsets[field] = live_here * (sizeof(Vector) >> FIELD_SHIFT);
    }
    size_t untied = queries.size;
    while (untied && queries.at[untied - 1] & (TIED_TOP | TIED_BOTTOM)) untied--;
    Vector tied_keys = planes[lowest_index(TIED_TOP)] | planes[lowest_index(TIED_BOTTOM)];
    Keys tied_queries = {queries.at + untied, queries.size - untied};
    return count_partners(&lookup, (Keys){queries.at, untied}, ~tied_keys) +
           count_partners(&lookup, tied_queries, (Vector){0});
}
