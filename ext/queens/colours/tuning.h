/* What is quickest. No count depends on anything here. */

/* What each step costs, in look-ups of a small table. They are fitted to N = 16 to 28. */
static const double BIG_LOOK_UP = 1.15; /* of a table of three rows, which misses the first cache */
static const double FILL_ENTRY = 2.5;
static const double BEGIN_TABLE = 100;
static const double BEGIN_LEAF = 4000;
static const double SETTLE_CELL = 40;      /* dense: for a block and a cell of the odd rows */
static const double GROUP_PLACEMENT = 2;   /* dense: once for a leaf */
static const double QUEUE_PLACEMENT = 1.5; /* sparse: for each block */
static const double THIN_VECTOR = 16;      /* for each word of the places that holds queens */

enum { MAX_LOOK_UPS = MAX_QUEENS / 3, SLAB_CELLS = 640 };
enum { NEAR_BYTES = 1500000 }; /* a larger matrix is worth fetching ahead */

KERNEL int extra_queens(const Piece *piece, int colour) {
    return piece->unit->balance.queens[colour] - piece->unit->balance.queens[!colour];
}

/* A colour with a few more queens than the other has few safe pairs, and takes the sparse kernel.
 * Wide vectors and large boards favour the dense one. */
KERNEL bool is_dense(const Piece *piece, int colour) {
    if (LANES < 256) return extra_queens(piece, colour) <= 1;
    if (LANES == 256 || piece->unit->balance.queens[colour] < 13)
        return extra_queens(piece, colour) <= 2;
    return extra_queens(piece, colour) <= 3;
}

/* The odd rows' list is taken a SLAB of cells at a time, so that the matrix stays in the cache.
 * A very heavy colour seldom reads the matrix, and gains more from one long list. */
KERNEL int slab_cells(const Piece *piece, int colour) {
    int cells = length(piece->spans[columns_for(colour, ODD_ROWS)]);
    int slabs = extra_queens(piece, colour) > 5 ? 1 : (cells + SLAB_CELLS - 1) / SLAB_CELLS;
    return (int)rounded_up((size_t)((cells + slabs - 1) / slabs), TILE);
}

/* A strip that is as tall as the quarter would only be copied. */
KERNEL int strip_height(int queens) {
    if (queens > TALLEST_STRIP) return TALLEST_STRIP;
    return queens ? queens - 1 : 0;
}

/* The rows are shared out evenly among the tables, and the first tables take what is over. */
INLINE int rows_in_table(int queens, int look_ups, int table) {
    return queens / look_ups + (table < queens % look_ups);
}

/* For one block. A table of three rows saves look-ups, but takes longer to fill. */
KERNEL double cost_with(int look_ups, int queens, double open_in_row, double placements) {
    double cost = 0;
    for (int table = 0; table < look_ups; table++) {
        int rows = rows_in_table(queens, look_ups, table);
        double entries = 1;
        for (int row = 0; row < rows; row++) entries *= open_in_row;
        cost += BEGIN_TABLE + entries * FILL_ENTRY + placements * (rows > 2 ? BIG_LOOK_UP : 1);
    }
    return cost;
}

KERNEL int look_ups_for(int queens, double open_in_row, double placements) {
    int best = queens > 3 ? (queens + 2) / 3 : 1;
    while (best < MAX_LOOK_UPS && cost_with(best + 1, queens, open_in_row, placements) <
                                      cost_with(best, queens, open_in_row, placements))
        best++;
    return best;
}

/* About how many ways there are to fill a cell's first rows, with `others` queens on the board. */
KERNEL double ways_in_cell(const Quarter *quarter, int rows, int others) {
    double ways = 1;
    double no_clash = 1 - 1.35 / (quarter->width + 1); /* between two queens */
    for (int queen = 0; queen < rows; queen++) {
        ways *= (queen + 1.0) * bit_count(open_columns(quarter, queen, 0)) / quarter->width;
        for (int other = 0; other < queen + others; other++) ways *= no_clash;
    }
    return ways;
}

/* What is expected of a node of the trie, before anything is listed. */
typedef struct {
    double cells, in_cell; /* of its lanes */
    double placements;     /* of a slab of the odd rows, that reach it */
    double open_in_row;    /* of the odd rows */
} Outlook;

/* The same for one of its children. A central queen attacks nearly two squares of each odd row. */
KERNEL Outlook below(Outlook node, const Quarter *odd, int children, double in_cell) {
    double spared = 1 - 1.75 / (odd->width + 1);
    Outlook child = node;
    child.cells *= node.in_cell / in_cell / children;
    child.in_cell = in_cell;
    child.open_in_row *= spared;
    for (int queen = 0; queen < odd->queens; queen++) child.placements *= spared;
    return child;
}

KERNEL double cost_as_leaf(const Piece *piece, int colour, const Quarter *odd, Outlook node) {
    int look_ups = look_ups_for(odd->queens, node.open_in_row, node.placements);
    double each_block = cost_with(look_ups, odd->queens, node.open_in_row, node.placements);
    double once = BEGIN_LEAF, lanes_in_cell = node.in_cell;
    if (piece->dense[colour]) {
        each_block += slab_cells(piece, colour) * SETTLE_CELL;
        once += node.placements * GROUP_PLACEMENT;
        lanes_in_cell += node.in_cell < 0.6 ? 3 * node.in_cell : 1.8; /* to fill its last nibble */
    } else {
        each_block += node.placements * QUEUE_PLACEMENT;
    }
    double blocks = node.cells * lanes_in_cell / LANES + 0.55; /* the last is about half full */
    return once + (blocks < 1 ? 1 : blocks) * each_block;
}

KERNEL double cost_to_thin(const Quarter *odd, Outlook node) {
    return node.placements / WORDS * THIN_VECTOR * (odd->queens > 8 ? 2 : 1);
}
