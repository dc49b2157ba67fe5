/* What the stages hand to each other. ../shapes.py has the host's view of the same structs.
 *
 * A KEY is the set of a half board's diagonals that cross the cut. Two halves clash when their
 * keys share a diagonal. TIED marks a half whose word is a tie: see ext/queens/join/units.h.
 *
 *     bit 63                         32    31                                 0
 *     [END] . . . [ the second kind ]    [TIED] . . . [ the first kind ]
 */
typedef u64 Key;
enum : u64 { TIED = 1ull << 31, END = 1ull << 63 };
enum { TOP, BOTTOM };

/* A list of tops and a list of bottoms, whose pairs are yet to be counted. */
struct Task {
    const Key *keys[2];
    Key live; /* the diagonals that may still cause a clash */
    u32 size[2];
    u32 unit;      /* which sum its pairs add to */
    u32 sent_back; /* whether it was a tile, but had too many live diagonals */
};

/* The keys that hold, of the `fixed` diagonals, just those that are `held`. */
struct Filter { Key fixed, held; };

/* How one task is split into up to FAN children. */
struct Plan {
    Filter filter[2][FAN];
    Key live[FAN];
    u32 size[2][FAN], start[2][FAN]; /* of each child's lists, in keys */
    u32 children, padding;
};

/* Up to CHUNK keys of one list: a warp's share of the copying. */
struct Chunk {
    u32 task, side, first;
    u32 offset[FAN]; /* where its keys go, within each child's list */
};

/* What one pass has made so far. */
struct Totals { u64 keys; u32 chunks, tiles, tasks, padding; };

static_assert(sizeof(Plan) == PLAN_BYTES && sizeof(Chunk) == CHUNK_BYTES, "see shapes.py");
static_assert(sizeof(Task) == TASK_BYTES, "see shapes.py");
static_assert(FAN <= LANES, "a lane looks after each child");

/* A TILE is a task so small that it is quicker to count than to split. Counting costs
 * tops x bottoms, and splitting costs tops + bottoms. One block counts a tile, so it is short. */
DEVICE bool is_tile(float tops, float bottoms, u64 limit) {
    const float longest = 50000;
    return tops * bottoms < limit * (tops + bottoms) && tops + bottoms < longest;
}
