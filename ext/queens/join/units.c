#include "units.h"

#include "../bits.h"

static uint32_t choose(int from, int count) {
    uint64_t ways = count >= 0 && count <= from;
    for (int i = 1; i <= count; i++) ways = ways * (uint64_t)(from - count + i) / (uint64_t)i;
    return (uint32_t)ways;
}

/* The subsets of `size` members out of `from`, in increasing order: the one at `rank`. */
static uint32_t subset_at(int from, int size, uint32_t rank) {
    uint32_t subset = 0;
    uint64_t ways = choose(from, size);
    for (int left = from; size > 0; left--) {
        uint64_t without_highest = ways * (uint64_t)(left - size) / (uint64_t)left;
        if (rank < without_highest) {
            ways = without_highest;
        } else {
            subset |= 1u << (left - 1);
            rank -= (uint32_t)without_highest;
            ways -= without_highest;
            size--;
        }
    }
    return subset;
}

static uint32_t mirrored(uint32_t columns, int width) {
    uint32_t image = 0;
    for (; columns; columns &= columns - 1) image |= 1u << (width - 1 - lowest_index(columns));
    return image;
}

/* Spread a set of the other columns around the centre column, where there is one. */
static uint32_t around_centre(uint32_t columns, int n) {
    uint32_t left = columns & (uint32_t)low_bits(n / 2);
    return left | (columns ^ left) << n % 2;
}

static uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }

/* ---- Even units: halves of equal height, with a centre queen between them if n is odd. ---- */

/* Turning the board over swaps the halves, so the bottom may always have the last column. */
static uint32_t even_unit_total(int n) { return n < 2 ? 1 : choose(n / 2 * 2 - 1, n / 2); }

/* Of up to four mirror images, the one with the least top stands for all. */
static int mirror_weight(uint32_t top, uint32_t bottom, int width) {
    uint32_t top_image = mirrored(top, width), bottom_image = mirrored(bottom, width);
    if (top > top_image || top > bottom_image) return 0;
    return 4 / (1 + (top == bottom) + (top == top_image) + (top == bottom_image));
}

/* A mirror complements a word, so a word and its complement rank alike, as the larger. */
static Unit even_unit(int n, uint32_t rank) {
    int rows = n / 2, width = 2 * rows;
    uint32_t ones = (uint32_t)low_bits(rows);
    uint32_t top = subset_at(width - 1, rows, rank), bottom = top ^ (uint32_t)low_bits(width);
    uint32_t left = top & ones, right = mirrored(top, width) & ones;
    int limit = (int)larger(larger(left, left ^ ones), larger(right, right ^ ones));
    int complement = limit ^ (int)ones;

    Half half = {.below = {complement + 1, limit - 1}, .ties = {limit, complement}};
    half.tie_count = limit == complement ? 1 : 2;
    Unit unit = {half, half, .centre_queen = n % 2, .weight = mirror_weight(top, bottom, width)};
    unit.top.columns = around_centre(top, n);
    unit.bottom.columns = around_centre(bottom, n);
    return unit;
}

/* ---- Odd units: the centre square is empty, and the middle row belongs to the top. ----
 *
 *     . . | . .      Turning the board over puts the centre column's queen in the bottom.
 *     . . | . .      With the middle row's queen on the right, the reflection that keeps them
 *     . . + Q .      so swaps the top with the left, so the top's word is held below the left's.
 *     ----|----      With that queen on the left, the same holds in a mirror.
 *     . . | . .
 *     . . Q . .
 */

static uint32_t odd_unit_total(int n) { return n % 2 ? choose(n - 1, n / 2 - 1) : 0; }

static Unit odd_unit(int n, uint32_t rank) {
    int rows = n / 2;
    uint32_t ones = (uint32_t)low_bits(rows), middle_on_right = 1u << rows;
    uint32_t bottom = around_centre(subset_at(n - 1, rows - 1, rank), n) | 1u << rows;
    uint32_t image = mirrored(bottom, n);
    int lowest = (int)(~image & ones), highest = (int)(middle_on_right | (bottom & ones));
    return (Unit){
        .top = {bottom ^ (uint32_t)low_bits(n), {lowest + 1, highest - 1}, 2, {lowest, highest}},
        .bottom = {.columns = bottom, .below = {0, (int)ones}},
        .weight = bottom < image ? 4 : bottom == image ? 2 : 0,
    };
}

/* ---- Puzzles, with placed or blocked squares, have no symmetry: every half counts. ---- */

static Half every_word(uint32_t columns) {
    return (Half){.columns = columns, .below = {0, (int)low_bits(bit_count(columns))}};
}

static Unit puzzle_unit(uint32_t columns, uint32_t rank) {
    uint32_t chosen = subset_at(bit_count(columns), bit_count(columns) / 2, rank), top = 0;
    for (uint32_t rest = columns; rest; rest &= rest - 1, chosen >>= 1)
        if (chosen & 1) top |= (uint32_t)lowest_bit(rest);
    return (Unit){every_word(top), every_word(columns ^ top), .weight = 1};
}

/* ---- Numbering ---- */

static uint32_t common_divisor(uint32_t a, uint32_t b) { return b ? common_divisor(b, a % b) : a; }

/* Neighbouring column sets cost about the same, and distant ones differ tenfold. Stepping by
 * the golden ratio makes any run of numbers a fair sample, for time left and for even shards.
 * A step that shares no factor with the total visits every rank once. */
Units units_of(int n, const JoinPuzzle *puzzle) {
    Units units = {.n = n, .even = even_unit_total(n)};
    units.total = units.even + odd_unit_total(n);
    if (puzzle) {
        units.is_puzzle = true;
        units.columns = puzzle->columns;
        units.total = choose(bit_count(units.columns), bit_count(units.columns) / 2);
    }
    units.step = (uint32_t)((uint64_t)units.total * 618034 / 1000000);
    while (common_divisor(units.total, units.step) != 1) units.step++;
    return units;
}

Unit unit_numbered(const Units *units, uint32_t number) {
    uint32_t rank = (uint32_t)((uint64_t)number * units->step % units->total);
    if (units->is_puzzle) return puzzle_unit(units->columns, rank);
    if (rank < units->even) return even_unit(units->n, rank);
    return odd_unit(units->n, rank - units->even);
}
