/* Which lanes of a block share no diagonal with an odd-row placement.
 *
 * For each two or three odd rows, a table has the lanes that queens there leave safe. Their
 * columns lie side by side in a placement's places, and so make the number of the entry. Its
 * partners are the lanes that every table gives.
 *
 *     safe = table[0][queens 0, 1, 2] & table[1][queens 3, 4] & table[2][queens 5, 6]
 */

enum {
    NO_LANES = 15, /* an entry of the first table, for a column that is not there */
    /* The 5 keeps the tables' busiest entries in different sets of the cache. */
    TABLE_SIZE = 16 * 16 * MAX_LINES + 5,
};

typedef Vector Table[TABLE_SIZE];

/* One colour's two lists, as they meet. */
typedef struct {
    const Piece *piece;
    const Quarter *quarter; /* of the odd rows */
    bool dense;
    Matrix matrix; /* The dense kernel writes it. The sparse one reads its worths there. */
    uint64_t crossings[64]; /* of each diagonal with the odd rows, as places; 15 where it misses */
    uint64_t total;
} Meeting;

/* The odd rows' placements that reach a leaf. Each has a FIELD of 16 bits for each table, which
 * says where to look. It counts in steps of 8 bytes, which spares a multiplication. */
typedef struct {
    uint32_t *fields[MAX_LOOK_UPS / 2];
    const uint32_t *high; /* with their marks */
    size_t count;
    int look_ups;
    Set open[MAX_QUEENS]; /* the columns of each row that no queen above the leaf attacks */
} Stream;

/* Call something with the number of look-ups as a constant, so that its loop is unrolled. */
#define FOR_LOOK_UPS(look_ups, CALL) \
    switch (look_ups) {              \
    case 1: CALL(1); break;          \
    case 2: CALL(2); break;          \
    case 3: CALL(3); break;          \
    default: CALL(4);                \
    }

/* The bits of the places that the queens from `first` on have, as a field. */
INLINE Vector field_of(Vector low, Vector high, int first, int queens) {
    int shift = 4 * first;
    Vector bits;
    if (shift < 32) bits = low >> shift | high << 1 << (31 - shift);
    else bits = high >> (shift - 32);
    return (bits & (uint32_t)low_bits(4 * queens)) * (BYTES / 8);
}

/* `fields` must have as much room as the list. */
APART Stream stream_of(const Quarter *quarter, Key taken, List list, List fields) {
    Stream stream = {{fields.low, fields.high}, list.high, list.count, .look_ups = 1};
    double open = 0;
    for (int queen = 0; queen < quarter->queens; queen++) {
        stream.open[queen] = open_columns(quarter, queen, taken);
        open += (double)bit_count(stream.open[queen]) / quarter->queens;
    }
    stream.look_ups = look_ups_for(quarter->queens, open, (double)list.count);
    for (int table = 0, first = 0; table < stream.look_ups; table += 2) {
        int rows = rows_in_table(quarter->queens, stream.look_ups, table);
        int next_rows = rows_in_table(quarter->queens, stream.look_ups, table + 1);
        for (size_t i = 0; i < list.count; i += WORDS) {
            Vector low = load(list.low + i), high = load(list.high + i);
            Vector next = field_of(low, high, first + rows, next_rows);
            store(stream.fields[table / 2] + i, field_of(low, high, first, rows) | next << 16);
        }
        first += rows + next_rows;
    }
    return stream;
}

INLINE Vector entry_at(const Table table, uint32_t field) {
    return *(const Vector *)((const uint64_t *)table + field);
}

typedef struct { Vector first, second; } Two;

/* For placements i and i + 1. Reading their fields in one go leaves more time for the tables. */
INLINE Two safe_lanes(const Table *tables, uint32_t *const fields[], size_t i, int look_ups) {
    Two safe = {~(Vector){0}, ~(Vector){0}};
    for (int table = 0; table < look_ups; table++) {
        uint64_t both;
        memcpy(&both, fields[table / 2] + i, sizeof both);
        both >>= 16 * (table % 2);
        safe.first &= entry_at(tables[table], (uint16_t)both);
        safe.second &= entry_at(tables[table], (uint16_t)(both >> 32));
    }
    return safe;
}

INLINE Vector attacked_by(const Block *block, Key square) {
    return block->plane[lowest_index(square)] | block->plane[32 + lowest_index(square >> 32)];
}

/* The lanes that a table's first queen leaves safe, in each of her open columns. */
typedef struct { int count, column[MAX_LINES]; Vector safe[MAX_LINES]; } FirstRow;

/* The entries for those columns, where the table's other queens attack `unsafe`. */
INLINE void fill_entries(Vector *entries, const FirstRow *first, Vector unsafe) {
#pragma GCC unroll 15
    for (int i = 0; i < MAX_LINES; i++) {
        if (i == first->count) break;
        entries[first->column[i]] = first->safe[i] & ~unsafe;
    }
}

/* Only open columns are ever looked up. */
APART void fill_table(Vector *table, const Key squares[][MAX_LINES], const Set *open, int rows,
                      const Block *block) {
    FirstRow first;
    first.count = 0;
    for (unsigned xs = rows ? open[0] : 0; xs; xs &= xs - 1) {
        int x = first.column[first.count] = lowest_index(xs);
        first.safe[first.count++] = block->plane[IN_USE] & ~attacked_by(block, squares[0][x]);
    }
    if (rows == 0) table[0] = block->plane[IN_USE];
    if (rows == 1) fill_entries(table, &first, (Vector){0});
    for (unsigned ys = rows > 1 ? open[1] : 0; ys; ys &= ys - 1) {
        int y = lowest_index(ys);
        Vector unsafe = attacked_by(block, squares[1][y]);
        if (rows == 2) fill_entries(table + 16 * y, &first, unsafe);
        for (unsigned zs = rows > 2 ? open[2] & ~(1u << y) : 0; zs; zs &= zs - 1) {
            int z = lowest_index(zs);
            if (squares[1][y] & squares[2][z]) continue;
            Vector *entries = table + 16 * y + 256 * z;
            fill_entries(entries, &first, unsafe | attacked_by(block, squares[2][z]));
        }
    }
}

INLINE void fill_tables(const Meeting *meeting, const Stream *stream, const Block *block) {
    Table *tables = meeting->piece->tables;
    for (int table = 0, first = 0; table < stream->look_ups; table++) {
        int rows = rows_in_table(meeting->quarter->queens, stream->look_ups, table);
        const Key(*squares)[MAX_LINES] = meeting->quarter->square + first;
        fill_table(tables[table], squares, stream->open + first, rows, block);
        first += rows;
    }
    tables[0][NO_LANES] = (Vector){0};
}

/* Placements from `at` on, as many as a vector has, get fields that give no lanes. */
INLINE void add_fillers(uint32_t *const fields[], size_t at) {
    store(fields[0] + at, broadcast(NO_LANES * (BYTES / 8)));
    store(fields[1] + at, (Vector){0});
}
