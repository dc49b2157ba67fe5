/* The grid of four in a row. Leave this file as it is: the judge has the same one. */
#ifndef INAROW_H
#define INAROW_H

#include <stdbool.h>

typedef struct grid {
    int rows, columns;
    int **cells;     /* cells[row][column], both from 0: player 1 or 2, or 0 if empty */
    int empty_cells; /* how many are 0 */
} grid;

#ifndef RECURLAB_NO_PROTOTYPES
bool place(grid *board, int player, int row, int column);
bool is_full(grid *board);
bool has_line(grid *board, int row, int column, int length);
#endif

#endif
