/* Every split takes a diagonal out of play, which leaves a hole in each key. Live diagonals move
 * into the holes, so that keys need fewer slices, and each later split has less to copy.
 *
 *     slice 1   . . e . d c . .        slice 0   . b . . . a . .
 *     shifted   . . . . e . d c        slice 0   . b . . e a d c
 *
 * The shift takes the lowest mover, c, to the lowest hole. Here d and e meet holes as well.
 */
#pragma once

/* The diagonals of slice `from` that land in these `holes` of slice `to`, after a shift. */
typedef struct { int from, to, left, right; Cell holes; } Move;

KERNEL void move_in(List list, Move move) {
    const Cell *from = slice(list, move.from);
    Cell *to = slice(list, move.to);
    Vector holes = in_every_cell(move.holes);
    for (size_t i = 0; i < list.size; i += CELLS) {
        Vector shifted = load(from + i) << move.left >> move.right;
        store(to + i, (load(to + i) & ~holes) | (shifted & holes));
    }
}

KERNEL Cell cell_of(Key key, int number) { return (Cell)(key >> number * CELL_BITS); }

/* Move every live diagonal into one of the `places`. There must be enough of those. */
KERNEL void move_live(Pairs *pairs, Key places) {
    for (Key movers; (movers = pairs->live & ~places);) {
        Key holes = places & ~pairs->live;
        int mover = lowest_index(movers), hole = lowest_index(holes);
        int up = hole % CELL_BITS - mover % CELL_BITS;
        Move move = {mover / CELL_BITS, hole / CELL_BITS, up > 0 ? up : 0, up < 0 ? -up : 0, 0};
        Key shifted = (Key)cell_of(movers, move.from) << move.left >> move.right;
        move.holes = (Cell)shifted & cell_of(holes, move.to);
        move_in(pairs->keys, move);
        move_in(pairs->queries, move);
        pairs->live ^= (Key)move.holes << move.right >> move.left << move.from * CELL_BITS;
        pairs->live ^= (Key)move.holes << move.to * CELL_BITS;
    }
}

/* Keys never get shorter than the 32 bits that end in the mark of a tie. */
KERNEL int slices_for(int diagonals) {
    return (diagonals > TIED_BIT ? diagonals : TIED_BIT) / CELL_BITS + 1;
}

KERNEL void drop_spare_slices(Pairs *pairs) {
    int needed = slices_for(bit_count(pairs->live));
    if (needed >= pairs->slices) return;
    move_live(pairs, low_bits(needed * CELL_BITS) & ~TIED);
    pairs->slices = needed;
}
