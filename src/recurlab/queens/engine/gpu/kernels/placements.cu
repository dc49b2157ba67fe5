/* A colour has two quarters of the board. A PLACEMENT puts a queen in each of some rows of a
 * quarter, with no clash. The set of columns that it uses is its CELL.
 *
 * A struct that the host fills in has only fields of 64 bits. shapes.py has the same ones.
 */

/* The low half of a key has a bit for each diagonal of one direction, and the high half for those
 * of the other. */
typedef u64 Key;

/* `places` has each queen's column in four bits. Above those is a MARK, which numbers the set of
 * rows and the cell: set * cells + cell. */
struct alignas(16) Placement { Key key; u64 places; };

enum : u32 { MARK_SHIFT = 48, ROW_BITS = 5 };

struct Quarter {
    const u64 *row_sets; /* each has its rows in five bits each, the central ones first */
    u64 queens;
    u64 width;  /* its columns are numbered from the left */
    u64 parity; /* of its columns on the whole board */
    u64 cells;
};

DEVICE u32 mark_in(u64 places) { return places >> MARK_SHIFT; }
DEVICE u32 column_in(u64 places, u32 queen) { return places >> 4 * queen & 15; }

/* The stream keeps only a placement's places, and its queens go in pairs, a byte for each. An odd
 * one out is the first, and has a byte to itself:
 *
 *     mark   ...   6 5   4 3   2 1   - 0
 */
DEVICE u32 stream_shift(const Quarter &quarter, u32 queen) {
    return 4 * (queen ? queen + (u32)quarter.queens % 2 : 0);
}

DEVICE u64 for_stream(const Quarter &quarter, u64 places) {
    u64 others = places & ((1ull << MARK_SHIFT) - 16);
    return places - others + (others << (stream_shift(quarter, 1) - 4));
}

/* The numbers of the two diagonals through a row's first square. Each next square adds 1. */
struct Diagonals { u32 sum, difference; };

DEVICE Diagonals diagonals_of(const Quarter &quarter, u64 rows, u32 queen) {
    u32 row = rows >> ROW_BITS * queen & low_bits(ROW_BITS), column = quarter.parity;
    return {(column + row) / 2, (30 + column - row) / 2};
}

DEVICE Key key_of(Diagonals row, u32 column) {
    return (Key)(1u << (row.difference + column)) << 32 | 1u << (row.sum + column);
}

DEVICE u32 attacked_columns(Diagonals row, Key taken) {
    return (u32)taken >> row.sum | (u32)(taken >> 32) >> row.difference;
}

/* The key of a placement's first few queens. */
DEVICE Key key_of_head(const Quarter &quarter, u64 rows, u64 places, u32 queens) {
    Key key = 0;
    for (u32 queen = 0; queen < queens; queen++)
        key |= key_of(diagonals_of(quarter, rows, queen), column_in(places, queen));
    return key;
}
