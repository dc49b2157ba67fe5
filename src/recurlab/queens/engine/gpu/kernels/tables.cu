/* Which lanes of a sheaf share no diagonal with a placement of the stream.
 *
 * For each two rows of the stream, a table has the lanes that queens there leave safe. Two queens
 * are one byte of a placement's places, so that byte is the entry to look up:
 *
 *     safe = table[0][byte 0] & table[1][byte 1] & table[2][byte 2]
 *
 * A gang reads one whole entry, which shared memory serves in one step.
 */

enum : u32 { ENTRY_BYTES = SHEAF / 8, NO_LANES = 15 /* the places of a column that is not there */ };

DEVICE u32 table_entries(const Quarter &stream) { return 16 * stream.width; }
DEVICE u32 look_ups_for(const Quarter &stream) { return max(((u32)stream.queens + 1) / 2, 1u); }
DEVICE Slice *first_table() { return (Slice *)(&shared() + 1); }

/* The first table is short if it has only one row. This counts in entries. */
DEVICE u32 start_of_table(const Quarter &stream, u32 table) {
    bool first_is_short = stream.queens % 2 || !stream.queens;
    return table && first_is_short ? 16 + (table - 1) * table_entries(stream)
                                   : table * table_entries(stream);
}

DEVICE Slice *after_tables(const Quarter &stream) {
    return first_table() + start_of_table(stream, look_ups_for(stream)) * SLICES;
}

/* Lanes past the sheaf's end attack every square. */
DEVICE void fill_planes(const Meeting &meeting, Span sheaf) {
    for (u32 lane = threadIdx.x; lane < SHEAF; lane += blockDim.x) {
        Placement placement = {~(Key)0, 0};
        if (sheaf.first + lane < sheaf.end) placement = meeting.lane_list[sheaf.first + lane];
        u32 slice = lane / SLICE, word = lane / 32 % 4;
        shared().plane[place_in_warp()][slice].word[word] = transposed(placement.key);
        shared().plane[32 + place_in_warp()][slice].word[word] = transposed(placement.key >> 32);
        u32 mark = mark_in(placement.places), cells = meeting.lanes.cells;
        shared().row[lane] = mark / cells * (u32)meeting.lane_set_step +
                             mark % cells * (u32)meeting.lane_cell_step;
    }
}

DEVICE void leave_out(Slice &safe, u32 diagonal) {
    Slice attacking = shared().plane[diagonal][slice_number()];
    FOR_WORDS(w) safe.word[w] &= ~attacking.word[w];
}

/* `head` is the key that all the lanes share. What it attacks is quickly dealt with. */
DEVICE void fill_tables(const Quarter &stream, u64 rows, Key head) {
    u32 queens = stream.queens, columns = low_bits(stream.width);
    for (u32 t = 0, queen = 0; t < look_ups_for(stream); t++) {
        Slice *table = first_table() + start_of_table(stream, t) * SLICES;
        bool has_first = queens > 0, has_second = has_first && (queens - queen) % 2 == 0;
        Diagonals first = diagonals_of(stream, rows, queen);
        Diagonals second = diagonals_of(stream, rows, queen + 1);
        u32 xs = has_first ? columns & ~attacked_columns(first, head) : 1;
        u32 ys = has_second ? columns & ~attacked_columns(second, head) : 1;
        u32 entries = has_second ? table_entries(stream) : 16;
        for (u32 entry = threadIdx.x / SLICES; entry < entries; entry += blockDim.x / SLICES) {
            u32 x = entry % 16, y = entry / 16;
            Slice safe = {};
            if (xs >> x & ys >> y & 1) {
                safe = {ALL, ALL, ALL, ALL};
                leave_out(safe, has_first ? first.sum + x : 31); /* only padding is on 31 */
                if (has_first) leave_out(safe, 32 + first.difference + x);
                if (has_second) leave_out(safe, second.sum + y);
                if (has_second) leave_out(safe, 32 + second.difference + y);
            }
            table[entry * SLICES + slice_number()] = safe;
        }
        queen += 1 + has_second;
    }
}

/* A thread's way to the tables. Placements that follow each other often have the same first
 * queens, so it keeps the first table's last entry. */
template <u32 LOOK_UPS> struct Tables {
    u32 start[LOOK_UPS]; /* where its slice lies in each table's first entry, in bytes */
    u32 kept_at = ALL;
    Slice kept = {};

    DEVICE Tables(const Quarter &stream) {
#pragma unroll
        for (u32 t = 0; t < LOOK_UPS; t++)
            start[t] = start_of_table(stream, t) * ENTRY_BYTES + slice_number() * sizeof(Slice);
    }

    /* __dp4a multiplies bytes by bytes, and adds them up. Here it picks one, and scales it. */
    DEVICE u32 address_in(u32 t, u64 places) const {
        return __dp4a((u32)(places >> t / 4 * 32), ENTRY_BYTES << t % 4 * 8, start[t]);
    }

    DEVICE static Slice entry_at(u32 at) { return *(Slice *)((char *)first_table() + at); }

    DEVICE Slice safe_lanes(u64 places) {
        u32 first_at = address_in(0, places);
        if (first_at != kept_at) kept = entry_at(first_at);
        kept_at = first_at;
        Slice safe = kept;
#pragma unroll
        for (u32 t = 1; t < LOOK_UPS; t++) {
            Slice entry = entry_at(address_in(t, places));
            FOR_WORDS(w) safe.word[w] &= entry.word[w];
        }
        return safe;
    }
};
