/* What the instruction sets with cells of four bytes share. Each defines one more primitive: */

/* The low halves of two vectors' keys, in order, and their high halves. */
KERNEL void halve_keys(Vector first, Vector second, CellVector *low, CellVector *high);

KERNEL void store_slices(List list, size_t i, int slices, const Vector keys[CELLS / LANES]) {
    CellVector low, high;
    halve_keys(keys[0], keys[1], &low, &high);
    store(slice(list, 0) + i, (Vector)low);
    if (slices > 1) store(slice(list, 1) + i, (Vector)high);
}

/* Every fourth bit is counted in a nibble, which is safe for 14 vectors. The nibbles are then
 * spread over bytes: each byte of sums[b] counts bit b of that byte. */
KERNEL void add_round(uint16_t counts[CELL_BITS], const Cell *cells, const size_t offsets[ROUND]) {
    Vector sums[8] = {{0}};
    for (int first = 0; first < ROUND; first += 14) {
        Vector nibbles[4] = {{0}};
        for (int i = first; i < ROUND && i < first + 14; i++)
            for (int bit = 0; bit < 4; bit++)
                nibbles[bit] += load(cells + offsets[i]) >> bit & 0x1111111111111111;
        for (int bit = 0; bit < 8; bit++)
            sums[bit] += nibbles[bit % 4] >> (bit & 4) & 0x0f0f0f0f0f0f0f0f;
    }
    uint32_t four_counts[8];
    for (int bit = 0; bit < 8; bit++) {
        uint64_t bytes = sum_lanes(sums[bit]);
        four_counts[bit] = (uint32_t)(bytes + (bytes >> 32));
    }
    for (int i = 0; i < CELL_BITS; i++) counts[i] += ((const uint8_t *)four_counts)[i];
}

#include "leaf_tables.h"
