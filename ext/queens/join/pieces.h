/* A unit whose lists outgrow the room is split before it is listed, just as split.h would split
 * it afterwards. Each PIECE of a half is listed when its turn comes, so no whole list is held.
 *
 *     tops                bottoms
 *     all                 all                      too large: split the tops on diagonal 12
 *       with 12             without 12             too large: split the bottoms on 40
 *         with 12, not 40     with 40, not 12      fits: list, and count
 *         with 12             neither              fits
 *       without 12          all                    ...
 *
 * The room holds the two lists at its end. Its start is for listing, and then for splitting.
 */
#include "list.h"
#include "split.h"

enum {
    SAMPLE_STRIDE = 61, /* a sample has one sharing of so many */
    LIST_PERCENT = 45,  /* of the room. Splitting needs the rest. */
};

KERNEL const Layers *layers_of(const Board *board, const Unit *unit, Side side) {
    if (side == BOTTOM) return &board->bottom;
    return unit->centre_queen ? &board->top_over_centre : &board->top;
}

KERNEL void keep_piece(Join *join, Buffer *keys, Wanted wanted) {
    if (wanted.piece.fixed)
        keys->size = select_keys(join, keys, keys_in(keys), wanted, 0, wanted.piece.held).size;
}

/* List a piece of a half, with the ties last. Keep `live` only the diagonals that it holds. */
KERNEL List list_half(Join *join, const Half *half, const Layers *layers, Wanted wanted,
                      Room *room, Key *live) {
    Buffer keys = {(Key *)room->at, .capacity = bytes_in(*room) / 2 / sizeof(Key), .lent = true};
    Orders orders = {1, {{half->below, &keys}}};
    for (int i = 0; i < half->tie_count; i++)
        orders.at[orders.count++] = (Order){{half->ties[i], half->ties[i]}, &join->tied};
    join->tied.size = 0;
    list(join, layers->at, half->columns, &orders, &wanted);
    keep_piece(join, &keys, wanted);
    keep_piece(join, &join->tied, wanted);
    size_t untied = keys.size;
    append_keys(join, &keys, keys_in(&join->tied));

    int slices = slices_for(2 * (join->n - 1));
    size_t bytes = list_bytes(keys.size, slices);
    if (bytes + keys.capacity * sizeof(Key) > bytes_in(*room)) join->cramped = true;
    if (!going(join)) return (List){0};
    List out = {room->end -= bytes, slice_bytes(keys.size), keys.size};
    *live &= slice_keys(keys_in(&keys), untied, wanted, out, slices);
    return out;
}

KERNEL Pairs list_pairs(Join *join, const Unit *unit, const Piece pieces[2], int stride,
                        Room *room) {
    List lists[2] = {{0}};
    Key live = ~(Key)0;
    for (Side side = TOP; side <= BOTTOM && going(join); side++) {
        const Layers *layers = layers_of(&join->board, unit, side);
        Wanted wanted = {join->n, side, layers->gap, pieces[side], stride};
        const Half *half = side == TOP ? &unit->top : &unit->bottom;
        lists[side] = list_half(join, half, layers, wanted, room, &live);
        if (!lists[side].size && stride == 1) break;
    }
    return (Pairs){lists[TOP], lists[BOTTOM], live, slices_for(2 * (join->n - 1))};
}

/* False if the room ran out. */
KERNEL bool count_at_once(Join *join, const Unit *unit, const Piece pieces[2], uint64_t *total) {
    Room room = join->room;
    Pairs pairs = list_pairs(join, unit, pieces, 1, &room);
    join->cramped |= bytes_in(room) < bytes_in(join->room) / 100 * (100 - LIST_PERCENT - 5);
    *total = count_pairs(join, pairs, room);
    bool fitted = !join->cramped;
    join->cramped = false;
    return fitted;
}

/* What a sample says of two pieces: whether they will fit, and if not, how to split them. */
typedef struct { bool fits; Side longer; Key diagonal; } Advice;

KERNEL Advice sample_pieces(Join *join, const Unit *unit, const Piece pieces[2]) {
    Room room = join->room;
    Pairs sample = list_pairs(join, unit, pieces, SAMPLE_STRIDE, &room);
    size_t allowed = bytes_in(join->room) / 100 * LIST_PERCENT / SAMPLE_STRIDE;
    Advice advice = {.fits = !join->cramped && bytes_in(join->room) - bytes_in(room) < allowed};
    join->cramped = false;
    advice.longer = sample.keys.size < sample.queries.size ? BOTTOM : TOP;
    if (advice.longer == BOTTOM) sample = swapped(sample);

    Tally in_keys = {0}, in_queries = {0};
    if (sample.keys.size) tally(&in_keys, sample.keys, sample.slices);
    if (sample.queries.size) tally(&in_queries, sample.queries, sample.slices);
    Key live = low_bits(2 * join->n - 1) & ~(TIED | pieces[TOP].fixed | pieces[BOTTOM].fixed);
    advice.diagonal = busiest_diagonal(&in_keys, &in_queries, live);
    return advice;
}

KERNEL uint64_t count_in_pieces(Join *join, const Unit *unit, const Piece pieces[2], bool may_fit) {
    Advice advice = sample_pieces(join, unit, pieces);
    uint64_t total = 0;
    if (!going(join) || (may_fit && advice.fits && count_at_once(join, unit, pieces, &total)))
        return total;
    if (!allocated(join, advice.diagonal)) return 0; /* nothing is left to split on */

    Piece without[2] = {pieces[TOP], pieces[BOTTOM]};
    without[advice.longer].fixed |= advice.diagonal;
    Piece with[2] = {without[TOP], without[BOTTOM]};
    with[advice.longer].held |= advice.diagonal;
    with[!advice.longer].fixed |= advice.diagonal;
    return count_in_pieces(join, unit, with, true) + count_in_pieces(join, unit, without, true);
}
