/* The kernels that count. Each block takes tasks until none is left, or its time is up. */

/* Call a function with the number of look-ups as a constant, so that its loops are unrolled. */
template <u32 N> struct Constant { static constexpr u32 value = N; };

template <u32 MOST, class Function> DEVICE u64 with_constant(u32 number, Function function) {
    if constexpr (MOST > 1)
        if (number < MOST) return with_constant<MOST - 1>(number, function);
    return function(Constant<MOST>());
}

template <Method METHOD> DEVICE u64 do_task(const Meeting &meeting, u32 task, u32 tasks_in_slab) {
    __shared__ Level levels[MOST_LEVELS + 1];
    __shared__ u32 next; /* how far the warps have come in the stream */
    const Quarter &stream = meeting.stream;
    Slab slab = meeting.slabs[task / tasks_in_slab];
    u32 set = slab.first_mark / (u32)stream.cells;
    u32 origin = set * (meeting.stream_set_step - stream.cells);
    Cells &cells = *(Cells *)after_tables(stream);
    Queue &queue = ((Queue *)after_tables(stream))[warp_number()];
    if (!threadIdx.x) {
        levels[0] = {0, {meeting.stream_list + slab.span.first, slab.span.end - slab.span.first}, 0};
        levels[1].taken = 0;
    }
    __syncthreads();

    u32 first = task % tasks_in_slab * meeting.sheaves_in_task;
    u32 end = min(first + meeting.sheaves_in_task, meeting.sheaf_count);
    Key last_head = ~(Key)0;
    u64 total = 0;
    for (u32 number = first; number < end; number++) {
        Span sheaf = meeting.sheaves[number];
        u64 places = meeting.lane_list[sheaf.first].places;
        u64 rows = meeting.lanes.row_sets[mark_in(places) / (u32)meeting.lanes.cells];
        Key head = key_of_head(meeting.lanes, rows, places, meeting.depth);
        Survivors left = survivors_of(meeting, stream.row_sets[set], rows, places, levels);
        if (!left.count) continue;
        __syncthreads(); /* some warps may still be on the last sheaf */
        if (METHOD != PRICE_EACH && head != last_head) find_cells(cells, slab, left);
        last_head = head;
        if (!threadIdx.x) next = 0;
        fill_planes(meeting, sheaf);
        __syncthreads();
        fill_tables(stream, stream.row_sets[set], head);
        if (METHOD != PRICE_EACH) begin_sheaf(cells);
        __syncthreads();
        if constexpr (METHOD == PRICE_EACH)
            total += with_constant<6>(look_ups_for(stream), [&](auto look_ups) {
                return meet_sparsely<look_ups.value>(meeting, queue, left, next, origin);
            });
        else
            total += with_constant<MOST_DENSE_LOOK_UPS>(look_ups_for(stream), [&](auto look_ups) {
                u32 *first_column = meeting.matrix + (origin + slab.first_mark);
                return meet_densely<look_ups.value, METHOD>(stream, cells, slab.cells, left.at,
                                                            next, first_column);
            });
    }
    return total;
}

template <Method METHOD> DEVICE void meet(const Meeting &meeting) {
    __shared__ u32 task;
    u32 tasks_in_slab = (meeting.sheaf_count + meeting.sheaves_in_task - 1) / meeting.sheaves_in_task;
    u64 started = clock64(), total = 0;
    for (bool is_first = true;; is_first = false) {
        __syncthreads();
        if (!threadIdx.x) {
            bool has_time = is_first || clock64() - started < meeting.most_ticks;
            task = has_time ? atomicAdd(&meeting.progress->next_task, 1ull) : (u32)ALL;
        }
        __syncthreads();
        if (task >= tasks_in_slab * meeting.slab_count) break;
        total += do_task<METHOD>(meeting, task, tasks_in_slab);
    }
    for (u32 apart = WARP / 2; apart; apart /= 2) total += __shfl_xor_sync(ALL, total, apart);
    if (!place_in_warp() && total) atomicAdd(&meeting.progress->total, total);
}

KERNEL tally(const Meeting meeting) { meet<TALLY>(meeting); }
KERNEL price_tallies(const Meeting meeting) { meet<PRICE_TALLIES>(meeting); }
KERNEL price_each(const Meeting meeting) { meet<PRICE_EACH>(meeting); }
