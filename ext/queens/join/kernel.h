/* One unit: list the tops, list the bottoms, and count the pairs that do not clash. */
#include "list.h"
#include "split.h"

KERNEL uint64_t count_unit(Join *join, const Unit *unit) {
    list_half(join, &join->tops, unit, false);
    list_half(join, &join->bottoms, unit, true);
    Keys tops = keys_in(&join->tops), bottoms = keys_in(&join->bottoms);
    return (uint64_t)unit->weight * count_pairs(join, tops, bottoms, TIED_TOP | TIED_BOTTOM, 0);
}
