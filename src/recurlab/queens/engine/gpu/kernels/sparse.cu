/* Where a colour has many queens, few pairs are safe. So each safe pair is taken out, and what it
 * is worth is read from the other colour's matrix.
 *
 * At any step only a few threads of a warp find one. So their slices wait in a queue until there
 * is one for every thread.
 */

struct Queue {
    Slice lanes[2 * WARP];
    u32 tag[2 * WARP]; /* the placement's mark, and below that the slice's first lane */
};

static_assert(sizeof(Queue) == QUEUE_BYTES, "shapes.py has another size");

/* Returns the queue's new length. */
DEVICE u32 push(Queue &queue, u32 length, Slice lanes, u32 tag) {
    bool has_some = has_lanes(lanes);
    u32 writers = __ballot_sync(ALL, has_some);
    u32 at = length + place_among(writers);
    if (has_some) {
        queue.lanes[at] = lanes;
        queue.tag[at] = tag;
    }
    return length + __popc(writers);
}

/* Clear the first lane of a slice that has some, and return its number. */
DEVICE u32 take_first_lane(Slice &lanes) {
    u32 bits = 0, first = 0;
    FOR_WORDS(w) {
        if (bits) continue;
        bits = lanes.word[w];
        first = 32 * w;
        lanes.word[w] &= bits - 1;
    }
    return first + lowest_index(bits);
}

/* A worth is added one turn after it was asked for, lest the warp wait for it. */
struct Till {
    const Meeting &meeting;
    u32 origin; /* the place in the matrix's first row of a placement with the mark 0 */
    u32 asked_at = 0, brief = 0;
    u64 total = 0;

    DEVICE void add_last() {
        total += brief == FULL_BRIEF ? __ldg(meeting.matrix + asked_at) : brief;
        brief = 0;
    }

    DEVICE void ask(u32 lane, u32 mark) {
        asked_at = origin + shared().row[lane] + mark;
        brief = __ldg(meeting.brief + asked_at);
    }
};

/* Price one lane of each of the last slices. One that has more lanes joins the queue again. */
DEVICE u32 price_some(Queue &queue, u32 length, Till &till) {
    u32 taken = min(length, (u32)WARP), tag = 0;
    Slice lanes = {};
    length -= taken;
    till.add_last();
    __syncwarp();
    if (place_in_warp() < taken) {
        lanes = queue.lanes[length + place_in_warp()];
        tag = queue.tag[length + place_in_warp()];
        till.ask((tag & 0xffff) + take_first_lane(lanes), tag >> 16);
    }
    __syncwarp();
    return push(queue, length, lanes, tag);
}

/* Warps take the stream 32 placements at a time, as they become free. So all stay close together,
 * and read the same few columns of the matrix. Each thread reads one placement. */
DEVICE u64 read_next(Survivors left, u32 &next, u32 &first) {
    first = __shfl_sync(ALL, place_in_warp() ? 0 : atomicAdd(&next, (u32)WARP), 0);
    u32 at = first + place_in_warp();
    return at < left.count ? __ldcg(left.at + at) : (u64)NO_LANES;
}

template <u32 LOOK_UPS>
DEVICE u64 meet_sparsely(const Meeting &meeting, Queue &queue, Survivors left, u32 &next,
                         u32 origin) {
    Tables<LOOK_UPS> tables(meeting.stream);
    Till till = {meeting, origin};
    u32 length = 0, first;
    for (u64 coming = read_next(left, next, first); first < left.count;) {
        u64 read = coming;
        coming = read_next(left, next, first);
#pragma unroll 2
        for (u32 step = 0; step < SLICES; step++) {
            u64 places = __shfl_sync(ALL, read, step, SLICES);
            u32 tag = mark_in(places) << 16 | slice_number() * SLICE;
            length = push(queue, length, tables.safe_lanes(places), tag);
            while (length >= WARP) length = price_some(queue, length, till);
        }
    }
    while (length) length = price_some(queue, length, till);
    till.add_last();
    return till.total;
}
