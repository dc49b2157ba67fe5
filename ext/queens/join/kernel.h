/* One unit: list the tops, list the bottoms, and count the pairs that do not clash. */
#include "pieces.h"

/* Neither half may touch the diagonals of a centre queen. */
KERNEL Piece whole_half(const Join *join, const Unit *unit) {
    if (!unit->centre_queen) return (Piece){0};
    Vector queen = broadcast(queen_key(0, join->n / 2));
    return (Piece){.fixed = finished((Wanted){.n = join->n, .side = TOP}, queen, 0)[0]};
}

KERNEL uint64_t count_unit(Join *join, const Unit *unit) {
    Piece pieces[2] = {whole_half(join, unit), whole_half(join, unit)};
    uint64_t total;
    bool fitted = count_at_once(join, unit, pieces, &total);
    return (uint64_t)unit->weight * (fitted ? total : count_in_pieces(join, unit, pieces, false));
}

KERNEL void measure_unit(Join *join, const Unit *unit, int stride, uint64_t sizes[2]) {
    Piece pieces[2] = {whole_half(join, unit), whole_half(join, unit)};
    Room room = join->room;
    Pairs sample = list_pairs(join, unit, pieces, stride, &room);
    allocated(join, !join->cramped);
    sizes[TOP] = sample.keys.size * (uint64_t)stride;
    sizes[BOTTOM] = sample.queries.size * (uint64_t)stride;
}

const Kernel KERNEL_NAME = {count_unit, measure_unit};
