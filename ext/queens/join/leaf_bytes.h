/* Stage 3, for AVX-512's instructions on bytes: count the pairs with no live diagonal in common,
 * 8 keys against 64 queries at a time.
 *
 * The live diagonals move into four or five GROUPS of 7, one in each slice. For each group, a
 * table of 128 bytes says which of the 8 keys miss each possible query. A table fits in two
 * registers, and one instruction looks up 64 queries in it.
 *
 *                 query 0    query 1   ...   query 63
 *     group 0    10110111   11100101         01111011      a bit for each key
 *     group 1    11100110   11011111         11010011
 *     group 2    10111111   10110100         11111101
 *     group 3    11110110   01111110         01011111
 *     and        10100110   00000100         01010001      the partners
 */
#include "moves.h"

enum { GROUP_BITS = 7, MAX_GROUPS = LEAF_SLICES, MAX_VECTORS = 64 };

/* A split costs by the keys, and saves by the pairs. It stops paying at about 600 by 600. */
KERNEL bool suits_leaf(const Pairs *pairs) {
    size_t keys = pairs->keys.size, queries = pairs->queries.size;
    return bit_count(pairs->live) <= MAX_GROUPS * GROUP_BITS &&
           (uint64_t)keys * queries < 300 * (keys + queries);
}

/* What the tables of 64 keys are made from. A group's 7 bits are taken in parts of 3, 3 and 1.
 * For each part a key has a byte, with a bit for each value that the key misses:
 *
 *     a key's part    101
 *     value           111 110 101 100 011 010 001 000
 *     missed            0   0   0   0   0   1   0   1
 */
typedef struct { _Alignas(64) uint64_t of[MAX_GROUPS][3][8]; } Misses;

KERNEL void find_misses(Misses *misses, List keys, size_t first, Key live, int group) {
    __m512i missed_by = (__m512i)broadcast(0x0103050f113355ff); /* only 3 bits of an index count */
    Vector bits = load(slice(keys, group) + first) & in_every_cell(cell_of(live, group));
    for (int part = 0; part < 3; part++) {
        __m512i missed = _mm512_permutexvar_epi8((__m512i)(bits >> 3 * part), missed_by);
        store(misses->of[group][part], (Vector)missed & ~past_end(keys.size - first));
    }
}

/* GFNI multiplies each byte by a square of bits. If the square is 8 keys' misses, and the byte
 * has one bit set, the product is that bit of every key: those that miss that value. */
KERNEL __m512i keys_missing(Vector values, uint64_t misses) {
    __m512i square = (__m512i)broadcast(misses);
#ifndef EMULATE_AVX512
    __asm__("" : "+v"(square)); /* from memory, clang 14 would encode its address wrongly */
#endif
    return _mm512_gf2p8affine_epi64_epi8((__m512i)values, square, 0);
}

typedef struct { __m512i low, high; } Table;

/* In a table, the first part changes from byte to byte, the second from lane to lane, and the
 * third from the low register to the high. */
KERNEL Table table_for(const Misses *misses, int group, size_t eight) {
    Vector first = broadcast(0x8040201008040201), third = in_every_cell(2);
    Vector second = (Vector){1, 2, 4, 8, 16, 32, 64, 128} * 0x0101010101010101;
    __m512i low = keys_missing(first, misses->of[group][0][eight]) &
                  keys_missing(second, misses->of[group][1][eight]);
    return (Table){low, low & keys_missing(third, misses->of[group][2][eight])};
}

/* Up to MAX_VECTORS of queries, with a byte for each that says how many times its pairs count. */
typedef struct { List list; const __m512i *weights; } Queries;

/* Add to `sum` the partners that 64 queries have among the 8 keys. */
KERNEL ALWAYS_INLINE __m512i add_partners(__m512i sum, const Table *tables, int groups,
                                          Queries queries, size_t vector) {
    __m512i partners = _mm512_set1_epi8(-1);
    for (int g = 0; g < groups; g++) {
        __m512i group = (__m512i)load(slice(queries.list, g) + vector * CELLS);
        partners &= _mm512_permutex2var_epi8(tables[g].low, group, tables[g].high);
    }
    return _mm512_dpbusd_epi32(sum, _mm512_popcnt_epi8(partners), queries.weights[vector]);
}

KERNEL ALWAYS_INLINE uint64_t count_in_groups(List keys, Queries queries, Key live, int groups) {
    size_t vectors = (queries.list.size + CELLS - 1) / CELLS;
    Vector total = {0};
    for (size_t first = 0; first < keys.size; first += CELLS) {
        Misses misses;
        for (int g = 0; g < groups; g++) find_misses(&misses, keys, first, live, g);
        __m512i even = _mm512_setzero_si512(), odd = even; /* two sums, so neither is waited for */
        for (size_t eight = 0; eight < 8 && first + 8 * eight < keys.size; eight++) {
            Table tables[MAX_GROUPS];
            for (int g = 0; g < groups; g++) tables[g] = table_for(&misses, g, eight);
            for (size_t i = 0; i + 2 <= vectors; i += 2) {
                even = add_partners(even, tables, groups, queries, i);
                odd = add_partners(odd, tables, groups, queries, i + 1);
            }
            if (vectors % 2) even = add_partners(even, tables, groups, queries, vectors - 1);
        }
        Vector sums = (Vector)_mm512_add_epi32(even, odd);
        total += (sums & 0xffffffff) + (sums >> 32);
    }
    return sum_lanes(total);
}

/* With a constant number of groups, the tables stay in registers. */
KERNEL uint64_t count_weighted(List keys, Queries queries, Key live) {
    if (live >> 32) return count_in_groups(keys, queries, live, 5);
    return count_in_groups(keys, queries, live, 4);
}

KERNEL List part_of(List list, size_t first, size_t most) {
    size_t left = list.size - first;
    return (List){list.at + first, list.stride, left < most ? left : most};
}

/* A pair counts twice, unless either half is a tie. */
KERNEL uint64_t count_leaf(Join *join, Pairs pairs) {
    (void)join;
    if (pairs.keys.size > pairs.queries.size) pairs = swapped(pairs);
    move_live(&pairs, bit_count(pairs.live) > 4 * GROUP_BITS ? 0x7f7f7f7f7f : 0x7f7f7f7f);
    List untied = part_of(pairs.keys, 0, count_untied(pairs.keys));
    List tied = part_of(pairs.keys, untied.size, pairs.keys.size);

    uint64_t total = 0;
    for (size_t first = 0; first < pairs.queries.size; first += MAX_VECTORS * CELLS) {
        List some = part_of(pairs.queries, first, MAX_VECTORS * CELLS);
        __m512i once[MAX_VECTORS], twice_if_untied[MAX_VECTORS];
        for (size_t i = 0; i * CELLS < some.size; i++) {
            Vector marks = load(slice(some, TIED_BIT / CELL_BITS) + i * CELLS);
            CellSet ties = _mm512_movepi8_mask((__m512i)marks);
            once[i] = (__m512i)(in_every_cell(1) & ~past_end(some.size - i * CELLS));
            twice_if_untied[i] = _mm512_mask_add_epi8(once[i], ~ties, once[i], once[i]);
        }
        total += count_weighted(untied, (Queries){some, twice_if_untied}, pairs.live) +
                 count_weighted(tied, (Queries){some, once}, pairs.live);
    }
    return total;
}
