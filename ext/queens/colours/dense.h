/* Count the safe pairs of each cell of the lanes with each cell of the odd rows.
 *
 * The lanes of a byte are all of one cell, so counting ones by the byte keeps the cells apart.
 * Counting ones is slow. So the safe lanes of four placements are first added up bit by bit, and
 * only the carries, which are worth four each, are counted at once.
 */

enum { GROUP = 4, NO_LANES = TABLE_SIZE - 1 }; /* an entry of the first table that no queens have */

/* The odd rows' list, with each cell filled up to whole groups. */
typedef struct { uint64_t *places; uint32_t *start; int first_cell, cells; } Groups;

INLINE size_t bytes_for_groups(size_t count, size_t cells) {
    return 8 * count + (4 + 8 * GROUP) * (cells + 2 * TILE) + WIDEST_VECTOR;
}

APART Groups group_by_cell(Survivors left, int look_ups, Room room) {
    Groups groups = {.first_cell = cell_in(left.places[left.index[0]]) / TILE * TILE};
    int last_cell = cell_in(left.places[left.index[left.count - 1]]);
    groups.cells = (last_cell / TILE + 1) * TILE - groups.first_cell;
    groups.start = take(&room, (size_t)(groups.cells + 1) * sizeof *groups.start);
    groups.places = (uint64_t *)room.at;
    uint64_t filler = NO_LANES * (look_ups == 4 ? 1 : BYTES / 8);
    uint32_t end = groups.start[0] = 0, i = 0;
    for (int cell = 0; cell < groups.cells; cell++) {
        while (i < left.count && cell_in(left.places[left.index[i]]) == groups.first_cell + cell)
            groups.places[end++] = left.places[left.index[i++]];
        for (uint32_t k = 0; k < GROUP - 1; k++) groups.places[end + k] = filler;
        groups.start[cell + 1] = end = (uint32_t)rounded_up(end, GROUP);
    }
    return groups;
}

/* Here the CPU has more loads to spare than shifts, so each field is loaded by itself. */
INLINE Vector safe_at(const Table *tables, const uint64_t *places, int look_ups) {
    typedef uint16_t Field __attribute__((may_alias));
    if (look_ups == 4) return safe_lanes(tables, *places, 4);
    Vector safe = ~(Vector){0};
    for (int t = 0; t < look_ups; t++) safe &= entry_at(tables[t], ((const Field *)places)[t]);
    return safe;
}

INLINE Vector add_next_two(Vector *sum, const Table *tables, const uint64_t *at, int look_ups) {
    return add_two(sum, safe_at(tables, at, look_ups), safe_at(tables, at + 1, look_ups));
}

INLINE Bytes count_cell(const Table *tables, const uint64_t *at, const uint64_t *end,
                        int look_ups) {
    if (at == end) return (Bytes){0};
    /* The first group has nothing to add to, which spares some steps. */
    Vector a = safe_at(tables, at, look_ups), b = safe_at(tables, at + 1, look_ups);
    Vector ones = a ^ b, one = a & b, other = add_next_two(&ones, tables, at + 2, look_ups);
    Vector twos = one ^ other;
    Bytes sum = count_bits(one & other);
    while ((at += GROUP) < end) {
        one = add_next_two(&ones, tables, at, look_ups);
        other = add_next_two(&ones, tables, at + 2, look_ups);
        sum = add_bytes(sum, count_bits(add_two(&twos, one, other)));
    }
    sum = add_bytes(add_bytes(sum, sum), count_bits(twos));
    return add_bytes(add_bytes(sum, sum), count_bits(ones));
}

/* Count each full byte again, a placement at a time, and add it straight to the matrix. */
APART void empty_full_bytes(const Meeting *meeting, const Block *block, const Groups *groups,
                            int cell, Bytes *sums) {
    if (!other_words((Vector)(*sums >= FULL_BYTE))) return;
    for (int byte = 0; byte < BYTES; byte++) {
        if ((*sums)[byte] < FULL_BYTE) continue;
        uint16_t *count = meeting->matrix.at + block->row[8 * byte] + groups->first_cell + cell;
        uint64_t sum = *count;
        for (uint32_t at = groups->start[cell]; at < groups->start[cell + 1]; at++) {
            Vector safe = safe_lanes(meeting->piece->tables, groups->places[at], meeting->look_ups);
            sum += count_bits(safe)[byte];
        }
        *count = (uint16_t)(sum < FULL_COUNT ? sum : FULL_COUNT);
        (*sums)[byte] = 0;
    }
}

/* Each 16 bytes of 16 vectors are a square. Zipping them four times flips it about its diagonal. */
INLINE void flip_bytes(Bytes rows[TILE]) {
    Bytes next[TILE];
#pragma GCC unroll 2
    for (int round = 0; round < 2; round++) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            Bytes a = zip_low(rows[i], rows[i + 8]), b = zip_high(rows[i], rows[i + 8]);
            Bytes c = zip_low(rows[i + 4], rows[i + 12]), d = zip_high(rows[i + 4], rows[i + 12]);
            next[4 * i] = zip_low(a, c), next[4 * i + 1] = zip_high(a, c);
            next[4 * i + 2] = zip_low(b, d), next[4 * i + 3] = zip_high(b, d);
        }
#pragma GCC unroll 16
        for (int i = 0; i < TILE; i++) rows[i] = next[i];
    }
}

/* Sixteen cells at a time. Flipped, their sums for one byte lie as they do in the matrix. */
INLINE void count_block(const Meeting *meeting, const Block *block, int bytes,
                        const Groups *groups, int look_ups) {
    const Table *tables = meeting->piece->tables;
    const uint64_t *places = groups->places;
    for (int first = 0; first < groups->cells; first += TILE) {
        const uint32_t *start = groups->start + first;
        Bytes sums[TILE], full = {0};
        for (int i = 0; i < TILE; i++) {
            Bytes sum = count_cell(tables, places + start[i], places + start[i + 1], look_ups);
            full |= (Bytes)(sum >= FULL_BYTE);
            sums[i] = sum;
        }
        if (other_words((Vector)full))
            for (int i = 0; i < TILE; i++)
                empty_full_bytes(meeting, block, groups, first + i, &sums[i]);
        flip_bytes(sums);
        uint16_t *counts = meeting->matrix.at + groups->first_cell + first;
#pragma GCC unroll 64
        for (int byte = 0; byte < BYTES; byte++) {
            const uint8_t *cells = (uint8_t *)&sums[byte % TILE] + byte / TILE * TILE;
            if (byte < bytes) add_to_counts(counts + block->row[8 * byte], cells);
        }
    }
}

APART void dense_leaf(Meeting *meeting, const Node *leaf, const Open *open, Survivors left,
                      Room room) {
    Groups groups = group_by_cell(left, meeting->look_ups, room);
    ((Table *)meeting->piece->tables)[0][NO_LANES] = (Vector){0};
    for (size_t lane = 0; lane < leaf->lanes && going(meeting->piece->colours); lane += LANES) {
        const Block *block = &leaf->block[lane / LANES];
        int bytes = leaf->lanes - lane < LANES ? (int)(leaf->lanes - lane + 7) / 8 : BYTES;
        fill_tables(meeting, open, block);
#define COUNT(look_ups) count_block(meeting, block, bytes, &groups, look_ups)
        FOR_LOOK_UPS(meeting->look_ups, COUNT)
    }
}
