/* Stage 2: split the keys on a diagonal. The pairs in which both hold it are never looked at.
 *
 *                     queries
 *                  with    without
 *               +--------+---------+
 *        with   | clash  | recurse |      in neither part that is left
 *   keys        +--------+---------+      can the diagonal cause a clash
 *       without |   split again    |
 *               +------------------+
 */
#include "moves.h"
#include "tally.h"

/* Where a list keeps one diagonal. */
typedef struct { const Cell *cells; Vector bit; } Test;

KERNEL Test test_for(List list, Key diagonal) {
    int index = lowest_index(diagonal);
    Cell bit = cell_of(diagonal, index / CELL_BITS);
    return (Test){slice(list, index / CELL_BITS), in_every_cell(bit)};
}

KERNEL CellSet lacking(Test test, size_t i) { return clear_cells(load(test.cells + i) & test.bit); }

/* Copy the keys that lack the diagonal. */
KERNEL ALWAYS_INLINE void copy_without(List keys, Key diagonal, List *copy, int slices) {
    Test test = test_for(keys, diagonal);
    List out = *copy;
    for (size_t i = 0; i < keys.size; i += CELLS) {
        CellSet without = lacking(test, i);
        if (__builtin_expect(keys.size - i < CELLS, 0)) without &= before_end(keys.size - i);
        for (int s = 0; s < slices; s++)
            store_chosen(slice(out, s) + out.size, load(slice(keys, s) + i), without);
        out.size += size_of(without);
    }
    copy->size = out.size;
}

/* Take out the keys that hold the diagonal, and close up the rest where they lie. */
KERNEL ALWAYS_INLINE void take_with(List *list, Key diagonal, List *taken, int slices) {
    List keys = *list, out = *taken;
    Test test = test_for(keys, diagonal);
    for (size_t i = 0; i < keys.size; i += CELLS) {
        CellSet without = lacking(test, i), with = without ^ before_end(CELLS);
        if (__builtin_expect(keys.size - i < CELLS, 0)) with &= before_end(keys.size - i);
        for (int s = 0; s < slices; s++) {
            Vector cells = load(slice(keys, s) + i);
            store_chosen(slice(out, s) + out.size, cells, with);
            store_chosen(slice(keys, s) + i - out.size, cells, without);
        }
        out.size += size_of(with);
    }
    taken->size = out.size;
    list->size -= out.size;
}

KERNEL ALWAYS_INLINE void split_slices(Pairs *pairs, Key diagonal, Pairs *part, int slices) {
    take_with(&pairs->keys, diagonal, &part->keys, slices);
    copy_without(pairs->queries, diagonal, &part->queries, slices);
}

/* Most splits are of the shortest keys, so these get loops of their own. */
KERNEL void split_off(Pairs *pairs, Key diagonal, Pairs *part) {
    enum { FEWEST = 32 / CELL_BITS };
    if (pairs->slices == FEWEST) split_slices(pairs, diagonal, part, FEWEST);
    else if (pairs->slices == FEWEST + 1) split_slices(pairs, diagonal, part, FEWEST + 1);
    else split_slices(pairs, diagonal, part, pairs->slices);
}

/* An empty list with room for so many keys, unless the room has run out. */
KERNEL List new_list(Join *join, Room *room, size_t most, int slices) {
    List list = {room->at, slice_bytes(most), 0};
    if (list_bytes(most, slices) > bytes_in(*room)) join->cramped = true;
    else room->at += list_bytes(most, slices);
    return list;
}

/* How many keys lack the diagonal. */
KERNEL size_t count_without(List keys, Key diagonal) {
    Test test = test_for(keys, diagonal);
    size_t count = 0;
    for (size_t i = 0; i < keys.size; i += CELLS)
        count += size_of(lacking(test, i) & before_end(keys.size - i));
    return count;
}

/* Room for the part that a split takes off. Only long lists are worth measuring first. */
KERNEL Pairs new_part(Join *join, Room *room, const Pairs *pairs, Key diagonal) {
    size_t keys = pairs->keys.size, queries = pairs->queries.size;
    if ((keys + queries) * 16 * sizeof(Key) > bytes_in(*room)) {
        keys -= count_without(pairs->keys, diagonal);
        queries = count_without(pairs->queries, diagonal);
    }
    Pairs part = *pairs;
    part.keys = new_list(join, room, keys, pairs->slices);
    part.queries = new_list(join, room, queries, pairs->slices);
    return part;
}

/* Count the pairs that do not clash: twice each, unless either half is a tie. The longer list
 * is the one to split. */
KERNEL uint64_t count_pairs(Join *join, Pairs pairs, Room room) {
    uint64_t total = 0;
    Tally in_keys, in_queries;
    int tallied_slices = 0; /* as they were when the queries were last tallied */
    while (pairs.keys.size && pairs.queries.size && going(join)) {
        drop_spare_slices(&pairs);
        if (suits_leaf(&pairs)) return total + count_leaf(join, pairs);
        if (pairs.keys.size < pairs.queries.size) {
            pairs = swapped(pairs);
            tallied_slices = 0;
        }
        if (tallied_slices != pairs.slices) tally(&in_queries, pairs.queries, pairs.slices);
        tallied_slices = pairs.slices;
        tally(&in_keys, pairs.keys, pairs.slices);
        Key diagonal = busiest_diagonal(&in_keys, &in_queries, pairs.live);
        pairs.live ^= diagonal;

        Room rest = room;
        Pairs part = new_part(join, &rest, &pairs, diagonal);
        if (join->cramped) break;
        split_off(&pairs, diagonal, &part);
        total += count_pairs(join, part, rest);
    }
    return total;
}
