/* To try this file: make && ./mines        To check it: make judge */
#include <stdlib.h>

#include "mines.h"

/* Put mines on n more cells, picked with rand() from those that have none. Keep every cell's
 * mine_count right. There is always room. */
void add_mines(grid *field, int n) {
    (void)field, (void)n; /* Write this. */
}

/* A cell that is visible or marked is left alone. Any other becomes visible, and if it has no mine
 * in or beside it, its eight neighbours are uncovered too. Return how many cells became visible. */
int uncover(grid *field, cell *clicked) {
    (void)field, (void)clicked; /* Write this. */
    return 0;
}
