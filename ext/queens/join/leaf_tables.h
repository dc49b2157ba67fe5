/* Stage 3: count the pairs with no diagonal in common, between a block of keys and a list.
 *
 * A block has one key for each bit of a vector. A FIELD is one byte of a key. For each value
 * of each field, a table holds the block's keys that do not clash with it. A query's partners
 * are then four look-ups:
 *
 *     query        field 3   field 2   field 1   field 0
 *                     |         |         |         |
 *     partners  =  10110.. & 11100.. & 10111.. & 11110..  =  10100..
 */

/* An isa_*.c that uses this leaf defines two more primitives: the number of ones in each lane, */
KERNEL Vector count_bits(Vector vector);
/* and, in each bit position, whether two or more of three vectors hold a one. */
KERNEL Vector majority(Vector a, Vector b, Vector c);

enum { BLOCK = 64 * LANES, FIELD_BITS = 8 };

/* Keys of a single slice. */
typedef struct { const Cell *at; size_t size; } Cells;

/* A split costs by the keys, and saves by the pairs. It stops paying at a few blocks by a few. */
KERNEL bool suits_leaf(const Pairs *pairs) {
    size_t keys = pairs->keys.size, queries = pairs->queries.size;
    return pairs->slices == 1 && (uint64_t)keys * queries < (200 + BLOCK / 2) * (keys + queries);
}

/* Turn 32 rows of keys into 32 planes: plane b says which keys hold diagonal b. Each cell
 * is a square of bits, flipped by swapping its off-diagonal quarters, then theirs, and so on.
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

/* A few rounds of swaps involve just a few rows, which fit in registers. */
KERNEL ALWAYS_INLINE void transpose_some(Vector *rows, int count, int stride) {
    Vector held[8];
    for (int i = 0; i < count; i++) held[i] = rows[i * stride];
#pragma GCC unroll 3
    for (int gap = 1; gap < count; gap *= 2)
#pragma GCC unroll 8
        for (int i = 0; i < count; i++)
            if (!(i & gap)) swap_quarters(&held[i], &held[i + gap], gap * stride);
    for (int i = 0; i < count; i++) rows[i * stride] = held[i];
}

/* Fill the planes, and return the places in them that have a key. */
KERNEL Vector transpose(Cells block, Vector planes[32]) {
    int row = 0;
    for (size_t i = 0; i < block.size; i += CELLS) planes[row++] = load(block.at + i);
    while (row < 32) planes[row++] = (Vector){0};
    for (int i = 0; i < 4; i++) transpose_some(planes + 8 * i, 8, 1);
    for (int i = 0; i < 8; i++) transpose_some(planes + i, 4, 8);

    Key whole_rows = low_bits((int)(block.size / CELLS));
    Vector in_last_row = ~past_end(block.size % CELLS * sizeof(Cell));
    CellVector last_row = (CellVector)in_last_row & (Cell)(whole_rows + 1);
    return (Vector)(last_row | (Cell)whole_rows);
}

KERNEL Vector *entry(char *table, size_t field) { return (Vector *)table + field; }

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

typedef struct { char *tables; Cell live_offsets[FIELDS]; } Lookup;

/* The same as entry(table, field & live), in two instructions: a rotation turns the field into
 * an offset in bytes, and a mask drops the rest. */
KERNEL Vector look_up(const Lookup *lookup, int field, Cell query) {
    int turn = (lowest_index(sizeof(Vector)) - field * FIELD_BITS) & 31;
    size_t offset = (query << turn | query >> (-turn & 31)) & lookup->live_offsets[field];
    return *(Vector *)(lookup->tables + field * TABLE_BYTES + offset);
}

KERNEL Vector partners(const Lookup *lookup, Cell query) {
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
KERNEL Vector add_2(Digits *sum, const Lookup *lookup, const Cell *at) {
    return add_to(&sum->ones, partners(lookup, at[0]), partners(lookup, at[1]));
}

KERNEL ALWAYS_INLINE Vector add_4(Digits *sum, const Lookup *lookup, const Cell *at) {
    Vector first = add_2(sum, lookup, at);
    return add_to(&sum->twos, first, add_2(sum, lookup, at + 2));
}

KERNEL ALWAYS_INLINE Vector add_8(Digits *sum, const Lookup *lookup, const Cell *at) {
    Vector first = add_4(sum, lookup, at);
    return add_to(&sum->fours, first, add_4(sum, lookup, at + 4));
}

KERNEL Vector add_16(Digits *sum, const Lookup *lookup, const Cell *at) {
    Vector first = add_8(sum, lookup, at);
    return add_to(&sum->eights, first, add_8(sum, lookup, at + 8));
}

KERNEL Vector weigh(Vector keys, Vector doubled) {
    return count_bits(keys) + count_bits(keys & doubled);
}

/* Counting bits is dear, so the partners are added up in binary first, and only the carry into
 * the sixteens is counted as it goes. The `doubled` keys of the block count twice. */
KERNEL uint64_t count_partners(const Lookup *lookup, Cells queries, Vector doubled) {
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

/* The keys must fit in a block. A pair counts twice, unless either half is a tie. */
KERNEL uint64_t count_block(Join *join, Pairs pairs) {
#ifdef HALF_WIDTH_BLOCK /* a look-up costs the same however empty the block is */
    if (pairs.keys.size <= BLOCK / 2) return HALF_WIDTH_BLOCK(join, pairs);
#endif
    Cells keys = {slice(pairs.keys, 0), pairs.keys.size};
    Vector planes[32], whole = transpose(keys, planes);
    Lookup lookup = {.tables = join->tables};
    for (int field = 0; field < FIELDS; field++) {
        uint8_t live_here = (uint8_t)(pairs.live >> field * FIELD_BITS);
        char *table = join->tables + field * TABLE_BYTES;
        fill_table(table, planes + field * FIELD_BITS, whole, live_here);
        lookup.live_offsets[field] = live_here * sizeof(Vector);
    }
    Cells untied = {slice(pairs.queries, 0), count_untied(pairs.queries)};
    Cells tied = {untied.at + untied.size, pairs.queries.size - untied.size};
    return count_partners(&lookup, untied, ~planes[TIED_BIT]) +
           count_partners(&lookup, tied, (Vector){0});
}

/* In look-ups. A block's tables cost about as much as 256 of them. */
KERNEL size_t cost_in_blocks(Pairs pairs) {
    return (pairs.keys.size + BLOCK - 1) / BLOCK * (256 + pairs.queries.size);
}

KERNEL uint64_t count_leaf(Join *join, Pairs pairs) {
    if (cost_in_blocks(swapped(pairs)) < cost_in_blocks(pairs)) pairs = swapped(pairs);
    uint64_t total = 0;
    for (size_t left = pairs.keys.size; left; left -= pairs.keys.size) {
        pairs.keys.size = left < BLOCK ? left : BLOCK;
        total += count_block(join, pairs);
        pairs.keys.at += pairs.keys.size * sizeof(Cell);
    }
    return total;
}
