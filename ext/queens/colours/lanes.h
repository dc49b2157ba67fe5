/* The even rows' list is kept as a trie of its first queens. Each placement is a lane of a block at
 * a leaf, and a block has a plane of bits for each diagonal.
 *
 *                     lane 0 1 2 3 4 5 6 7
 *     plane[diagonal 0]    1 0 0 1 0 0 0 0      lanes 0 and 3 have a queen on diagonal 0
 *     plane[diagonal 1]    0 1 0 1 1 0 0 0
 *     plane[IN_USE]        1 1 1 1 1 1 0 0
 *
 * One trie holds the lists of a whole band. A longer list makes a deeper trie, and so less work.
 * Here a placement's cell has the number of its row in the matrix.
 */

enum {
    IN_USE = 31,
    SQUARES = 16 * MAX_LINES,
    LARGEST_SPARSE_LEAF = 5 * LANES,
    SMALLEST_DENSE_NODE = 8 * LANES,
};

typedef struct {
    Vector plane[64];
    uint32_t row[LANES]; /* where each lane's row begins in the matrix */
} Block;

/* A leaf has lanes, and any other node has children. */
typedef struct Node {
    Key queen;
    struct Node *child, *sibling;
    Block *block;
    size_t lanes;
} Node;

typedef struct {
    const Piece *piece;
    int colour;
    Room *store;
    Quarter quarter[MAX_BAND];
} Grower;

/* Each word of 32 vectors is a square of bits. Flip each square about its diagonal. */
KERNEL void flip_bits(Vector rows[32]) {
    uint32_t mask = 0xffff;
    for (int half = 16; half; half /= 2, mask ^= mask << half)
        for (int row = 0; row < 32; row = (row + half + 1) & ~half) {
            Vector swapped = (rows[row] >> half ^ rows[row + half]) & mask;
            rows[row] ^= swapped << half;
            rows[row + half] ^= swapped;
        }
}

INLINE bool ends_cell(const Placement *at) { return cell_in(at[0].places ^ at[1].places); }

/* The dense kernel counts a byte at a time, so there a new cell begins a new byte. */
INLINE size_t lane_after(size_t lane, const Placement *placement, bool dense) {
    return (dense && ends_cell(placement) ? lane | 7 : lane) + 1;
}

KERNEL bool fill_leaf(const Grower *grower, Node *leaf, const Placement *list, size_t count) {
    bool dense = grower->piece->dense[grower->colour];
    int stride = grower->piece->counts[grower->colour].stride;
    size_t last = 0, i = 0, lane = 0;
    for (size_t k = 0; k + 1 < count; k++) last = lane_after(last, list + k, dense);
    leaf->lanes = last + 1;
    if (!(leaf->block = take(grower->store, (last / LANES + 1) * sizeof(Block)))) return false;
    for (Block *block = leaf->block; i < count; block++, lane -= LANES) {
        memset(block->plane, 0, sizeof block->plane);
        for (; i < count && lane < LANES; i++) {
            block->plane[lane % 32][lane / 32] = (uint32_t)list[i].key | 1u << IN_USE;
            block->plane[32 + lane % 32][lane / 32] = (uint32_t)(list[i].key >> 32);
            block->row[lane] = (uint32_t)(cell_in(list[i].places) * stride);
            if (i + 1 < count) lane = lane_after(lane, list + i, dense);
        }
        flip_bits(block->plane);
        flip_bits(block->plane + 32);
    }
    return true;
}

/* The sparse kernel wants leaves of a block or two. The dense one wants its bytes well filled,
 * and a split shares each cell out among `rest` children. It thins the odd rows' cells too, which
 * gains little if they are small already. */
KERNEL bool is_leaf(const Grower *grower, const Placement *list, size_t count, int depth) {
    int even_queens = grower->quarter[0].queens;
    size_t rest = (size_t)(even_queens - depth), cells = 1;
    if (!grower->piece->dense[grower->colour]) return !rest || count <= LARGEST_SPARSE_LEAF;
    if (!rest || count < SMALLEST_DENSE_NODE) return true;
    for (size_t i = 0; i + 1 < count; i++) cells += ends_cell(list + i);
    int odd_queens = grower->piece->unit->balance.queens[grower->colour] - even_queens;
    return count < (odd_queens >= 5 ? 4 : 7) * rest * cells;
}

/* A counting sort by the square of the next queen. It keeps the order of the cells. */
KERNEL void sort_by_queen(const Grower *grower, const Placement *list, size_t count, int depth,
                          Placement *sorted, size_t end[SQUARES + 1], Key queen[SQUARES]) {
    int rows = grower->piece->counts[grower->colour].rows;
    memset(end, 0, (SQUARES + 1) * sizeof *end);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count;) {
            int member = cell_in(list[i].places) / rows;
            const Quarter *quarter = &grower->quarter[member];
            int row = quarter->row[depth] / 2 * 16;
            memcpy(queen + row, quarter->square[depth], sizeof quarter->square[depth]);
            for (; i < count && cell_in(list[i].places) < (member + 1) * rows; i++) {
                int square = row + (list[i].places >> 4 * depth & 15);
                if (pass == 0) end[square + 1]++;
                else sorted[end[square]++] = list[i];
            }
        }
        for (int square = 0; pass == 0 && square < SQUARES; square++)
            end[square + 1] += end[square];
    }
}

KERNEL Node *new_child(const Grower *grower, Node *parent, Key queen) {
    Node *child = take(grower->store, sizeof(Node));
    if (child) *child = (Node){.queen = queen, .sibling = parent->child};
    return child ? parent->child = child : NULL;
}

/* False if the store is full. `spare` is as long as the list, and both are used up. */
KERNEL bool grow(const Grower *grower, Node *node, Placement *list, Placement *spare, size_t count,
                 int depth) {
    if (!count || !going(grower->piece->colours)) return true;
    if (is_leaf(grower, list, count, depth)) return fill_leaf(grower, node, list, count);
    size_t end[SQUARES + 1];
    Key queen[SQUARES];
    sort_by_queen(grower, list, count, depth, spare, end, queen);
    for (size_t square = 0, first = 0; square < SQUARES; first = end[square++]) {
        if (end[square] == first) continue;
        Node *child = new_child(grower, node, queen[square]);
        if (!child) return false;
        if (!grow(grower, child, spare + first, list + first, end[square] - first, depth + 1))
            return false;
    }
    return true;
}

/* List the band's placements, or only those whose first queen is the node's, and grow them. */
KERNEL bool list_and_grow(const Grower *grower, Node *node) {
    const Piece *piece = grower->piece;
    Strips *strips = &piece->colours->strips;
    List list = {(Placement *)piece->scratch.at, 0, piece->longest};
    int colour = grower->colour, family = columns_for(colour, EVEN_ROWS);
    for (int member = 0; member < piece->members; member++) {
        Quarter quarter = grower->quarter[member];
        int kept = !node->queen;
        for (int x = 0; node->queen && x < quarter.width; x++)
            if (quarter.square[0][x] == node->queen) kept++;
            else quarter.square[0][x] = 0;
        if (!kept) continue;
        make_strips(&quarter, strips);
        Span cells = piece->spans[family];
        int allowed = sets_allowed(piece->unit, rank_of(piece, member), family);
        int row = member * piece->counts[colour].rows;
        for (int cell = cells.first; cell < cells.end && cell < allowed; cell++) {
            if (!going(piece->colours)) return true;
            if (!list_cell(strips, set_of(piece, colour, family, cell), row++, &list)) return false;
        }
    }
    return grow(grower, node, list.at, list.at + list.count, list.count, node->queen != 0);
}

KERNEL bool has_child(const Node *node, Key queen) {
    for (const Node *child = node->child; child; child = child->sibling)
        if (child->queen == queen) return true;
    return false;
}

/* A list takes far more memory than its lanes, so a long one is made a branch at a time.
 * False if even so it does not fit. */
APART bool make_lanes(const Piece *piece, int colour, Node *root, Room *store) {
    Grower grower = {.piece = piece, .colour = colour, .store = store};
    for (int member = 0; member < piece->members; member++)
        grower.quarter[member] = quarter_in(piece, colour, EVEN_ROWS, rank_of(piece, member));
    char *before = store->at;
    *root = (Node){0};
    if (list_and_grow(&grower, root)) return true;
    if (store->at != before || root->lanes || !grower.quarter[0].queens) return false;
    for (int member = 0; member < piece->members; member++)
        for (int x = 0; x < grower.quarter[member].width; x++) {
            Key queen = grower.quarter[member].square[0][x];
            if (!queen || has_child(root, queen)) continue;
            Node *child = new_child(&grower, root, queen);
            if (!child || !list_and_grow(&grower, child)) return false;
        }
    return true;
}
