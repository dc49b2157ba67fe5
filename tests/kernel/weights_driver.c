/* Adds up the weights of every state in every unit of a board, a band at a time.
 *
 *     driver N
 *         print the sum
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "units.c"

/* How many of the family's sets have that share or more. */
static uint64_t sets_reaching(const Unit *unit, int even_rows, int family, int share) {
    uint64_t sets = 0;
    for (int rank = 0; rank < unit->ranking[family].count; rank++)
        sets += share_of(unit, even_rows, family, rank) >= share;
    return sets;
}

/* The lesser of two shares is how many of the numbers 1 to 4 they both reach. */
static uint64_t weight_of_rank(const Unit *unit, int even_rows, int first, int end) {
    uint64_t rows = 0, columns = 0;
    for (int rank = first; rank < end; rank++)
        rows += (uint64_t)share_of(unit, even_rows, ODD_ROWS, rank);
    for (int share = 1; share <= 4; share++)
        columns += sets_reaching(unit, even_rows, EVEN_COLUMNS, share) *
                   sets_reaching(unit, even_rows, ODD_COLUMNS, share);
    return rows * columns;
}

int main(int argc, char **argv) {
    static Unit unit;
    uint64_t sum = 0;
    if (argc < 2) return 2;
    Board board = board_of(atoi(argv[1]), NULL);
    int stretch = shape_of(&board).stretch;
    for (uint32_t place = 0, total = unit_total(&board, &unit); place < total; place++) {
        seek(&board, place, &unit);
        int first = unit.first;
        int sets = sets_allowed(&unit, unit.member[unit.members - 1], ODD_ROWS);
        place += (uint32_t)((sets - 1) / stretch); /* the band's last unit */
        seek(&board, place, &unit);
        for (int member = 0; member < unit.members; member++)
            sum += weight_of_rank(&unit, unit.member[member], first, unit.end);
    }
    printf("%" PRIu64 "\n", sum);
    return 0;
}
