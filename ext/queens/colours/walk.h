/* Take the odd rows' list down the trie. At each step, leave behind the placements that the next
 * queen attacks. That is about two in three of them. */

/* The odd rows' list, with each half of the keys in an array of its own. */
typedef struct { uint32_t *sums, *differences; uint64_t *places; size_t count; } Run;

/* Each array has four spare vectors at its end. `sums` is NULL if there is no room. */
KERNEL Run run_in(Room *room, size_t count) {
    size_t words = rounded_up(count + 4 * WORDS, WIDEST_VECTOR);
    uint32_t *at = take(room, 4 * words * sizeof *at);
    return at ? (Run){at, at + words, (uint64_t *)(at + 2 * words), count} : (Run){0};
}

APART Run run_of(List list, Room *room) {
    Run run = run_in(room, list.count);
    for (size_t i = 0; i < run.count; i++) {
        run.sums[i] = (uint32_t)list.at[i].key;
        run.differences[i] = (uint32_t)(list.at[i].key >> 32);
        run.places[i] = list.at[i].places;
    }
    return run;
}

APART Survivors thin(Run run, Key taken, uint32_t *index) {
    Vector sums = broadcast((uint32_t)taken), differences = broadcast((uint32_t)(taken >> 32));
    Vector first = {0};
    uint32_t *end = index;
    for (size_t i = 0; i < run.count; i += 4 * WORDS) {
        Vector shared[4];
        for (size_t k = 0, at = i; k < 4; k++, at += WORDS)
            shared[k] = (load(run.sums + at) & sums) | (load(run.differences + at) & differences);
        uint64_t safe = zero_words_of_four(shared);
        size_t left = run.count - i;
        if (left < 4 * WORDS) safe &= low_bits((int)(left / WORDS * SET_BITS + left % WORDS));
#pragma GCC unroll 4
        for (int k = 0; k < 4; k++, safe >>= SET_BITS, first += WORDS)
            end = add_members(end, (WordSet)safe, first);
    }
    store(end, (Vector){0}); /* the sparse kernel reads a little past the end */
    return (Survivors){run.places, index, (size_t)(end - index)};
}

/* A short list is quicker to thin again. With no room for it, the long one does as well. */
APART Run shortened(Run run, Survivors left, Room *room) {
    Run copy = left.count < run.count ? run_in(room, left.count) : (Run){0};
    for (size_t i = 0; i < copy.count; i++) {
        size_t at = left.index[i];
        copy.sums[i] = run.sums[at];
        copy.differences[i] = run.differences[at];
        copy.places[i] = run.places[at];
    }
    return copy.sums ? copy : run;
}

/* What the walk has found above a node, and the memory that it has left. */
typedef struct { Key taken; Open open; Run run; uint32_t *index; Room for_groups, room; } Path;

KERNEL void walk(Meeting *meeting, const Node *node, Path path) {
    path.taken |= node->queen;
    Survivors left = thin(path.run, path.taken, path.index);
    if (!left.count || !going(meeting->piece->colours)) return;
    for (Key key = node->queen; key; key &= key - 1)
        for (int row = 0; row < 16; row++)
            path.open.row[row] &= (Set)~meeting->attacked[lowest_index(key)].row[row];
    if (!node->lanes) path.run = shortened(path.run, left, &path.room);
    else if (meeting->dense) dense_leaf(meeting, node, &path.open, left, path.for_groups);
    else sparse_leaf(meeting, node, &path.open, left);
    for (const Node *child = node->child; child; child = child->sibling) walk(meeting, child, path);
}

/* Fill in what each diagonal attacks, and return the squares that are not blocked. */
KERNEL Open survey(Meeting *meeting) {
    Open open = {0};
    for (int queen = 0; queen < meeting->quarter.queens; queen++)
        for (int x = 0; x < meeting->quarter.width; x++)
            for (Key key = meeting->quarter.square[queen][x]; key; key &= key - 1) {
                open.row[queen] |= (Set)(1 << x);
                meeting->attacked[lowest_index(key)].row[queen] |= (Set)(1 << x);
            }
    return open;
}

/* List as many cells as fit, from `cell` on, and return the first that does not. */
KERNEL int list_cells(const Piece *piece, int colour, int cell, List *list) {
    int family = columns_for(colour, ODD_ROWS);
    for (Span cells = piece->spans[family]; cell < cells.end; cell++) {
        size_t before = list->count;
        Set columns = set_of(piece, colour, family, cell);
        if (list_cell(&piece->colours->strips, columns, cell - cells.first, list)) continue;
        list->count = before;
        break;
    }
    return cell;
}

/* The dense kernel adds to the matrix. The sparse one returns what its pairs are worth. */
APART uint64_t meet(const Piece *piece, int colour, const Node *lanes, int odd_rows) {
    Meeting meeting = {piece, quarter_in(piece, colour, ODD_ROWS, odd_rows), .total = 0};
    meeting.dense = piece->dense[colour];
    meeting.matrix = meeting.dense ? piece->counts[colour] : piece->worth;
    meeting.look_ups = look_ups_for(meeting.quarter.queens, meeting.dense);
    set_steps(&meeting.quarter, meeting.look_ups);
    make_strips(&meeting.quarter, &piece->colours->strips);
    Span cells = piece->spans[columns_for(colour, ODD_ROWS)];
    Open open = survey(&meeting);
    for (int cell = cells.first, next; cell < cells.end && going(piece->colours); cell = next) {
        /* Once the list has become a run, its memory serves for the indexes and the groups. */
        Path path = {.open = open, .room = piece->scratch};
        List list = {(Placement *)path.room.at, 0, piece->longest / 2};
        next = list_cells(piece, colour, cell, &list);
        path.index = take(&path.room, (list.count + WORDS) * sizeof *path.index);
        path.for_groups = path.room;
        size_t rest = bytes_for_groups(list.count, (size_t)(next - cell)) + 4 * list.count;
        if (take(&path.room, rest)) path.run = run_of(list, &path.room);
        if (next == cell || !path.run.sums) piece->colours->status = COLOURS_NO_MEMORY;
        else walk(&meeting, lanes, path);
    }
    return meeting.total;
}
