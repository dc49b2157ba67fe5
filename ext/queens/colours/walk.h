/* Take the odd rows' list down the trie. At each step, leave behind the placements that the next
 * queen attacks. That is about two in three of them. */

/* A queen on a crossing makes a nibble of the difference 0. Only such a nibble can gain its top
 * bit when 1 is taken from it. `ones` has a 1 in each nibble that holds a queen. */
INLINE Vector on_crossings(Vector places, uint32_t one_way, uint32_t other_way, uint32_t ones) {
    Vector one = places ^ one_way, other = places ^ other_way;
    return (((one - ones) & ~one) | ((other - ones) & ~other)) & 8 * ones;
}

INLINE void thin_words(List from, uint64_t one_way, uint64_t other_way, bool both_words, List *to) {
    List list = *to;
    for (size_t i = 0; i < from.count; i += WORDS) {
        Vector low = load(from.low + i), high = load(from.high + i);
        Vector attacked = on_crossings(low, (uint32_t)one_way, (uint32_t)other_way, 0x11111111);
        if (both_words)
            attacked |= on_crossings(high, one_way >> 32, other_way >> 32, 0x1111);
        WordSet safe = zero_words(attacked);
        if (from.count - i < WORDS) safe &= first_words(from.count - i);
        Vector where = positions(safe);
        store(list.low + list.count, pick(low, where));
        store(list.high + list.count, pick(high, where));
        list.count += size_of(safe);
    }
    to->count = list.count;
}

/* `to` must have room for them all. */
APART void thin(const Meeting *meeting, List from, Key queen, List *to) {
    uint64_t one_way = meeting->crossings[lowest_index(queen)];
    uint64_t other_way = meeting->crossings[32 + lowest_index(queen >> 32)];
    if (meeting->quarter->queens > 8) thin_words(from, one_way, other_way, true, to);
    else thin_words(from, one_way, other_way, false, to);
}

KERNEL void walk(Meeting *meeting, const Node *node, Key taken, List list, Room room);

/* False if there is no room, and then nothing has been counted. */
KERNEL bool visit(Meeting *meeting, const Node *node, Key taken, List list, Room room) {
    fetch_block(node, 0);
    if (node->queen) {
        List from = list;
        list = list_in(&room, from.count, LOW | HIGH);
        if (!list.capacity) return false;
        thin(meeting, from, node->queen, &list);
        if (!list.count) return true;
    }
    for (const Node *child = node->child; child; child = child->sibling)
        walk(meeting, child, taken | child->queen, list, room);
    if (!node->lanes) return true;
    List fields = list_in(&room, list.count, LOW | HIGH);
    if (!fields.capacity) return false;
    Stream stream = stream_of(meeting->quarter, taken, list, fields);
    if (meeting->dense) return dense_leaf(meeting, node, &stream, room);
    sparse_leaf(meeting, node, &stream);
    return true;
}

/* A list that leaves too little room is taken in two halves. */
KERNEL void walk(Meeting *meeting, const Node *node, Key taken, List list, Room room) {
    Colours *colours = meeting->piece->colours;
    if (!list.count || !going(colours) || visit(meeting, node, taken, list, room)) return;
    if (list.count == 1) colours->status = COLOURS_NO_MEMORY;
    size_t half = list.count / 2;
    List later = {.low = list.low + half, .high = list.high + half, .count = list.count - half};
    list.count = half;
    walk(meeting, node, taken, list, room);
    walk(meeting, node, taken, later, room);
}

KERNEL void find_crossings(Meeting *meeting) {
    memset(meeting->crossings, 0xff, sizeof meeting->crossings);
    for (int queen = 0; queen < meeting->quarter->queens; queen++)
        for (int x = 0; x < meeting->quarter->width; x++)
            for (Key key = meeting->quarter->square[queen][x]; key; key &= key - 1)
                meeting->crossings[lowest_index(key)] ^= (uint64_t)(15 - x) << 4 * queen;
}

/* List a slab of cells from `cell` on, or as many as fit, and return the first that is left. */
KERNEL int list_slab(const Piece *piece, int colour, const Strips *strips, int cell, List *list) {
    int family = columns_for(colour, ODD_ROWS), end = cell + slab_cells(piece, colour);
    Span cells = piece->spans[family];
    for (; cell < end && cell < cells.end && going(piece->colours); cell++) {
        size_t before = list->count;
        Placement head = {0, (uint64_t)(cell - cells.first) << MARK_SHIFT};
        Set columns = set_of(piece, colour, family, cell);
        if (add_endings(strips, strips->height, strips->quarter.queens, columns, head, list))
            continue;
        list->count = before;
        break;
    }
    return cell;
}

/* What a colour keeps from one set of odd rows to the next. */
typedef struct {
    Node lanes;
    Strips strips; /* of the odd rows */
    Room for_strips;
} Lists;

/* False if there is no room. */
KERNEL bool make_lists(const Piece *piece, int colour, Lists *lists, Room *room) {
    Quarter quarter = quarter_in(piece, colour, ODD_ROWS, piece->spans[ODD_ROWS].first);
    size_t bytes = bytes_for_strips(quarter.width, strip_height(quarter.queens));
    if (bytes > bytes_in(piece->scratch)) bytes = bytes_in(piece->scratch);
    if (!(lists->for_strips.at = take(room, bytes))) return false;
    lists->for_strips.end = room->at;
    return begin_strips(&lists->strips, quarter, &lists->for_strips) &&
           make_lanes(piece, colour, &lists->lanes, room);
}

/* The dense kernel adds to the matrix. The sparse one returns what its pairs are worth. */
APART uint64_t meet(const Piece *piece, int colour, Lists *lists, int odd_rows) {
    Colours *colours = piece->colours;
    Room room = piece->scratch;
    Strips *strips = &lists->strips;
    Quarter quarter = quarter_in(piece, colour, ODD_ROWS, odd_rows);
    if (!renew_strips(strips, quarter, strip_height(quarter.queens), &lists->for_strips))
        colours->status = COLOURS_NO_MEMORY;
    Meeting meeting = {.piece = piece, .quarter = &quarter, .dense = piece->dense[colour]};
    meeting.matrix = piece->counts[colour];
    find_crossings(&meeting);

    /* Each step down the trie needs as much room again as the list above it. */
    List list = list_in(&room, bytes_in(room) / 3 / sizeof(uint64_t), LOW | HIGH);
    Span cells = piece->spans[columns_for(colour, ODD_ROWS)];
    for (int cell = cells.first, next; cell < cells.end && going(colours); cell = next) {
        list.count = 0;
        next = list_slab(piece, colour, strips, cell, &list);
        if (next == cell && going(colours)) colours->status = COLOURS_NO_MEMORY;
        walk(&meeting, &lists->lanes, 0, list, room);
    }
    return meeting.total;
}
