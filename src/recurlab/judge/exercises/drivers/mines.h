/* The lab sheet has cells[x][y] where the starter has cells[row][column]. */
#ifdef RECURLAB_SHEET
#define rows x_size
#define columns y_size
#define row x_pos
#define column y_pos
#else
#include <mines.h>
#endif

void recurlab_perform(void) {
    static grid field; /* so that any other fields are 0 */
    int r, c, result = -1;
    field.rows = recurlab_get(), field.columns = recurlab_get();
    field.cells = malloc(field.rows * sizeof *field.cells);
    for (r = 0; r < field.rows; r++) {
        field.cells[r] = calloc(field.columns, sizeof **field.cells);
        for (c = 0; c < field.columns; c++) {
            cell *at = &field.cells[r][c];
            at->row = r, at->column = c;
            at->mine = recurlab_get(), at->mine_count = recurlab_get();
            at->visible = recurlab_get(), at->marked = recurlab_get();
        }
    }
    if (recurlab_get()) {
        r = recurlab_get(), c = recurlab_get();
#if defined(RECURLAB_VOID_uncover)
        uncover(&field, &field.cells[r][c]);
#elif defined(RECURLAB_HAS_uncover)
        result = uncover(&field, &field.cells[r][c]);
#endif
    } else {
#ifdef RECURLAB_HAS_add_mines
        add_mines(&field, recurlab_get());
#endif
    }
    recurlab_put(result);
    for (r = 0; r < field.rows; r++)
        for (c = 0; c < field.columns; c++) {
            cell *at = &field.cells[r][c];
            recurlab_put(at->mine), recurlab_put(at->mine_count);
            recurlab_put(at->visible), recurlab_put(at->marked);
        }
}
