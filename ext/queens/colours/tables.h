/* Which lanes of a block share no diagonal with an odd-row placement.
 *
 * For each two or three odd rows, a table has the lanes that queens there leave safe. A placement
 * looks its queens up, and its partners are the lanes that every table gives.
 *
 *     safe = table[0][queens 0, 3] & table[1][queens 1, 4] & table[2][queens 2, 5]
 */

enum {
    MAX_LOOK_UPS = MAX_QUEENS / 3,
    /* The 2 keeps the tables' busiest entries in different sets of the cache. */
    TABLE_SIZE = MAX_LINES * MAX_LINES * MAX_LINES + 2,
};

typedef Vector Table[TABLE_SIZE];

/* For each odd row, the columns that no queen above a node attacks. */
typedef struct { Set row[16]; } Open;

/* One colour's two lists, as they meet. */
typedef struct {
    const Piece *piece;
    Quarter quarter; /* of the odd rows */
    bool dense;
    Matrix matrix; /* The dense kernel writes it. The sparse one reads the other colour's there. */
    int look_ups;
    Open attacked[64]; /* along each diagonal */
    uint64_t total;
} Meeting;

/* The odd rows' placements that reach a node: those at some indexes of a longer list. */
typedef struct { const uint64_t *places; const uint32_t *index; size_t count; } Survivors;

/* Call something with the number of look-ups as a constant, so that its loop is unrolled. */
#define FOR_LOOK_UPS(look_ups, CALL) \
    switch (look_ups) {              \
    case 1: CALL(1); break;          \
    case 2: CALL(2); break;          \
    case 3: CALL(3); break;          \
    default: CALL(4);                \
    }

/* A table of three rows saves look-ups, but takes longer to fill. That pays sooner in the dense
 * kernel, whose lists are longer. */
INLINE int look_ups_for(int queens, bool dense) {
    return queens <= 2 ? 1 : queens <= 4 + dense ? 2 : queens <= 9 ? 3 : 4;
}

/* The queens take turns to join a table. Each table has a field in a placement's places, which
 * says where to look: columns x, y and z give the entry x + width × (y + width × z). Three fields
 * have 16 bits each, and count in steps of 8 bytes, which spares a multiplication. Four have 12. */
KERNEL void set_steps(Quarter *quarter, int look_ups) {
    for (int queen = 0; queen < quarter->queens; queen++)
        if (queen >= look_ups)
            quarter->step[queen] = quarter->step[queen - look_ups] * (uint64_t)quarter->width;
        else
            quarter->step[queen] = look_ups == 4 ? 1ull << 12 * queen : BYTES / 8ull << 16 * queen;
}

INLINE Vector entry_at(const Table table, uint16_t field) {
    return *(const Vector *)((const uint64_t *)table + field);
}

INLINE Vector safe_lanes(const Table *tables, uint64_t places, int look_ups) {
    Vector safe = ~(Vector){0};
    for (int t = 0; t < look_ups; t++)
        if (look_ups == 4) safe &= tables[t][places >> 12 * t & 4095];
        else safe &= entry_at(tables[t], (uint16_t)(places >> 16 * t));
    return safe;
}

/* For a blocked square it gives every lane, by way of the plane IN_USE. */
INLINE Vector attacked_by(const Block *block, Key square) {
    square |= 1ull << 63 | 1u << IN_USE;
    return block->plane[lowest_index(square)] | block->plane[32 + lowest_index(square >> 32)];
}

/* The entries for each column of a table's first queen, where its others attack `unsafe`. */
INLINE void fill_entries(Vector *entries, const Vector *safe, int width, Vector unsafe) {
#pragma GCC unroll 15
    for (int x = 0; x < MAX_LINES; x++) {
        if (x == width) break;
        entries[x] = safe[x] & ~unsafe;
    }
}

/* Only open columns are ever looked up. But a table's first queen gets them all, since a loop
 * whose length never changes is quicker. */
APART void fill_table(const Meeting *meeting, int first, const Open *open, const Block *block) {
    const Quarter *quarter = &meeting->quarter;
    int width = quarter->width, second = first + meeting->look_ups;
    int third = second + meeting->look_ups;
    Vector *table = ((Table *)meeting->piece->tables)[first], safe[MAX_LINES];
    table[0] = block->plane[IN_USE];
    if (!quarter->queens) return;
    Vector *alone = second < quarter->queens ? safe : table;
    for (int x = 0; x < width; x++)
        alone[x] = block->plane[IN_USE] & ~attacked_by(block, quarter->square[first][x]);
    for (unsigned ys = open->row[second]; ys; ys &= ys - 1) {
        int y = lowest_index(ys);
        Key square = quarter->square[second][y];
        Vector unsafe = attacked_by(block, square);
        if (third >= quarter->queens) fill_entries(table + width * y, safe, width, unsafe);
        for (unsigned zs = open->row[third] & ~(1u << y); zs; zs &= zs - 1) {
            int z = lowest_index(zs);
            Key other = quarter->square[third][z];
            Vector *entries = table + width * (y + width * z);
            if (square & other) continue;
            fill_entries(entries, safe, width, unsafe | attacked_by(block, other));
        }
    }
}

INLINE void fill_tables(const Meeting *meeting, const Open *open, const Block *block) {
    for (int table = 0; table < meeting->look_ups; table++) fill_table(meeting, table, open, block);
}
