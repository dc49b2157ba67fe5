/* One colour's two lists, as they meet. One list becomes LANES: a bit for each placement, in
 * sheaves that share a head. The other is the STREAM, which runs past each sheaf.
 *
 * A thread holds a SLICE of 128 lanes. SLICES neighbours in a warp make a GANG, which holds a whole
 * sheaf, and tests one placement of the stream against it.
 */

enum : u32 { SLICE = 128, SHEAF = SLICE * SLICES, GANGS = WARP / SLICES };

/* What is done with the safe pairs. */
enum Method : u32 {
    TALLY,         /* count them for each pair of cells, and add that to the matrix */
    PRICE_TALLIES, /* count them so, and multiply by what the matrix says they are worth */
    PRICE_EACH,    /* take each one out, and read its worth */
};

struct Span { u32 first, end; };

/* Some cells of one set of rows of the stream. */
struct Slab { u32 first_mark, cells; Span span; };

struct Progress { u64 next_task, total; };

/* A task is one slab with a few sheaves. */
struct Meeting {
    Quarter lanes;
    Quarter stream;
    const Placement *lane_list;
    const u64 *stream_list;
    const Span *sheaves;
    u64 sheaf_count;
    u64 sheaves_in_task;
    const Slab *slabs;
    u64 slab_count;
    u64 depth; /* the queens of a head */
    u32 *matrix;
    const u16 *brief; /* the same in 16 bits, so that the cache holds more */
    u64 lane_set_step; /* how far apart in the matrix two sets of rows lie, or two cells */
    u64 stream_set_step;
    u64 lane_cell_step;
    u64 *scratch;
    u64 scratch_size; /* for each block */
    u64 most_ticks;   /* after which a block begins no new task */
    Progress *progress;
};

/* What is left of a slab, once those that a head attacks are left out. */
struct Survivors { const u64 *at; u32 count; };

struct alignas(16) Slice { u32 word[4]; };

DEVICE u32 slice_number() { return threadIdx.x % SLICES; }
DEVICE u32 gang_number() { return place_in_warp() / SLICES; }

DEVICE bool has_lanes(Slice lanes) {
    return lanes.word[0] | lanes.word[1] | lanes.word[2] | lanes.word[3];
}

#define FOR_WORDS(w) _Pragma("unroll") for (u32 w = 0; w < 4; w++)

/* A block's shared memory begins with this. The tables follow, and then each warp's queue. */
struct Shared {
    Slice plane[64][SLICES + 1]; /* the lanes on each diagonal. The 1 staggers them in memory. */
    u32 row[SHEAF];              /* where each lane's row begins in the matrix */
};

static_assert(sizeof(Shared) == SHARED_BYTES, "shapes.py has another size");

extern __shared__ Slice block_memory[];

DEVICE Shared &shared() { return *(Shared *)block_memory; }
