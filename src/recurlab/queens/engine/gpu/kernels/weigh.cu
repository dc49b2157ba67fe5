/* Multiply each of the light colour's counts by how many states its own stands for. That is the
 * share of its rows, times the lesser share of its columns: see ext/queens/colours/units.h. */

/* The matrix has a row for each member of the band, set of odd rows, and cell of the lanes. */
struct Weighing {
    u32 *matrix;
    u16 *brief;
    u64 row_count;
    u64 stride;
    u64 odd_sets;
    u64 lane_cells;
    u64 stream_cells;
    const u8 *row_shares; /* each of these three has a row for each member */
    const u8 *lane_shares;
    const u8 *stream_shares;
};

/* A warp takes a row. */
KERNEL weigh(const Weighing weighing) {
    u32 row = blockIdx.x * warps_in_block() + warp_number();
    if (row >= weighing.row_count) return;
    u32 lane_cells = weighing.lane_cells, rows = row / lane_cells;
    u32 member = rows / (u32)weighing.odd_sets;
    u32 of_rows = weighing.row_shares[rows];
    u32 of_lanes = weighing.lane_shares[member * lane_cells + row % lane_cells];
    const u8 *of_stream = weighing.stream_shares + member * weighing.stream_cells;
    u32 *counts = weighing.matrix + row * weighing.stride;
    u16 *brief = weighing.brief + row * weighing.stride;
    for (u32 cell = place_in_warp(); cell < weighing.stream_cells; cell += WARP) {
        u32 worth = counts[cell] * of_rows * min(of_lanes, (u32)of_stream[cell]);
        counts[cell] = worth;
        brief[cell] = min(worth, (u32)FULL_BRIEF);
    }
}
