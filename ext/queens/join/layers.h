/* How a board is cut: in two halves, and each half in layers, from the cut outwards.
 *
 *     . . . . . . .    layer 1: 2 rows
 *     . . . . . . .
 *     . . Q . . . .    layer 0: 1 row, but 2 high. The row of a placed queen needs no choice,
 *     . . . . . . .             so it is only a distance.
 *     =============    the cut
 *     . . . . . Q .    a gap of 1
 *     . . . . . . .    layer 0 of the bottom
 */
#ifndef LAYERS_H
#define LAYERS_H

#include "strips.h"

enum { MAX_LAYERS = JOIN_MAX_N / 2 };

typedef struct { Strips *strips; int number, rows, height; } Layer;
typedef struct { int gap; Layer at[MAX_LAYERS]; } Layers;

typedef struct {
    bool empty;
    /* An odd empty board has two tops: with the middle row, and with a gap for a centre queen. */
    Layers top, top_over_centre, bottom;
    int strips_count; /* an empty board's layers are all alike, and share the first */
    Strips strips[2 * MAX_LAYERS];
} Board;

/* False when memory runs out. */
bool board_init(Board *board, int n, const JoinPuzzle *puzzle);
void board_free(Board *board);

#endif
