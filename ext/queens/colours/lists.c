#include "lists.h"

#include <string.h>

Quarter quarter_of(const Board *board, int colour, int rows, Set white) {
    const Family *columns = &board->family[columns_for(colour, rows)];
    Quarter quarter = {.width = columns->count};
    Set left = lines_of(board, rows, colour, white);
    for (; left; left &= left - 1, quarter.queens++) {
        int row = quarter.row[quarter.queens] = board->family[rows].line[lowest_index(left)];
        quarter.step[quarter.queens] = 1ull << 4 * quarter.queens;
        for (int x = 0; x < columns->count; x++) {
            int column = columns->line[x];
            Key key = 1ull << (row + column) / 2 | 1ull << (32 + (row - column + board->n) / 2);
            quarter.square[quarter.queens][x] = board->open[row] >> column & 1 ? key : 0;
        }
    }
    return quarter;
}

/* Short loops are slow, so six queens are cut unevenly. */
static int near_queens(int queens) { return queens == 6 ? 2 : queens / 2; }

size_t longest_strip(int width, int queens) {
    size_t ways = 1;
    for (int queen = 0; queen < queens - near_queens(queens); queen++) ways *= (size_t)width--;
    return ways + 1; /* one is written past the end */
}

/* Give each placement a queen in one more row. Here a cell's number is its set of columns.
 * Each new placement is written, and kept only if it has no clash. That needs no branch. */
static size_t extend(const Quarter *quarter, int queen, const Placement *from, size_t count,
                     Placement *to) {
    Placement *out = to;
    for (int x = 0; x < quarter->width; x++) {
        Key square = quarter->square[queen][x];
        uint64_t column = 1ull << (CELL_SHIFT + x), place = (uint64_t)x * quarter->step[queen];
        for (size_t i = 0; square && i < count; i++) {
            Placement old = from[i];
            *out = (Placement){old.key | square, old.places + column + place};
            out += !((old.key & square) | (old.places & column));
        }
    }
    return (size_t)(out - to);
}

/* The two arrays take turns, so that the last row ends in `spare`. A counting sort follows. */
static void make_strip(const Quarter *quarter, int first, int end, Strip *strip, Placement *spare) {
    Placement *arrays[2] = {spare, strip->at};
    size_t count = 1, sets = (size_t)1 << quarter->width;
    arrays[(end - first) % 2][0] = (Placement){0};
    for (int left = end - first; left; left--)
        count = extend(quarter, end - left, arrays[left % 2], count, arrays[1 - left % 2]);

    uint32_t *start = memset(strip->start, 0, (sets + 2) * sizeof *start);
    for (size_t i = 0; i < count; i++) start[cell_in(spare[i].places) + 2]++;
    for (uint32_t set = 0, sum = 0; set < sets; set++) start[set + 2] = sum += start[set + 2];
    for (size_t i = 0; i < count; i++) {
        Placement unmarked = {spare[i].key, spare[i].places & low_bits(CELL_SHIFT)};
        strip->at[start[cell_in(spare[i].places) + 1]++] = unmarked;
    }
}

void make_strips(const Quarter *quarter, Strips *strips) {
    int near = near_queens(quarter->queens);
    make_strip(quarter, 0, near, &strips->near, strips->spare);
    make_strip(quarter, near, quarter->queens, &strips->far, strips->spare);
    strips->shares = 0;
    uint32_t share = (uint32_t)low_bits(near);
    do strips->share[strips->shares++] = (Set)share;
    while ((share = next_subset(share, (uint32_t)low_bits(quarter->queens))));
}

/* Two near placements go along the far ones together. An odd one out gets a mate that clashes
 * with everything. */
static bool add_pairs(const Strips *strips, Set near, Set far, uint64_t mark, List *list) {
    const uint32_t *ones = strips->near.start + near, *others = strips->far.start + far;
    const Placement *first = strips->far.at + others[0], *end = strips->far.at + others[1];
    size_t pairs = (size_t)(ones[1] - ones[0]) * (size_t)(end - first);
    if (list->count + pairs >= list->capacity) return false;
    Placement *out = list->at + list->count;
    for (uint32_t i = ones[0], last = ones[1]; i < last; i += 2) {
        Placement a = strips->near.at[i], b = strips->near.at[i + 1];
        b.key |= -(Key)(i + 1 == last);
        for (const Placement *at = first; at < end; at++) {
            Placement other = *at;
            *out = (Placement){a.key + other.key, a.places + mark + other.places};
            out += !(a.key & other.key);
            *out = (Placement){b.key + other.key, b.places + mark + other.places};
            out += !(b.key & (other.key | 1ull << 63));
        }
    }
    list->count = (size_t)(out - list->at);
    return true;
}

bool list_cell(const Strips *strips, Set cell, int number, List *list) {
    Set subset[1 << MAX_QUEENS];
    subset[0] = 0;
    for (unsigned known = 1, left = cell; left; known *= 2, left &= left - 1)
        for (unsigned i = 0; i < known; i++) subset[known + i] = subset[i] | (Set)lowest_bit(left);
    uint64_t mark = (uint64_t)number << CELL_SHIFT;
    for (int i = 0; i < strips->shares; i++) {
        Set near = subset[strips->share[i]];
        if (!add_pairs(strips, near, cell ^ near, mark, list)) return false;
    }
    return true;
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
