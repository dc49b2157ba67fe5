#include "layers.h"

/* A half's open squares, row by row from the cut outwards. */
typedef struct { int height; uint32_t open[JOIN_MAX_N]; } Rows;

static Rows rows_from(const uint32_t *open, int first, int step, int height) {
    Rows rows = {.height = height};
    for (int depth = 0; depth < height; depth++) rows.open[depth] = open[first + step * depth];
    return rows;
}

/* The farthest layer is a whole strip, and so is the nearest where there are rows enough. */
static int rows_in_next_layer(int left) {
    return left <= STRIP_ROWS ? left : left < 2 * STRIP_ROWS ? left - STRIP_ROWS : STRIP_ROWS;
}

static bool cut_layers(Board *board, int n, Layers *layers, Rows rows) {
    int left = 0, depth = 0;
    for (int i = 0; i < rows.height; i++) left += rows.open[i] != 0;
    while (depth < rows.height && !rows.open[depth]) depth++;
    layers->gap = depth;
    for (Layer *layer = layers->at; layer == layers->at || left; left -= layer++->rows) {
        uint32_t open[STRIP_ROWS] = {0};
        int first = depth, wanted = rows_in_next_layer(left);
        for (; layer->rows < wanted && depth < first + STRIP_ROWS; depth++)
            layer->rows += (open[depth - first] = rows.open[depth]) != 0;
        while (depth < rows.height && !rows.open[depth]) depth++;
        layer->number = (int)(layer - layers->at);
        layer->height = depth - first;
        layer->strips = &board->strips[board->empty ? 0 : board->strips_count++];
        if (!board->empty && !strips_init(layer->strips, n, open)) return false;
    }
    return true;
}

static bool cut_empty_board(Board *board, int n) {
    uint32_t open[JOIN_MAX_N];
    for (int row = 0; row < JOIN_MAX_N; row++) open[row] = (uint32_t)low_bits(n);
    Rows tall = rows_from(open, 0, 1, n - n / 2), over_centre = tall;
    over_centre.open[0] = 0;
    board->strips_count = 1;
    return strips_init(board->strips, n, open) && cut_layers(board, n, &board->top, tall) &&
           cut_layers(board, n, &board->top_over_centre, over_centre) &&
           cut_layers(board, n, &board->bottom, rows_from(open, 0, 1, n / 2));
}

bool board_init(Board *board, int n, const JoinPuzzle *puzzle) {
    board->empty = !puzzle;
    if (board->empty) return cut_empty_board(board, n);
    const uint32_t *open = puzzle->open;
    int cut = 0; /* the top gets half of the rows that need a queen */
    for (int rows = 0; rows < bit_count(puzzle->columns) / 2; cut++) rows += open[cut] != 0;
    return cut_layers(board, n, &board->top, rows_from(open, cut - 1, -1, cut)) &&
           cut_layers(board, n, &board->bottom, rows_from(open, cut, 1, n - cut));
}

void board_free(Board *board) {
    for (int i = 0; i < board->strips_count; i++) strips_free(&board->strips[i]);
}
