/* List a quarter's placements. A thread takes a HEAD, which is the first few queens, and finds the
 * others by backtracking. A block lists one GROUP of placements.
 *
 * Each kernel is run twice. With no list, it only measures each group. The host then knows where
 * each group begins, and the second run writes them.
 */

enum : u32 { NO_CELL = 0xffff };

struct Listing {
    Quarter quarter;
    u64 depth;          /* the queens of a head */
    const u64 *groups;  /* each has a mark and, for the lanes, a head */
    const u32 *choices; /* what the threads share out */
    u64 choice_count;
    const u16 *cells; /* for the stream, each cell's columns; for the lanes, the other way round */
    u64 step;         /* each thread's placements are padded to a multiple of this */
    u32 *sizes;       /* of the groups, or in the second run their starts */
    void *list;
};

/* A head, and the columns that its tail must take. */
struct Start { bool is_possible; u64 rows; Placement head; u32 columns; };

template <u32 MOST, class Visit>
DEVICE void finish(const Quarter &quarter, u64 rows, u32 queen, Placement so_far, u32 columns,
                   Visit &visit) {
    if (!columns) return visit(so_far);
    if constexpr (MOST > 0) {
        Diagonals row = diagonals_of(quarter, rows, queen);
        for (u32 open = columns & ~attacked_columns(row, so_far.key); open; open &= open - 1) {
            u32 column = lowest_index(open);
            Placement next = {so_far.key | key_of(row, column),
                              so_far.places | (u64)column << 4 * queen};
            finish<MOST - 1>(quarter, rows, queen + 1, next, columns ^ 1u << column, visit);
        }
    }
}

template <class StartOf, class Write>
DEVICE void list_group(const Listing &listing, StartOf start_of, Write write) {
    __shared__ u32 end;
    if (!threadIdx.x) end = listing.list ? listing.sizes[blockIdx.x] : 0;
    __syncthreads();
    for (u32 choice = threadIdx.x; choice < listing.choice_count; choice += blockDim.x) {
        Start start = start_of(listing.choices[choice]);
        if (!start.is_possible) continue;
        auto visit_all = [&](auto visit) {
            finish<LONGEST_TAIL>(listing.quarter, start.rows, listing.depth, start.head,
                                 start.columns, visit);
        };
        u32 count = 0;
        visit_all([&](Placement) { count++; });
        u32 padding = -count & (listing.step - 1);
        u32 at = atomicAdd(&end, count + padding);
        if (!listing.list) continue;
        visit_all([&](Placement placement) { write(at++, placement); });
        while (padding--) write(at++, Placement{~(Key)0, start.head.places}); /* it attacks all */
    }
    __syncthreads();
    if (!threadIdx.x && !listing.list) listing.sizes[blockIdx.x] = end;
}

/* A group is a cell. A choice is a head, which picks its columns by their order in that cell. */
KERNEL list_stream(const Listing listing) {
    const Quarter &quarter = listing.quarter;
    u64 group = listing.groups[blockIdx.x];
    u64 rows = quarter.row_sets[mark_in(group) / (u32)quarter.cells];
    u32 cell = listing.cells[mark_in(group) % (u32)quarter.cells];
    u64 in_order = 0;
    for (u32 left = cell, place = 0; left; left &= left - 1, place++)
        in_order |= (u64)lowest_index(left) << 4 * place;
    auto start_of = [&](u32 choice) {
        Start start = {true, rows, {0, group}, cell};
        for (u32 queen = 0; queen < listing.depth; queen++) {
            u32 column = column_in(in_order, column_in(choice, queen));
            Key square = key_of(diagonals_of(quarter, rows, queen), column);
            start.is_possible &= !(start.head.key & square);
            start.head.key |= square;
            start.head.places |= (u64)column << 4 * queen;
            start.columns ^= 1u << column;
        }
        return start;
    };
    list_group(listing, start_of, [&](u32 at, Placement placement) {
        ((u64 *)listing.list)[at] = for_stream(quarter, placement.places);
    });
}

/* A group is a head. A choice is a set of columns for the tail, numbered as if the head's were
 * not there. So a 0 is slipped in for each of those:
 *
 *     choice   1 0   1 1   0
 *     taken    0 0 1 0 0 1 0
 *     columns  1 0 0 1 1 0 0
 */
KERNEL list_lanes(const Listing listing) {
    const Quarter &quarter = listing.quarter;
    u64 group = listing.groups[blockIdx.x];
    u64 rows = quarter.row_sets[mark_in(group) / (u32)quarter.cells];
    Key key = key_of_head(quarter, rows, group, listing.depth);
    u32 taken = 0;
    for (u32 queen = 0; queen < listing.depth; queen++) taken |= 1u << column_in(group, queen);
    auto start_of = [&](u32 columns) {
        for (u32 left = taken; left; left &= left - 1)
            columns += columns & ~low_bits(lowest_index(left));
        u64 cell = listing.cells[columns | taken];
        return Start{cell != NO_CELL, rows, {key, group + (cell << MARK_SHIFT)}, columns};
    };
    list_group(listing, start_of, [&](u32 at, Placement placement) {
        ((Placement *)listing.list)[at] = placement;
    });
}
