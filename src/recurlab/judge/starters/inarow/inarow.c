/* To try this file: make && ./inarow        To check it: make judge */
#include "inarow.h"

/* Put the player's piece on the square, keep empty_cells right, and return true. If the square is
 * taken or off the grid, change nothing and return false. */
bool place(grid *board, int player, int row, int column) {
    (void)board, (void)player, (void)row, (void)column; /* Write this. */
    return false;
}

/* Whether no square is empty. */
bool is_full(grid *board) {
    (void)board; /* Write this. */
    return false;
}

/* Whether the piece on the square is part of a line of at least `length` of its player's pieces,
 * along a row, a column or either diagonal. False if the square is empty. */
bool has_line(grid *board, int row, int column, int length) {
    (void)board, (void)row, (void)column, (void)length; /* Write this. */
    return false;
}
