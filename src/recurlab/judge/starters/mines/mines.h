/* Minesweeper's grid. Leave this file as it is: the judge has the same one. */
#ifndef MINES_H
#define MINES_H

#include <stdbool.h>

typedef struct cell {
    int row, column;
    bool mine;
    int mine_count; /* how many of its eight neighbours are mines */
    bool visible;
    bool marked; /* with a flag */
} cell;

typedef struct grid {
    int rows, columns;
    cell **cells; /* cells[row][column], both from 0 */
} grid;

#ifndef RECURLAB_NO_PROTOTYPES
void add_mines(grid *field, int n);
int uncover(grid *field, cell *clicked);
#endif

#endif
