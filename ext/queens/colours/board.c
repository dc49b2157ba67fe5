#include "board.h"

#include <stdlib.h>

static Family family_of(int n, int parity, uint32_t lines) {
    Family family = {0};
    for (int away = 0; away < 2 * n; away++)
        for (int line = parity; line < n; line += 2)
            if (lines >> line & 1 && abs(4 * line - 2 * n + 1) == away)
                family.line[family.count++] = line;
    return family;
}

Board board_of(int n, const ColoursPuzzle *puzzle) {
    Board board = {.n = n, .empty = !puzzle, .placed_white = puzzle ? puzzle->white : 0};
    uint32_t every = (uint32_t)low_bits(n), rows = 0, columns = puzzle ? puzzle->columns : every;
    for (int row = 0; row < n; row++) {
        board.open[row] = puzzle ? puzzle->open[row] : every;
        if (board.open[row]) rows |= 1u << row;
    }
    for (int parity = 0; parity < 2; parity++) {
        board.family[EVEN_ROWS + parity] = family_of(n, parity, rows);
        board.family[EVEN_COLUMNS + parity] = family_of(n, parity, columns);
    }
    return board;
}

/* The least sum of squares of so many parallel diagonals' distances from the centre. One colour's
 * are 0, 2, 2, 4, 4 and so on, and the other's 1, 1, 3, 3. */
static int least_squares(int queens, int nearest) {
    int sum = 0;
    for (int queen = 0; queen < queens; queen++) {
        int away = nearest + (queen + 1 - nearest) / 2 * 2;
        sum += away * away;
    }
    return sum;
}

/* Measured from the centre, (r + c)² + (r - c)² = 2(r² + c²). Summed over the queens, the right
 * side is n(n² - 1) / 3 in every solution. A lopsided balance needs diagonals so far out that the
 * left side is larger. */
static bool is_possible(int n, int white) {
    int least = least_squares(white, 0) + least_squares(white, n % 2 == 0) +
                least_squares(n - white, 1) + least_squares(n - white, n % 2);
    return 3 * least <= n * (n * n - 1);
}

bool balance_of(const Board *board, int corner, Balance *balance) {
    const Family *family = board->family;
    int opposite = family[ODD_ROWS].count - (family[EVEN_COLUMNS].count - corner);
    int white = corner + opposite, black = family[EVEN_ROWS].count + family[ODD_ROWS].count - white;
    *balance = (Balance){{corner, opposite, corner, opposite}, {white, black}};
    for (int f = 0; f < FAMILIES; f++)
        if (balance->white[f] < 0 || balance->white[f] > family[f].count) return false;
    return is_possible(board->n, white + board->placed_white);
}
