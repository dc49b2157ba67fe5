/* The usual N-queens counter: three bit masks, recursion, first row halved by the mirror.
 * It is the baseline in C that our counters are raced against. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static uint32_t all_columns;

static uint64_t count(uint32_t columns, uint32_t left, uint32_t right) {
    if (columns == all_columns) return 1;
    uint64_t total = 0;
    for (uint32_t open = all_columns & ~(columns | left | right); open; open &= open - 1) {
        uint32_t queen = open & -open;
        total += count(columns | queen, (left | queen) << 1, (right | queen) >> 1);
    }
    return total;
}

int main(int argc, char **argv) {
    int n = argc == 2 ? atoi(argv[1]) : 0;
    if (n < 1 || n > 24) return fputs("usage: textbook N (1..24)\n", stderr), 2;
    all_columns = (1u << n) - 1;
    uint64_t total = 0;
    for (int column = 0; column < (n + 1) / 2; column++) {
        uint32_t queen = 1u << column;
        total += count(queen, queen << 1, queen >> 1) * (2 * column + 1 == n ? 1 : 2);
    }
    printf("%" PRIu64 "\n", total);
}
