/* Leave out of the stream the placements that a sheaf's head attacks. Each of its queens attacks
 * about two in three. Sheaves come in the order of their heads, so the next one can begin from the
 * list that its first queens have left already. */

enum : u32 { MOST_LEVELS = 8, READS = 8 /* that a thread has under way at once */ };

/* The lists lie one after another in the block's scratch. Level 0 is the slab itself. */
struct Level { Key taken; Survivors left; u32 scratch_used; };

/* For each of a queen's two diagonals, the column where it crosses each row of the stream. Those
 * lie as a placement's places do, with 15 where it misses the row. */
struct Crossings { u64 along[2]; };

DEVICE Crossings crossings_of(const Quarter &stream, u64 rows, Key square) {
    Crossings crossings = {{~0ull, ~0ull}};
    for (u32 queen = 0; queen < stream.queens; queen++) {
        Diagonals row = diagonals_of(stream, rows, queen);
        u64 one = min(lowest_index(square) - row.sum, 15u);
        u64 other = min(lowest_index(square >> 32) - row.difference, 15u);
        crossings.along[0] ^= (15 - one) << stream_shift(stream, queen);
        crossings.along[1] ^= (15 - other) << stream_shift(stream, queen);
    }
    return crossings;
}

/* A queen on a crossing makes four bits of a difference 0. Only such a field can gain its top bit
 * when 1 is taken from it. */
DEVICE bool is_attacked(u64 places, Crossings crossings) {
    const u64 ONES = 0x111111111111;
    u64 one = places ^ crossings.along[0], other = places ^ crossings.along[1];
    return (((one - ONES) & ~one) | ((other - ONES) & ~other)) & 8 * ONES;
}

/* Keep their order, and return how many there are. Those past `room` are not written. */
DEVICE u32 thin(Survivors from, Crossings crossings, u64 *to, u32 room) {
    __shared__ u32 found_by_warp[2][WARP]; /* two take turns, which spares a barrier */
    u32 count = 0, turn = 0;
    for (u32 first = 0; first < from.count; first += READS * blockDim.x, turn ^= 1) {
        u64 read[READS];
        u32 safe[READS], found = 0;
#pragma unroll
        for (u32 k = 0; k < READS; k++) {
            u32 at = first + (warp_number() * READS + k) * WARP + place_in_warp();
            read[k] = at < from.count ? __ldcg(from.at + at) : crossings.along[0];
        }
#pragma unroll
        for (u32 k = 0; k < READS; k++) {
            safe[k] = __ballot_sync(ALL, !is_attacked(read[k], crossings));
            found += __popc(safe[k]);
        }
        if (!place_in_warp()) found_by_warp[turn][warp_number()] = found;
        __syncthreads();
        u32 other = place_in_warp();
        u32 by_other = other < warps_in_block() ? found_by_warp[turn][other] : 0;
        u32 next = count + __reduce_add_sync(ALL, other < warp_number() ? by_other : 0);
        count += __reduce_add_sync(ALL, by_other);
#pragma unroll
        for (u32 k = 0; k < READS; k++) {
            u32 at = next + place_among(safe[k]);
            if (safe[k] >> place_in_warp() & 1 && at < room) __stcg(to + at, read[k]);
            next += __popc(safe[k]);
        }
    }
    return count;
}

/* Bring the levels up to date for a head, and return the last. Thinning only saves work, so
 * where a list does not fit, the longer one before it does as well. */
DEVICE Survivors survivors_of(const Meeting &meeting, u64 stream_rows, u64 lane_rows, u64 head,
                              Level *levels) {
    u64 *scratch = meeting.scratch + blockIdx.x * meeting.scratch_size;
    Level *level = levels;
    for (u32 queen = 0; queen < meeting.depth; queen++) {
        Key square = key_of(diagonals_of(meeting.lanes, lane_rows, queen), column_in(head, queen));
        Level before = *level++;
        Key taken = before.taken | square;
        if (level->taken == taken) continue;
        __syncthreads(); /* some warps may still be reading the old list */
        u64 *to = scratch + before.scratch_used;
        u32 room = meeting.scratch_size - before.scratch_used;
        u32 count = thin(before.left, crossings_of(meeting.stream, stream_rows, square), to, room);
        if (!threadIdx.x) {
            *level = {taken, before.left, before.scratch_used};
            if (count <= room) *level = {taken, {to, count}, before.scratch_used + count};
            level[1].taken = 0;
        }
        __syncthreads();
    }
    return level->left;
}
