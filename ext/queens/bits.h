/* Small sets, held as the bits of an integer. */
#ifndef BITS_H
#define BITS_H

#include <stdint.h>

/* Spelt out, since the builtin is a library call on a plain x86-64 build. */
static inline int bit_count(uint64_t set) {
    set -= set >> 1 & 0x5555555555555555;
    set = (set & 0x3333333333333333) + (set >> 2 & 0x3333333333333333);
    return (int)(((set + (set >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

static inline int lowest_index(uint64_t set) { return __builtin_ctzll(set); }
static inline uint64_t lowest_bit(uint64_t set) { return set & -set; }
static inline uint64_t low_bits(int count) { return ((uint64_t)1 << count) - 1; }

/* Add the lowest members of `set` to `subset` until it has `size` of them. */
static inline uint32_t fill_subset(uint32_t subset, uint32_t set, int size) {
    for (int missing = size - bit_count(subset); missing > 0; missing--, set &= set - 1)
        subset |= (uint32_t)lowest_bit(set);
    return subset;
}

/* The next larger subset of the same size, or 0 after the last. Adding the lowest member
 * carries through the lowest run of members, and through the gaps of the set:
 *
 *     set      1 1 0 1 1 0 1 1
 *     subset   0 0 0 1 1 0 1 0
 *     carried  0 1 0 0 0 0 0 0
 *     filled   0 1 0 0 0 0 1 1
 */
static inline uint32_t next_subset(uint32_t subset, uint32_t set) {
    uint32_t carried = ((subset | ~set) + (uint32_t)lowest_bit(subset)) & set;
    return carried ? fill_subset(carried, set, bit_count(subset)) : 0;
}

#endif
