/* Count the safe pairs of each cell of the lanes with each cell of the odd rows.
 *
 * The lanes of a nibble are all of one cell, so counting ones by the nibble keeps the cells apart.
 * Counting ones is slow. So the safe lanes of four placements are first added up bit by bit, and
 * only the carries, which are worth four each, are counted at once.
 *
 * In many blocks each whole byte is of one cell. Those are counted BY BYTES, which halves the sums.
 */

enum { GROUP = 4 };

/* A stream's fields, with each cell filled up to whole groups. */
typedef struct { uint32_t *fields[MAX_LOOK_UPS / 2], *start; int first_cell, cells; } Groups;

/* `start` is NULL if there is no room. */
APART Groups group_by_cell(const Stream *stream, Room room) {
    Groups groups = {.first_cell = mark_in(stream->high[0]) / TILE * TILE};
    int last_cell = mark_in(stream->high[stream->count - 1]);
    groups.cells = (last_cell / TILE + 1) * TILE - groups.first_cell;
    List padded = list_in(&room, stream->count + GROUP * (size_t)groups.cells, LOW | HIGH);
    List ends = list_in(&room, (size_t)groups.cells, LOW);
    if (!padded.capacity || !ends.capacity) return groups;
    if (!(groups.start = take(&room, (size_t)(groups.cells + 1) * sizeof *groups.start)))
        return groups;
    groups.fields[0] = padded.low;
    groups.fields[1] = padded.high;

    uint32_t *last = ends.low;
    for (size_t i = 0; i + 1 < stream->count; i += WORDS) {
        Vector changes = (load(stream->high + i) ^ load(stream->high + i + 1)) >> (MARK_SHIFT - 32);
        WordSet is_last = other_words(changes) & first_words(stream->count - 1 - i);
        last = add_members(last, is_last, broadcast((uint32_t)i + 1));
    }
    *last++ = (uint32_t)stream->count;

    uint32_t from = 0, to = 0;
    int cell = 0;
    for (const uint32_t *end = ends.low; end < last; from = *end++) {
        while (cell <= mark_in(stream->high[from]) - groups.first_cell) groups.start[cell++] = to;
        for (uint32_t i = 0; from + i < *end; i += WORDS)
            for (int half = 0; half < 2; half++)
                store(groups.fields[half] + to + i, load(stream->fields[half] + from + i));
        to += *end - from;
        add_fillers(groups.fields, to);
        to = (uint32_t)rounded_up(to, GROUP);
    }
    while (cell <= groups.cells) groups.start[cell++] = to;
    return groups;
}

INLINE Vector add_next_two(Vector *sum, const Table *tables, uint32_t *const fields[], size_t at,
                           int look_ups) {
    Two safe = safe_lanes(tables, fields, at, look_ups);
    return add_two(sum, safe.first, safe.second);
}

INLINE Nibbles add_nibbles(Nibbles a, Nibbles b) {
    return (Nibbles){add_bytes(a.low, b.low), add_bytes(a.high, b.high)};
}

/* By bytes, the low nibble stands for both. */
INLINE Nibbles count_ones(Vector bits, bool by_bytes) {
    return by_bytes ? (Nibbles){.low = count_by_bytes(bits)} : count_by_nibbles(bits);
}

INLINE Nibbles count_cell(const Table *tables, uint32_t *const fields[], size_t at, size_t end,
                          int look_ups, bool by_bytes) {
    if (at == end) return (Nibbles){0};
    /* The first group has nothing to add to, which spares some steps. */
    Two safe = safe_lanes(tables, fields, at, look_ups);
    Vector ones = safe.first ^ safe.second;
    Vector one = safe.first & safe.second;
    Vector other = add_next_two(&ones, tables, fields, at + 2, look_ups);
    Vector twos = one ^ other;
    Nibbles sum = count_ones(one & other, by_bytes);
    while ((at += GROUP) < end) {
        one = add_next_two(&ones, tables, fields, at, look_ups);
        other = add_next_two(&ones, tables, fields, at + 2, look_ups);
        sum = add_nibbles(sum, count_ones(add_two(&twos, one, other), by_bytes));
    }
    sum = add_nibbles(add_nibbles(sum, sum), count_ones(twos, by_bytes));
    return add_nibbles(add_nibbles(sum, sum), count_ones(ones, by_bytes));
}

/* The counts of one block with TILE cells: for each cell, the low nibbles' and the high ones'. */
typedef struct { Bytes of[2][TILE]; } Sums;

/* Where a block's counts go. */
typedef struct {
    uint32_t rows[LANES / NIBBLE]; /* where each nibble's row begins in the matrix */
    int nibbles;                   /* that are in use */
    bool by_bytes;
    bool is_far; /* from the cache */
} Target;

/* Count each full sum again, a placement at a time, and add it straight to the matrix. */
APART void empty_full_sums(const Meeting *meeting, const Target *target, const Groups *groups,
                           int first, int look_ups, Sums *sums) {
    uint32_t all_lanes = target->by_bytes ? 0xff : 0xf;
    for (int cell = first; cell < first + TILE; cell++)
        for (int nibble = 0; nibble < LANES / NIBBLE; nibble += 1 + target->by_bytes) {
            uint8_t *full = (uint8_t *)&sums->of[nibble % 2][cell - first] + nibble / 2;
            if (*full < FULL_BYTE) continue;
            uint32_t lanes = all_lanes << nibble % 8 * NIBBLE;
            uint16_t *count = meeting->matrix.at + target->rows[nibble] + groups->first_cell + cell;
            uint64_t sum = *count;
            for (uint32_t at = groups->start[cell]; at < groups->start[cell + 1]; at += 2) {
                Two safe = safe_lanes(meeting->piece->tables, groups->fields, at, look_ups);
                sum += (uint64_t)bit_count(safe.first[nibble / 8] & lanes);
                sum += (uint64_t)bit_count(safe.second[nibble / 8] & lanes);
            }
            *count = (uint16_t)(sum < FULL_COUNT ? sum : FULL_COUNT);
            *full = 0;
        }
}

/* Flipped, the sums for one nibble lie as they do in the matrix. Two bytes are flipped as one
 * count, so each vector then has the sums of two nibbles. */
APART void add_sums(uint16_t *counts, const Target *target, const Sums *sums) {
    for (int half = 0; half < 2 - target->by_bytes; half++)
#pragma GCC unroll 4
        for (int first = 0; first < TILE; first += FLIPPED) {
            if (4 * first >= target->nibbles) break;
            Counts flipped[FLIPPED];
            flip_columns((const uint16_t *)sums->of[half], TILE, first, flipped);
#pragma GCC unroll 16
            for (int i = 0; i < FLIPPED; i++) {
                const uint32_t *row = target->rows + 4 * (first + i) + half;
                Counts *low = (Counts *)(counts + row[0]), *high = (Counts *)(counts + row[2]);
                *low = add_counts(*low, flipped[i] & 255);
                *high = add_counts(*high, flipped[i] >> 8);
            }
        }
}

/* While each cell of a tile is counted, ask for a few of the rows that add_sums will need. */
INLINE void fetch_rows(const uint16_t *counts, const Target *target, int cell, bool by_bytes) {
    for (int i = 0; i < 4; i += 1 + by_bytes)
        __builtin_prefetch(counts + target->rows[4 * cell + i]);
}

INLINE void count_block(const Meeting *meeting, const Target *target, const Groups *groups,
                        int look_ups, bool by_bytes) {
    const Table *tables = meeting->piece->tables;
    uint32_t *fields[] = {groups->fields[0], groups->fields[1]};
    for (int first = 0; first < groups->cells; first += TILE) {
        const uint32_t *start = groups->start + first;
        uint16_t *counts = meeting->matrix.at + groups->first_cell + first;
        Sums sums;
        Bytes most = {0};
        for (int i = 0; i < TILE; i++) {
            Nibbles sum = count_cell(tables, fields, start[i], start[i + 1], look_ups, by_bytes);
            if (target->is_far) fetch_rows(counts, target, i, by_bytes);
            sums.of[0][i] = sum.low;
            most |= sum.low;
            if (by_bytes) continue;
            sums.of[1][i] = sum.high;
            most |= sum.high;
        }
        if (other_words((Vector)(most >= FULL_BYTE)))
            empty_full_sums(meeting, target, groups, first, look_ups, &sums);
        add_sums(counts, target, &sums);
    }
}

/* False if there is no room. */
APART bool dense_leaf(Meeting *meeting, const Node *leaf, const Stream *stream, Room room) {
    Groups groups = group_by_cell(stream, room);
    if (!groups.start) return false;
    for (size_t lane = 0; lane < leaf->lanes && going(meeting->piece->colours); lane += LANES) {
        const Block *block = &leaf->block[lane / LANES];
        size_t end = leaf->lanes < lane + LANES ? leaf->lanes : lane + LANES;
        Target target;
        target.nibbles = (int)(end - lane) / NIBBLE;
        target.by_bytes = end <= leaf->in_bytes;
        target.is_far = bytes_of(meeting->matrix, meeting->piece->members) > NEAR_BYTES;
        for (int i = 0; i < LANES / NIBBLE; i++)
            target.rows[i] = (uint32_t)block->row[NIBBLE * i] * (uint32_t)meeting->matrix.stride;
        fill_tables(meeting, stream, block);
        fetch_block(leaf, lane + LANES);
#define BY_BYTES(look_ups) count_block(meeting, &target, &groups, look_ups, true)
#define BY_NIBBLES(look_ups) count_block(meeting, &target, &groups, look_ups, false)
        if (target.by_bytes) FOR_LOOK_UPS(stream->look_ups, BY_BYTES)
        else FOR_LOOK_UPS(stream->look_ups, BY_NIBBLES)
    }
    return true;
}
