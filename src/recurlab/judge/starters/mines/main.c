/* Lays some mines, clicks the middle, and shows the grid. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "mines.h"

enum { ROWS = 9, COLUMNS = 12, MINES = 10 };

int main(void) {
    srand((unsigned)time(NULL)); /* once, so that each run has another board */

    cell cells[ROWS][COLUMNS], *rows[ROWS];
    for (int row = 0; row < ROWS; row++) {
        rows[row] = cells[row];
        for (int column = 0; column < COLUMNS; column++)
            cells[row][column] = (cell){.row = row, .column = column};
    }
    grid field = {ROWS, COLUMNS, rows};
    add_mines(&field, MINES);
    printf("Revealed: %d\n", uncover(&field, &cells[ROWS / 2][COLUMNS / 2]));

    for (int row = 0; row < ROWS; row++) {
        for (cell *at = cells[row]; at < cells[row] + COLUMNS; at++)
            printf(" %c", at->mine ? '*' : at->visible ? '0' + at->mine_count : '#');
        putchar('\n');
    }
    return 0;
}
