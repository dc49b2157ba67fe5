/* Count the safe pairs of each cell of the lanes with each cell of the stream. A gang takes one
 * cell of the stream at a time.
 *
 * The lanes of a byte are all of one cell, so counting ones by the byte keeps the cells apart.
 * Counting ones is slow. So the safe lanes of eight placements are first added up bit by bit, and
 * only the carries, which are worth eight each, are counted at once.
 */

enum : u32 {
    MOST_DENSE_LOOK_UPS = 4, /* so the low word of the places is enough */
    MOST_EIGHTS = 31,        /* each adds up to 8 to a byte */
};

struct Tally { Slice ones, twos, fours, counted_eights; };

/* Add two bits to `sum` in each lane, and return the carries. */
DEVICE Slice add_two(Slice &sum, Slice a, Slice b) {
    Slice carries;
    FOR_WORDS(w) {
        carries.word[w] = (a.word[w] & b.word[w]) | ((a.word[w] | b.word[w]) & sum.word[w]);
        sum.word[w] ^= a.word[w] ^ b.word[w];
    }
    return carries;
}

/* Add up neighbouring bits, then pairs, then nibbles. */
DEVICE u32 ones_by_byte(u32 bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (bits + (bits >> 4)) & 0x0f0f0f0f;
}

/* A gang's threads read eight placements between them, and hand them round. */
struct Eight { u32 places[8 / SLICES]; };

DEVICE Eight read_eight(const u64 *list, u32 first, u32 end) {
    Eight read;
#pragma unroll
    for (u32 k = 0; k < 8 / SLICES; k++) {
        u32 at = first + k * SLICES + slice_number();
        read.places[k] = at < end ? __ldcg((const u32 *)(list + at)) : (u32)NO_LANES;
    }
    return read;
}

/* `cell` is what is left of it. */
template <u32 LOOK_UPS>
DEVICE void add_eight(Tally &tally, Tables<LOOK_UPS> &tables, Eight read, Span cell) {
    Slice fours[2] = {};
#pragma unroll
    for (u32 half = 0; half < 2; half++) {
        u32 places[4];
#pragma unroll
        for (u32 k = 0; k < 4; k++)
            places[k] = __shfl_sync(ALL, read.places[4 * half / SLICES], 4 * half + k, SLICES);
        if (cell.first + 4 * half >= cell.end) continue;
        Slice a = tables.safe_lanes(places[0]);
        a = add_two(tally.ones, a, tables.safe_lanes(places[1]));
        Slice b = tables.safe_lanes(places[2]);
        b = add_two(tally.ones, b, tables.safe_lanes(places[3]));
        fours[half] = add_two(tally.twos, a, b);
    }
    Slice eights = add_two(tally.fours, fours[0], fours[1]);
    if (has_lanes(eights)) FOR_WORDS(w) tally.counted_eights.word[w] += ones_by_byte(eights.word[w]);
}

/* `column` is the place in the matrix's first row. Neighbouring bytes often share a row. */
template <Method METHOD> DEVICE u64 settle(const Tally &tally, const Slice *byte_rows, u32 *column) {
    u64 worth = 0;
    u32 count = 0;
    Slice rows = byte_rows[slice_number()];
    FOR_WORDS(w) {
        u32 rest = ones_by_byte(tally.ones.word[w]) + 2 * ones_by_byte(tally.twos.word[w]) +
                   4 * ones_by_byte(tally.fours.word[w]);
        Slice next_rows = w < 3 ? byte_rows[(w + 1) * SLICES + slice_number()] : Slice{ALL};
#pragma unroll
        for (u32 byte = 0; byte < 4; byte++) {
            count = __dp4a(rest, 1u << 8 * byte, count);
            count = __dp4a(tally.counted_eights.word[w], 8u << 8 * byte, count);
            u32 row = rows.word[byte];
            bool ends_row = row != (byte < 3 ? rows.word[byte + 1] : next_rows.word[0]);
            bool is_due = ends_row && count;
            if (METHOD == TALLY && is_due) atomicAdd(column + row, count);
            if (METHOD != TALLY) worth += (u64)count * (is_due ? __ldg(column + row) : 0);
            count = ends_row ? 0 : count;
        }
        rows = next_rows;
    }
    return worth;
}

/* The first of the survivors whose mark is at least this. */
DEVICE u32 first_marked(Survivors left, u32 mark) {
    u32 low = 0, high = left.count;
    while (low < high) {
        u32 middle = (low + high) / 2;
        if (mark_in(__ldcg(left.at + middle)) < mark) low = middle + 1;
        else high = middle;
    }
    return low;
}

/* It lies where the sparse kernel has its queues. */
struct Cells {
    Slice byte_rows[4 * SLICES]; /* for each word of a slice, each thread's four rows */
    u32 start[MOST_SLAB_CELLS + 1];
};

static_assert(sizeof(Cells) <= CELLS_BYTES, "shapes.py leaves too little room");

DEVICE void find_cells(Cells &cells, Slab slab, Survivors left) {
    for (u32 cell = threadIdx.x; cell <= slab.cells; cell += blockDim.x)
        cells.start[cell] = first_marked(left, slab.first_mark + cell);
}

DEVICE void begin_sheaf(Cells &cells) {
    for (u32 byte = threadIdx.x; byte < SHEAF / 8; byte += blockDim.x)
        cells.byte_rows[byte / 4 % 4 * SLICES + byte / 16].word[byte % 4] = shared().row[8 * byte];
}

/* `columns` is the place of the slab's first cell in the matrix's first row, and `next` is the
 * first cell that no warp has taken. */
template <u32 LOOK_UPS, Method METHOD>
DEVICE u64 meet_densely(const Quarter &stream, Cells &cells, u32 cell_count, const u64 *list,
                        u32 &next, u32 *columns) {
    Tables<LOOK_UPS> tables(stream);
    u64 worth = 0;
    for (;;) {
        u32 first = __shfl_sync(ALL, place_in_warp() ? 0 : atomicAdd(&next, (u32)GANGS), 0);
        if (first >= cell_count) return worth;
        u32 number = min(first + gang_number(), cell_count);
        Span cell = {cells.start[number], cells.start[min(number + 1, cell_count)]};
        u32 eights = (__reduce_max_sync(ALL, cell.end - cell.first) + 7) / 8;
        Eight next = read_eight(list, cell.first, cell.end);
        for (u32 done = 0; done < eights;) {
            Tally tally = {};
            for (u32 end = min(done + MOST_EIGHTS, eights); done < end; done++, cell.first += 8) {
                Eight read = next;
                next = read_eight(list, cell.first + 8, cell.end); /* on its way, meanwhile */
                add_eight(tally, tables, read, cell);
            }
            worth += settle<METHOD>(tally, cells.byte_rows, columns + number);
        }
    }
}
