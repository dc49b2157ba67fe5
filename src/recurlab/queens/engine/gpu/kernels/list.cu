/* Stage 1: list a half's keys. A half is a near strip with a far strip above it.
 *
 *     . Q . . . . . .    far: up to 8 rows
 *     . . . . . Q . .
 *     - - - - - - - -
 *     Q . . . . . . .    near: up to 6 rows
 *     . . . . . . Q .
 *     ===============    the cut
 *
 * A SHARING says which of the half's columns the near strip gets. One block takes one sharing. It
 * finds each strip's safe placements, and writes a key for each near and far that fit together.
 *
 * A strip sees only its own columns, so it is a grid of at most 8 by 8, and a set of its squares
 * is 64 bits: bit 8 x row + column. An ORDER gives each row its column, in 4 bits.
 */
struct Half {
    Key *keys;
    u64 size;     /* the kernel counts every key here, even those that it has no room for */
    u32 capacity; /* of `keys` */
    u32 columns, centre_queen;
    int first_word, last_word, ties[2];
    u32 first_sharing, sharing_step; /* a step above 1 lists a slice of the half */
    u32 unit;                        /* which sum its pairs add to */
};

static_assert(sizeof(Half) == HALF_BYTES, "see shapes.py");

enum { NEAR, FAR };
enum : u32 {
    LIST_THREADS = 128,
    NEAR_GROUPS = 23, /* of 32 placements, since six rows have up to 720 */
    FAR_ROUND = 1024, /* orders that are tried at a time */
    OUTBOX = 160,     /* keys that a warp gathers before it writes them */
};

struct Strip {
    int rows, column[8];
    u64 attacks[64]; /* for each square, the squares farther from the cut that it attacks */
    Key key[64];
    u32 found; /* how many safe orders */
};

/* A block's shared memory. */
struct Listing {
    Strip strip[2];
    u64 shadow[64]; /* for each near square, the far squares that it attacks */
    u32 near_order[NEAR_GROUPS * LANES], far_order[FAR_ROUND];
    Key near_key[NEAR_GROUPS * LANES];
    unsigned char near_word[NEAR_GROUPS * LANES];
    u32 blockers[NEAR_GROUPS][64]; /* for each far square, the near placements that attack it */
    Key outbox[LIST_THREADS / LANES][OUTBOX];
};

/* A queen's two diagonals, where they cross the cut. A bottom is listed upside down, so its two
 * kinds change places. */
DEVICE Key queen_key(int n, int side, int depth, int column) {
    int left = column - depth - 1, right = column + depth;
    Key first = left >= 0 ? 1ull << left : 0, second = right < n - 1 ? 1ull << right : 0;
    return side == TOP ? first | second << 32 : second | first << 32;
}

DEVICE u32 factorial(int rows) {
    u32 product = 1;
    for (; rows > 1; rows--) product *= rows;
    return product;
}

DEVICE u32 square_in(u32 order, int row) { return 8 * row + (order >> 4 * row & 7); }

/* A thread looks after each column of the board. */
DEVICE void share_columns(Listing &block, u32 columns, u32 sharing) {
    u32 column = threadIdx.x;
    if (column < 32 && columns >> column & 1) {
        u32 rank = __popc(columns & low_bits(column));
        int owner = sharing >> rank & 1 ? NEAR : FAR;
        u32 same_owner = owner == NEAR ? sharing : ~sharing;
        block.strip[owner].column[__popc(same_owner & low_bits(rank))] = column;
    }
    if (threadIdx.x == 0) {
        block.strip[NEAR].rows = __popc(sharing);
        block.strip[FAR].rows = __popc(columns) - __popc(sharing);
        block.strip[NEAR].found = block.strip[FAR].found = 0;
    }
}

/* What a queen in `column` attacks in a strip, if she stands at the strip's `row`. That is
 * negative for a queen who is nearer the cut than the whole strip. */
DEVICE u64 attacked_in(const Strip &strip, int row, int column) {
    u64 squares = 0;
    for (int other = 0; other < strip.rows; other++) {
        int hit = row + abs(strip.column[other] - column);
        if (hit > row && hit >= 0 && hit < strip.rows) squares |= 1ull << (8 * hit + other);
    }
    return squares;
}

/* A thread looks after each square of each strip. */
DEVICE void describe_squares(Listing &block, int n, int side, bool centre_queen) {
    int which = threadIdx.x / 64, square = threadIdx.x % 64, row = square / 8;
    int near_rows = block.strip[NEAR].rows;
    Strip &strip = block.strip[which];
    if (row >= strip.rows || square % 8 >= strip.rows) return;

    int column = strip.column[square % 8], gap = centre_queen && side == TOP ? 1 : 0;
    strip.key[square] = queen_key(n, side, gap + row + (which == FAR ? near_rows : 0), column);
    strip.attacks[square] = attacked_in(strip, row, column);
    if (centre_queen && strip.key[square] & queen_key(n, TOP, 0, n / 2))
        strip.attacks[square] |= 1ull << square; /* it attacks itself, so it is never safe */
    if (which == NEAR)
        block.shadow[square] = attacked_in(block.strip[FAR], row - near_rows, column);
}

DEVICE void find_safe_orders(Strip &strip, const u32 *orders, u32 first, u32 end, u32 *safe) {
    for (u32 i = first + threadIdx.x; i < end; i += LIST_THREADS) {
        u32 order = orders[i];
        u64 queens = 0, attacked = 0;
        for (int row = 0; row < strip.rows; row++) {
            queens |= 1ull << square_in(order, row);
            attacked |= strip.attacks[square_in(order, row)];
        }
        if (!(queens & attacked)) safe[atomicAdd(&strip.found, 1u)] = order;
    }
}

/* A strip's key, and its part of the half's word. */
struct Placement { Key key; int word; };

DEVICE Placement placement_of(const Strip &strip, u32 order, int n) {
    Placement placed = {0, 0};
    for (int row = 0; row < strip.rows; row++) {
        u32 square = square_in(order, row);
        placed.key |= strip.key[square];
        placed.word = 2 * placed.word + (strip.column[square % 8] >= n / 2 ? 1 : 0);
    }
    return placed;
}

/* Turn the near placements' shadows on their side. A far placement then meets 32 of them with
 * one look-up for each of its queens.
 *
 *                  far squares                  near placements
 *     near 0       0 1 0 0 1 ..      square 0   0 1 0 ..
 *     near 1       1 0 0 1 0 ..  ->  square 1   1 0 1 ..
 *     near 2       0 1 1 0 0 ..      square 2   0 0 1 ..
 */
DEVICE void table_near_placements(Listing &block, int n) {
    const Strip &near = block.strip[NEAR];
    for (u32 i = threadIdx.x; i - lane_number() < near.found; i += LIST_THREADS) {
        u64 shadow = 0;
        if (i < near.found) {
            Placement placed = placement_of(near, block.near_order[i], n);
            block.near_key[i] = placed.key;
            block.near_word[i] = placed.word;
            for (int row = 0; row < near.rows; row++)
                shadow |= block.shadow[square_in(block.near_order[i], row)];
        }
        block.blockers[i / LANES][lane_number()] = transposed((u32)shadow);
        block.blockers[i / LANES][32 + lane_number()] = transposed((u32)(shadow >> 32));
    }
}

/* A warp writes many keys at once, so that the warps seldom queue for `size`. */
struct Outbox { Key *keys; u32 filled; Half *half; };

DEVICE void send(Outbox &outbox) {
    __syncwarp();
    u32 start = 0, capacity = outbox.half->capacity;
    if (lane_number() == 0)
        start = (u32)min(atomicAdd(&outbox.half->size, (u64)outbox.filled), (u64)capacity);
    start = __shfl_sync(ALL, start, 0);
    for (u32 i = lane_number(); i < outbox.filled && start + i < capacity; i += LANES)
        outbox.half->keys[start + i] = outbox.keys[i];
    outbox.filled = 0;
    __syncwarp();
}

DEVICE void post(Outbox &outbox, bool has_key, Key key) {
    u32 writers = __ballot_sync(ALL, has_key);
    if (has_key) outbox.keys[outbox.filled + place_among(writers)] = key;
    outbox.filled += __popc(writers);
    if (outbox.filled > OUTBOX - LANES) send(outbox);
}

/* The words that a unit counts. */
struct Words { int first, last, ties[2]; };

/* Stack each lane's far placement, if it has one, on every near one that fits. */
DEVICE void stack(const Listing &block, int n, Words words, bool has_far, u32 order, Outbox &out) {
    int far_rows = block.strip[FAR].rows;
    u32 near_count = block.strip[NEAR].found;
    Placement far = placement_of(block.strip[FAR], order, n);
    for (u32 first = 0; first < near_count; first += LANES) {
        u32 fitting = has_far ? low_bits(near_count - first) : 0;
#pragma unroll
        for (int row = 0; row < 8; row++)
            if (row < far_rows) fitting &= ~block.blockers[first / LANES][square_in(order, row)];
        for (; __any_sync(ALL, fitting); fitting &= fitting - 1) {
            u32 near = first + (fitting ? __ffs(fitting) - 1 : 0);
            int word = block.near_word[near] << far_rows | far.word;
            bool is_tie = word == words.ties[0] || word == words.ties[1];
            bool is_wanted = is_tie || (word >= words.first && word <= words.last);
            Key key = far.key | block.near_key[near];
            post(out, fitting && is_wanted, is_tie ? key | TIED : key);
        }
    }
}

/* blockIdx.y picks the half: each top is followed by its bottom. blockIdx.x picks the sharing.
 * The first k! of the `orders` move only the first k rows. */
KERNEL __launch_bounds__(LIST_THREADS)
list_halves(u64 n, Half *halves, const u32 *sharings, u64 sharing_count, const u32 *orders) {
    __shared__ Listing block;
    Half *half = halves + blockIdx.y;
    u64 number = half->first_sharing + (u64)blockIdx.x * half->sharing_step;
    /* On an odd board, the last sharings are for the half that has one row more. */
    if (number >= sharing_count || sharings[number] >> __popc(half->columns)) return;

    share_columns(block, half->columns, sharings[number]);
    __syncthreads();
    describe_squares(block, n, blockIdx.y % 2, half->centre_queen);
    __syncthreads();
    Strip &near = block.strip[NEAR], &far = block.strip[FAR];
    find_safe_orders(near, orders, 0, factorial(near.rows), block.near_order);
    __syncthreads();
    table_near_placements(block, n);

    Words words = {half->first_word, half->last_word, {half->ties[0], half->ties[1]}};
    Outbox outbox = {block.outbox[warp_number()], 0, half};
    for (u32 first = 0, total = factorial(far.rows); first < total; first += FAR_ROUND) {
        find_safe_orders(far, orders, first, min(total, first + FAR_ROUND), block.far_order);
        __syncthreads();
        u32 found = far.found;
        for (u32 i = threadIdx.x; i - lane_number() < found; i += LIST_THREADS)
            stack(block, n, words, i < found, block.far_order[min(i, found - 1)], outbox);
        __syncthreads();
        if (threadIdx.x == 0) far.found = 0;
        __syncthreads();
    }
    if (outbox.filled) send(outbox);
}
