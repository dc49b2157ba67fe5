#include "quarter.h"

Quarter quarter_of(const Board *board, int colour, int rows, Set white) {
    const Family *columns = &board->family[columns_for(colour, rows)];
    Set left = lines_of(board, rows, colour, white);
    Quarter quarter = {.queens = bit_count(left), .width = columns->count};
    for (int queen = quarter.queens - 1; left; left &= left - 1, queen--) {
        int row = quarter.row[queen] = board->family[rows].line[lowest_index(left)];
        for (int x = 0; x < columns->count; x++) {
            int column = columns->line[x];
            Key key = 1ull << (row + column) / 2 | 1ull << (32 + (row - column + board->n) / 2);
            quarter.square[queen][x] = board->open[row] >> column & 1 ? key : 0;
        }
    }
    return quarter;
}

static uint64_t ways(const Quarter *quarter, int queen, Set cell, Key taken, const Set *next_cell) {
    if (queen == quarter->queens)
        return next_cell ? ways(quarter + 1, 0, *next_cell, taken, NULL) : 1;
    uint64_t total = 0;
    for (unsigned left = cell; left; left &= left - 1) {
        Key square = quarter->square[queen][lowest_index(left)];
        Set rest = cell ^ (Set)lowest_bit(left);
        if (square && !(square & taken))
            total += ways(quarter, queen + 1, rest, taken | square, next_cell);
    }
    return total;
}

uint64_t count_slowly(const Quarter quarters[2], const Set cells[2]) {
    return ways(quarters, 0, cells[0], 0, &cells[1]);
}
