/* Stage 4: count a tile's pairs that share no diagonal. One block takes one tile.
 *
 * Keys are first shortened to 32 bits. The shorter list then makes tables, 256 keys at a time.
 * For each byte of a key, and each value of that byte, an ENTRY has a bit for each of the 256 that
 * misses it. A QUERY, from the longer list, finds all its partners with four look-ups:
 *
 *     query       byte 3    byte 2    byte 1    byte 0
 *                   |         |         |         |
 *     partners = 10110.. & 11100.. & 10111.. & 11110..  =  10100..
 */
enum : u32 { TILE_THREADS = 256, SLAB = 3072 }; /* a slab of queries fits in shared memory */
enum : u32 { SHORT_TIED = (u32)TIED };

/* Only the diagonals that both lists hold matter. Those of the low word are KEPT where they are.
 * The high word is rotated so that most of its own land in the holes, and again for the rest.
 *
 *     low word    a . b . . c      kept
 *     high word   . . x . y z
 *     move 1      . x . y . .      z would land on c, so it waits
 *     move 2      . . . . z .
 *     short key   a x b y z c
 */
struct Move { u32 by, landed; };

/* A block's shared memory. */
struct Tiling {
    uint4 table[256][8]; /* a row for each value of a byte: four entries, of two halves each */
    u32 planes[8][33];   /* [bit of a byte][8 x byte + warp]. The 33rd spreads them over banks. */
    u32 queries[SLAB];
    u32 held[2][2]; /* [side][word]: the diagonals that any of that list's keys holds */
    u32 move_count;
    Move moves[32];
};

DEVICE void find_held_diagonals(Tiling &block, const Task &task) {
    if (threadIdx.x < 4) block.held[threadIdx.x / 2][threadIdx.x % 2] = 0;
    __syncthreads();
#pragma unroll
    for (u32 side = TOP; side <= BOTTOM; side++) {
        Key any = 0;
#pragma unroll 4
        for (u32 i = threadIdx.x; i < task.size[side]; i += TILE_THREADS) any |= task.keys[side][i];
        u32 low = __reduce_or_sync(ALL, (u32)any), high = __reduce_or_sync(ALL, (u32)(any >> 32));
        if (lane_number() == 0) {
            atomicOr(&block.held[side][0], low);
            atomicOr(&block.held[side][1], high);
        }
    }
    __syncthreads();
}

/* One warp does this. A lane tries each of the 32 rotations. */
DEVICE void plan_moves(Tiling &block, u32 holes, u32 movers) {
    u32 count = 0;
    for (; movers; count++) {
        u32 landing = __popc(rotated_right(movers, lane_number()) & holes);
        u32 by = __reduce_max_sync(ALL, landing * LANES + lane_number()) % LANES;
        u32 landed = rotated_right(movers, by) & holes;
        if (lane_number() == 0) block.moves[count] = Move{by, landed};
        holes ^= landed;
        movers ^= rotated_right(landed, 32 - by);
    }
    if (lane_number() == 0) block.move_count = count;
}

DEVICE u32 shortened(const Tiling &block, Key key, u32 kept) {
    u32 bits = (u32)key & kept;
    for (u32 i = 0; i < block.move_count; i++)
        bits |= rotated_right((u32)(key >> 32), block.moves[i].by) & block.moves[i].landed;
    return bits;
}

/* Each warp fills 32 rows, and each lane one word of them: one byte's, for one warp's keys. The
 * entry for a value is the entry for that value less its lowest bit, less the keys with that bit:
 *
 *     entry[0110] = entry[0100] & misses[1]
 */
DEVICE void fill_table(Tiling &block, u32 keys_left) {
    u32 lane = lane_number(), before = lane % 8 * LANES, misses[8], entry[32];
#pragma unroll
    for (u32 bit = 0; bit < 8; bit++) misses[bit] = ~block.planes[bit][lane];
    if (lane / 8 == 3) misses[7] = ALL; /* TIED is no diagonal */
    entry[0] = keys_left > before ? low_bits(keys_left - before) : 0;
#pragma unroll
    for (u32 bit = 5; bit < 8; bit++)
        if (warp_number() * LANES >> bit & 1) entry[0] &= misses[bit];
#pragma unroll
    for (u32 value = 0; value < 32; value++) {
        u32 lowest = value & 1 ? 0 : value & 2 ? 1 : value & 4 ? 2 : value & 8 ? 3 : 4;
        if (value) entry[value] = entry[value & (value - 1)] & misses[lowest];
        ((u32 *)block.table[warp_number() * LANES + value])[lane] = entry[value];
    }
}

/* A bit for each of the table's 256 keys. An odd lane holds the two halves the other way round. */
struct KeySet { uint4 first, second; };

DEVICE uint4 both(uint4 a, uint4 b) { return uint4{a.x & b.x, a.y & b.y, a.z & b.z, a.w & b.w}; }
DEVICE KeySet both(KeySet a, KeySet b) { return {both(a.first, b.first), both(a.second, b.second)}; }
DEVICE u32 size_of(uint4 a) { return __popc(a.x) + __popc(a.y) + __popc(a.z) + __popc(a.w); }
DEVICE u32 size_of(KeySet a) { return size_of(a.first) + size_of(a.second); }
DEVICE u32 any_of(uint4 a) { return a.x | a.y | a.z | a.w; }

DEVICE KeySet tied_keys(const Tiling &block) {
    const u32 *plane = block.planes[7] + 8 * 3; /* bit 7 of byte 3 */
    const u32 *a = plane + lane_number() % 2 * 4, *b = plane + 4 - lane_number() % 2 * 4;
    return {{a[0], a[1], a[2], a[3]}, {b[0], b[1], b[2], b[3]}};
}

/* Shared memory serves 8 lanes at once, if each reads a different one of a row's 8 columns. So
 * neighbouring lanes take the four bytes, and the two halves, in different orders:
 *
 *     lane             0  1  2  3  4  5  6  7
 *     its 1st column   0  1  2  3  4  5  6  7      byte = column / 2
 *         2nd          1  0  3  2  5  4  7  6      half = column % 2
 *         3rd          2  3  4  5  6  7  0  1
 */
DEVICE KeySet partners_of(const Tiling &block, u32 query) {
    KeySet partners = {{ALL, ALL, ALL, ALL}, {ALL, ALL, ALL, ALL}};
    u32 bytes = rotated_right(query, lane_number() % 8 / 2 * 8);
#pragma unroll
    for (u32 turn = 0; turn < 4; turn++) {
        const uint4 *row = block.table[bytes >> 8 * turn & 255];
        u32 column = (lane_number() + 2 * turn) % 8;
        partners = both(partners, KeySet{row[column], row[column ^ 1]});
    }
    return partners;
}

/* A pair counts twice, for its reflection, unless either half is a tie. Ties are rare. */
DEVICE u32 weighed_pairs(const Tiling &block, u32 query, KeySet tied) {
    KeySet partners = partners_of(block, query), tied_partners = both(partners, tied);
    u32 count = size_of(partners);
    if (query & SHORT_TIED) return count;
    if (any_of(tied_partners.first) | any_of(tied_partners.second))
        return 2 * count - size_of(tied_partners);
    return 2 * count;
}

/* The pairs that the slab makes with all the keys. Every lane gets its warp's sum. */
DEVICE u64 count_slab(Tiling &block, u32 query_count, const Key *keys, u32 key_count, u32 kept) {
    u64 total = 0;
    for (u32 first = 0; first < key_count; first += TILE_THREADS) {
        u32 own = first + threadIdx.x, lane = lane_number();
        u32 key = own < key_count ? shortened(block, keys[own], kept) : 0;
        block.planes[lane % 8][lane / 8 * 8 + warp_number()] = transposed(key);
        __syncthreads();
        fill_table(block, key_count - first);
        KeySet tied = tied_keys(block);
        __syncthreads();
        u32 pairs = 0;
        for (u32 i = threadIdx.x; i < query_count; i += TILE_THREADS)
            pairs += weighed_pairs(block, block.queries[i], tied);
        total += __reduce_add_sync(ALL, pairs);
    }
    return total;
}

/* A tile whose keys will not shorten to 32 bits is sent back, to be split `later`. */
KERNEL __launch_bounds__(TILE_THREADS, 4)
count_tiles(const Task *tiles, Totals *totals, Task *later, u64 *sums) {
    __shared__ Tiling block;
    const Task &task = tiles[blockIdx.x];
    find_held_diagonals(block, task);
    u32 low = block.held[TOP][0] & block.held[BOTTOM][0] & ~SHORT_TIED;
    u32 high = block.held[TOP][1] & block.held[BOTTOM][1];
    if ((u32)(__popc(low) + __popc(high)) > TILE_DIAGONALS) {
        if (threadIdx.x == 0) {
            Task &again = later[atomicAdd(&totals->tasks, 1u)];
            again = task;
            again.live = (Key)high << 32 | low;
            again.sent_back = true;
        }
        return;
    }
    u32 kept = low | SHORT_TIED;
    if (warp_number() == 0) plan_moves(block, ~kept, high);
    __syncthreads();

    u32 shorter = task.size[TOP] <= task.size[BOTTOM] ? TOP : BOTTOM;
    const Key *keys = task.keys[shorter], *queries = task.keys[1 - shorter];
    u32 key_count = task.size[shorter], query_count = task.size[1 - shorter];
    u32 slabs = (query_count + SLAB - 1) / SLAB, slab = (query_count + slabs - 1) / slabs;
    u64 total = 0;
    for (u32 start = 0; start < query_count; start += slab) {
        u32 size = min(slab, query_count - start);
        /* Each thread reads back only the queries that it wrote, so no barrier is needed. */
        for (u32 i = threadIdx.x; i < size; i += TILE_THREADS)
            block.queries[i] = shortened(block, queries[start + i], kept);
        total += count_slab(block, size, keys, key_count, kept);
    }
    if (lane_number() == 0) atomicAdd(sums + task.unit, total);
}
