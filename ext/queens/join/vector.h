/* A vector is LANES keys side by side, or CELLS cells. The compiler supplies & | ^ ~ + << >>.
 *
 * An isa_*.c defines LANES, Cell and KERNEL (how a function is declared, so that it may use that
 * instruction set), includes this, and defines the primitives declared at the end.
 */
#include <string.h>

#include "workspace.h"

typedef Key Vector __attribute__((vector_size(LANES * sizeof(Key))));
typedef Cell CellVector __attribute__((vector_size(sizeof(Vector))));

enum { CELL_BITS = 8 * sizeof(Cell), CELLS = sizeof(Vector) / sizeof(Cell) };

enum {
    ROUND = CELL_BITS == 8 ? 12 : 112 / CELLS, /* the vectors in one round of a tally */
    LEAF_SLICES = CELL_BITS == 8 ? 5 : 1,      /* what a leaf may spread its diagonals over */
};

/* Some of a vector's cells, a bit for each. */
typedef uint64_t CellSet;

KERNEL Vector load(const void *at) {
    Vector vector;
    memcpy(&vector, at, sizeof vector);
    return vector;
}

KERNEL void store(void *at, Vector vector) { memcpy(at, &vector, sizeof vector); }

KERNEL Vector broadcast(Key key) { return (Vector){0} + key; }

KERNEL Vector in_every_cell(Cell cell) { return (Vector)((CellVector){0} + cell); }

KERNEL Cell *slice(List list, int number) {
    return (Cell *)(list.at + (size_t)number * list.stride);
}

/* A slice takes whole vectors, and a spare one. */
KERNEL size_t slice_bytes(size_t keys) {
    return (keys * sizeof(Cell) / WIDEST_VECTOR + 2) * WIDEST_VECTOR;
}

KERNEL size_t list_bytes(size_t keys, int slices) {
    return slice_bytes(keys) * (size_t)(slices > LEAF_SLICES ? slices : LEAF_SLICES);
}

/* The cells of a vector that lie in a list with `left` keys to go. */
KERNEL CellSet before_end(size_t left) {
    return left < CELLS ? low_bits((int)left) : ~(CellSet)0 >> (64 - CELLS);
}

/* All ones in the bytes that lie past the end of a list with `left` bytes to go. */
KERNEL Vector past_end(size_t left) {
    static const Key edge[2 * SPARE_KEYS] = {
        0, 0, 0, 0, 0, 0, 0, 0, ~0ull, ~0ull, ~0ull, ~0ull, ~0ull, ~0ull, ~0ull, ~0ull,
    };
    size_t before = left < sizeof(Vector) ? left : sizeof(Vector);
    return load((const char *)edge + WIDEST_VECTOR - before);
}

KERNEL uint64_t sum_lanes(Vector vector) {
    uint64_t sum = 0;
    for (int lane = 0; lane < LANES; lane++) sum += vector[lane];
    return sum;
}

KERNEL size_t count_untied(List list) {
    const Cell *marks = slice(list, TIED_BIT / CELL_BITS);
    while (list.size && marks[list.size - 1] >> TIED_BIT % CELL_BITS) list.size--;
    return list.size;
}

/* Four cells' size comes from a table of 16 nibbles: not every CPU has an instruction for it. */
KERNEL size_t size_of(CellSet set) {
    return CELLS == 4 ? 0x4332322132212110 >> 4 * set & 15 : (size_t)__builtin_popcountll(set);
}

/* Write the keys whose lane of `clashes` is zero, with no gaps, and return the new end.
 * It may write anything to the rest of a whole vector's room.
 *
 *     keys      a b c d
 *     clashes   0 5 0 0
 *     out       a c d ?      returns out + 3
 */
KERNEL Key *append_clear(Key *out, Vector keys, Vector clashes);

/* The cells that are zero. */
KERNEL CellSet clear_cells(Vector cells);

/* Write the chosen cells with no gaps, and anything to the rest of a whole vector's room. */
KERNEL void store_chosen(Cell *out, Vector cells, CellSet chosen);

/* Cut the next CELLS keys into cells, and write those at place `i` of each slice. */
KERNEL void store_slices(List list, size_t i, int slices, const Vector keys[CELLS / LANES]);

/* Count how often each bit is set, in the vectors that start at `cells` plus each offset. The
 * counts go by a bit's place in its byte first, and then by the byte's place in the cell. */
KERNEL void add_round(uint16_t counts[CELL_BITS], const Cell *cells, const size_t offsets[ROUND]);
