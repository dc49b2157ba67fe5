/* The even rows' list is kept as a trie of its central queens. Each placement is a lane of a block
 * at a leaf, and a block has a plane of bits for each diagonal.
 *
 *                     lane 0 1 2 3 4 5 6 7
 *     plane[diagonal 0]    1 0 0 1 0 0 0 0      lanes 0 and 3 have a queen on diagonal 0
 *     plane[diagonal 1]    0 1 0 1 1 0 0 0
 *     plane[IN_USE]        1 1 1 1 1 1 0 0
 *
 * One trie holds the lists of a whole band. A longer list makes a deeper trie, and so less work.
 * Here a placement's mark is the number of its row in the matrix.
 */

enum { IN_USE = 31, NIBBLE = 4, CACHE_LINE = 64 };

typedef struct {
    Vector plane[64];
    uint16_t row[LANES];
} Block;

/* A leaf has lanes, and any other node has children. */
typedef struct Node {
    Key queen;
    struct Node *child, *sibling;
    Block *block;
    size_t lanes;
    size_t in_bytes; /* its first lanes, where each byte is all of one cell */
} Node;

typedef struct {
    const Piece *piece;
    int colour;
    Room *store, scratch;
    Quarter odd; /* like those that will walk the trie */
    Strips strips[MAX_BAND];
    double in_cell[MAX_QUEENS + 1]; /* the lanes expected, with so many queens left to place */
} Grower;

/* A node that is growing. Its members are those of the band that have its rows, and its cells are
 * the ranks of those that have its columns. */
typedef struct {
    Placement head;
    Set columns;
    int queens_left;
    uint32_t members;
    const uint16_t *cells;
    int cell_count;
    Outlook outlook;
} Shoot;

/* A large trie does not fit the cache, so a block is asked for a little before it is needed. */
INLINE void fetch_block(const Node *node, size_t lane) {
    if (lane >= node->lanes) return;
    const char *block = (const char *)&node->block[lane / LANES];
    for (size_t at = 0; at < sizeof(Block); at += CACHE_LINE) __builtin_prefetch(block + at, 0, 2);
}

/* Each word of 32 vectors is a square of bits. Flip each square about its diagonal. */
KERNEL void flip_bits(Vector rows[32]) {
    uint32_t mask = 0xffff;
#pragma GCC unroll 5
    for (int half = 16; half; half /= 2, mask ^= mask << half)
        for (int row = 0; row < 32; row = (row + half + 1) & ~half) {
            Vector swapped = (rows[row] >> half ^ rows[row + half]) & mask;
            rows[row] ^= swapped << half;
            rows[row + half] ^= swapped;
        }
}

/* The list must have room to be filled up to whole blocks. */
KERNEL void fill_blocks(Block *block, List list) {
    for (size_t i = list.count; i % LANES; i++) {
        list.sums[i] = list.differences[i] = 0;
        list.high[i] = list.high[i - 1];
    }
    for (size_t first = 0; first < list.count; first += LANES, block++) {
        for (size_t word = 0, at = first; word < WORDS; word++)
            for (int bit = 0; bit < 32; bit++, at++) {
                ((uint32_t *)&block->plane[bit])[word] = list.sums[at];
                ((uint32_t *)&block->plane[32 + bit])[word] = list.differences[at];
            }
        for (size_t lane = 0; lane < LANES; lane++)
            block->row[lane] = (uint16_t)mark_in(list.high[first + lane]);
        flip_bits(block->plane);
        flip_bits(block->plane + 32);
    }
}

/* Write some placements after the end of `to`. */
INLINE void copy_keys(List from, size_t first, size_t count, List to) {
    size_t bytes = count * sizeof *from.sums;
    memcpy(to.sums + to.count, from.sums + first, bytes);
    memcpy(to.differences + to.count, from.differences + first, bytes);
    memcpy(to.high + to.count, from.high + first, bytes);
}

/* The dense kernel counts a nibble at a time, or better a byte. So a cell is filled up to whole
 * nibbles, and one that then does not end a byte is set `aside`. */
INLINE void end_cell(List *list, List *aside) {
    store(list->sums + list->count, (Vector){0});
    size_t end = rounded_up(list->count, NIBBLE);
    list->count = end - end % (2 * NIBBLE);
    copy_keys(*list, list->count, NIBBLE, *aside);
    aside->count += end - list->count;
}

/* False if a list is full. */
KERNEL bool list_member(const Grower *grower, Shoot shoot, int member, int height, List *list,
                        List *aside) {
    const Piece *piece = grower->piece;
    int colour = grower->colour, family = columns_for(colour, EVEN_ROWS);
    int allowed = sets_allowed(piece->unit, rank_of(piece, member), family);
    int first_row = member * piece->counts[colour].rows - piece->spans[family].first;
    for (int i = 0; i < shoot.cell_count && shoot.cells[i] < allowed; i++) {
        Set columns = set_of(piece, colour, family, shoot.cells[i]) ^ shoot.columns;
        uint64_t mark = (uint64_t)(first_row + shoot.cells[i]) << MARK_SHIFT;
        Placement head = {shoot.head.key, mark};
        if (!add_endings(&grower->strips[member], height, shoot.queens_left, columns, head, list))
            return false;
        if (piece->dense[colour]) end_cell(list, aside);
    }
    return true;
}

/* False if there is no room. */
KERNEL bool grow_leaf(Grower *grower, Node *leaf, Shoot shoot) {
    int height = strip_height(grower->strips[0].quarter.queens);
    if (height > shoot.queens_left) height = shoot.queens_left;
    for (uint32_t left = shoot.members; left; left &= left - 1)
        if (!raise_strips(&grower->strips[lowest_index(left)], height, &grower->scratch))
            return false;
    Room room = grower->scratch;
    size_t most_aside = NIBBLE * (size_t)(shoot.cell_count * bit_count(shoot.members));
    List aside = list_in(&room, most_aside, KEYS | HIGH);
    List list = list_in(&room, bytes_in(room) / 16 / LANES * LANES, KEYS | HIGH);
    if (!aside.capacity || !list.capacity) return false;
    shoot.head.key |= 1u << IN_USE;
    for (uint32_t left = shoot.members; left; left &= left - 1)
        if (!list_member(grower, shoot, lowest_index(left), height, &list, &aside)) return false;
    if (list.count + aside.count > list.capacity) return false;
    leaf->in_bytes = list.count;
    copy_keys(aside, 0, aside.count, list);
    list.count += aside.count;
    leaf->lanes = list.count;
    leaf->block = take(grower->store, rounded_up(list.count, LANES) / LANES * sizeof(Block));
    if (leaf->block) fill_blocks(leaf->block, list);
    return leaf->block;
}

/* The members whose next queen goes in the same row as that of the first one. */
KERNEL uint32_t first_clan(const Grower *grower, uint32_t members, int queen) {
    int row = grower->strips[lowest_index(members)].quarter.row[queen];
    uint32_t clan = 0;
    for (; members; members &= members - 1)
        if (grower->strips[lowest_index(members)].quarter.row[queen] == row)
            clan |= (uint32_t)lowest_bit(members);
    return clan;
}

KERNEL Set next_columns(const Grower *grower, Shoot shoot, uint32_t clan) {
    const Quarter *quarter = &grower->strips[lowest_index(clan)].quarter;
    return open_columns(quarter, shoot.queens_left - 1, shoot.head.key) & ~shoot.columns;
}

KERNEL bool is_leaf(const Grower *grower, Shoot shoot) {
    if (!shoot.queens_left || shoot.outlook.cells * shoot.outlook.in_cell < LANES / 4) return true;
    int children = 0;
    for (uint32_t left = shoot.members, clan; left; left ^= clan) {
        clan = first_clan(grower, left, shoot.queens_left - 1);
        children += bit_count(next_columns(grower, shoot, clan));
    }
    if (!children) return false;
    const Piece *piece = grower->piece;
    Outlook node = shoot.outlook;
    Outlook child = below(node, &grower->odd, children, grower->in_cell[shoot.queens_left - 1]);
    double each = cost_to_thin(&grower->odd, node);
    each += cost_as_leaf(piece, grower->colour, &grower->odd, child);
    return cost_as_leaf(piece, grower->colour, &grower->odd, node) < children * each;
}

/* The shoot with one more queen. It keeps its cells in `cells`. */
KERNEL Shoot sprouted(const Grower *grower, Shoot shoot, uint32_t clan, int x, uint16_t *cells) {
    int family = columns_for(grower->colour, EVEN_ROWS);
    Shoot next = {.queens_left = shoot.queens_left - 1, .members = clan, .cells = cells};
    next.head = with_queen(shoot.head, &grower->strips[lowest_index(clan)].quarter,
                           next.queens_left, x);
    next.columns = (Set)(shoot.columns | 1 << x);
    for (int i = 0; i < shoot.cell_count; i++) {
        cells[next.cell_count] = shoot.cells[i];
        next.cell_count += set_of(grower->piece, grower->colour, family, shoot.cells[i]) >> x & 1;
    }
    next.outlook = below(shoot.outlook, &grower->odd, 1, grower->in_cell[next.queens_left]);
    next.outlook.cells = next.cell_count * bit_count(clan);
    return next;
}

/* False if there is no room. A child with no lanes below it is left out. */
KERNEL bool grow(Grower *grower, Node *node, Shoot shoot) {
    if (!shoot.cell_count || !going(grower->piece->colours)) return true;
    if (is_leaf(grower, shoot)) return grow_leaf(grower, node, shoot);
    uint16_t cells[MAX_SETS];
    for (uint32_t left = shoot.members, clan; left; left ^= clan) {
        clan = first_clan(grower, left, shoot.queens_left - 1);
        for (unsigned xs = next_columns(grower, shoot, clan); xs; xs &= xs - 1) {
            Shoot next = sprouted(grower, shoot, clan, lowest_index(xs), cells);
            Node child = {.queen = next.head.key ^ shoot.head.key, .sibling = node->child};
            if (!grow(grower, &child, next)) return false;
            if (!child.lanes && !child.child) continue;
            if (!(node->child = take(grower->store, sizeof child))) return false;
            *node->child = child;
        }
    }
    return true;
}

/* False if there is no room. */
APART bool make_lanes(const Piece *piece, int colour, Node *root, Room *store) {
    Grower grower = {.piece = piece, .colour = colour, .store = store, .scratch = piece->scratch};
    grower.odd = quarter_in(piece, colour, ODD_ROWS, piece->spans[ODD_ROWS].first);
    for (int member = 0; member < piece->members; member++) {
        Quarter quarter = quarter_in(piece, colour, EVEN_ROWS, rank_of(piece, member));
        if (!begin_strips(&grower.strips[member], quarter, &grower.scratch)) return false;
    }
    const Quarter *even = &grower.strips[0].quarter;
    for (int left = 0; left <= even->queens; left++)
        grower.in_cell[left] = ways_in_cell(even, left, even->queens - left);

    Span span = piece->spans[columns_for(colour, EVEN_ROWS)];
    uint16_t cells[MAX_SETS];
    for (int i = 0; i < length(span); i++) cells[i] = (uint16_t)(span.first + i);
    int odd_cells = length(piece->spans[columns_for(colour, ODD_ROWS)]);
    if (odd_cells > slab_cells(piece, colour)) odd_cells = slab_cells(piece, colour);
    Shoot shoot = {.queens_left = even->queens, .cells = cells, .cell_count = length(span)};
    shoot.members = (uint32_t)low_bits(piece->members);
    shoot.outlook = (Outlook){
        .cells = length(span) * piece->members,
        .in_cell = grower.in_cell[even->queens],
        .placements = odd_cells * ways_in_cell(&grower.odd, grower.odd.queens, 0),
        .open_in_row = grower.odd.width,
    };
    *root = (Node){0};
    return grow(&grower, root, shoot);
}
