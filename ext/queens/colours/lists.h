/* List a quarter's placements, a cell at a time.
 *
 * The ways to fill its first few rows are worked out once, and kept as STRIPS. The other rows, the
 * HEAD, are filled by backtracking. Each head is then tested against a whole vector of strips:
 *
 *     strips      a b c d e f g h      those that have the columns which the head leaves
 *     clash       0 1 1 0 1 1 1 0
 *     written     head+a  head+d  head+h
 *
 * The strips are made in the same way, from those that are one row shorter.
 */

enum { TALLEST_STRIP = 5, MARK_SHIFT = 4 * MAX_QUEENS };

/* `places` has each queen's column in four bits. Above those is a MARK, which numbers the cell. */
typedef struct { Key key; uint64_t places; } Placement;

/* Each half of the keys, and of the places, is in an array of its own. A list leaves out the
 * arrays that it does not need. Each has room for a vector past its capacity. */
typedef struct {
    uint32_t *sums, *differences, *low, *high;
    size_t count, capacity;
} List;

enum { KEYS = 1, LOW = 2, HIGH = 4 };

/* Its capacity is 0 if there is no room. */
KERNEL List list_in(Room *room, size_t capacity, int wanted) {
    List list = {.capacity = capacity};
    uint32_t **arrays[] = {&list.sums, &list.differences, &list.low, &list.high};
    int needs[] = {KEYS, KEYS, LOW, HIGH};
    for (int i = 0; i < 4; i++)
        if (wanted & needs[i] && !(*arrays[i] = take(room, (capacity + WORDS) * sizeof(uint32_t))))
            return (List){0};
    return list;
}

INLINE int mark_in(uint32_t high) { return (int)(high >> (MARK_SHIFT - 32)); }

typedef struct { uint32_t first, end; } Stretch;

/* The strips of k rows are in list[k], and those with a set of k columns are at[set] in it. */
typedef struct {
    Quarter quarter;
    int height; /* that has been made so far */
    List list[TALLEST_STRIP + 1];
    Stretch *at;
} Strips;

/* The first `count` words of a vector, or all of them. */
INLINE WordSet first_words(size_t count) {
    return (WordSet)(count < WORDS ? low_bits((int)count) : ALL_WORDS);
}

/* Add the head to each strip of those columns that it does not attack. False if `to` is full. */
INLINE bool add_strips(const Strips *strips, int height, Set columns, Placement head, List *to) {
    List from = strips->list[height], list = *to;
    Stretch stretch = strips->at[columns];
    if (list.count + (stretch.end - stretch.first) > list.capacity) return false;
    Vector head_sums = broadcast((uint32_t)head.key);
    Vector head_differences = broadcast((uint32_t)(head.key >> 32));
    for (size_t i = stretch.first; i < stretch.end; i += WORDS) {
        Vector sums = load(from.sums + i), differences = load(from.differences + i);
        WordSet safe = zero_words((sums & head_sums) | (differences & head_differences));
        safe &= first_words(stretch.end - i);
        Vector where = positions(safe);
        if (list.sums) {
            store(list.sums + list.count, pick(sums, where) | head_sums);
            store(list.differences + list.count, pick(differences, where) | head_differences);
        }
        if (list.low)
            store(list.low + list.count, pick(load(from.low + i), where) | (uint32_t)head.places);
        if (list.high) store(list.high + list.count, broadcast((uint32_t)(head.places >> 32)));
        list.count += size_of(safe);
    }
    to->count = list.count;
    return true;
}

INLINE Placement with_queen(Placement head, const Quarter *quarter, int queen, int x) {
    head.key |= quarter->square[queen][x];
    head.places |= (uint64_t)x << 4 * queen;
    return head;
}

/* With no rows there is one strip, which is empty. False if there is no room. */
KERNEL bool begin_strips(Strips *strips, Quarter quarter, Room *room) {
    List *list = strips->list;
    strips->quarter = quarter;
    strips->height = 0;
    strips->at = take(room, sizeof(Stretch) << quarter.width);
    *list = list_in(room, 1, KEYS | LOW);
    if (!strips->at || !list->capacity) return false;
    list->sums[0] = list->differences[0] = list->low[0] = 0;
    list->count = 1;
    strips->at[0] = (Stretch){0, 1};
    return true;
}

/* The next larger set with as many members. The lowest run of members carries one up, and the
 * rest of that run moves to the bottom: 0111000 gives 1000011. */
INLINE uint32_t next_set(uint32_t set) {
    uint32_t carried = set + (uint32_t)lowest_bit(set);
    return carried | (set ^ carried) >> 2 >> lowest_index(set);
}

/* False if there is no room. */
APART bool raise_strips(Strips *strips, int height, Room *room) {
    const Quarter *quarter = &strips->quarter;
    for (int queen = strips->height; queen < height; queen = ++strips->height) {
        size_t most = strips->list[queen].count * (size_t)(quarter->width - queen);
        List list = list_in(room, most + 1, KEYS | LOW);
        if (!list.capacity) return false;
        uint32_t open = open_columns(quarter, queen, 0);
        uint32_t end = 1u << quarter->width;
        for (uint32_t set = (uint32_t)low_bits(queen + 1); set < end; set = next_set(set)) {
            strips->at[set].first = (uint32_t)list.count;
            for (uint32_t left = set & open; left; left &= left - 1) {
                Placement head = with_queen((Placement){0}, quarter, queen, lowest_index(left));
                add_strips(strips, queen, (Set)(set ^ lowest_bit(left)), head, &list);
            }
            strips->at[set].end = (uint32_t)list.count;
        }
        strips->list[queen + 1] = list;
    }
    return true;
}

/* Enough for the strips of any quarter of that width, up to a height that is less. */
KERNEL size_t bytes_for_strips(int width, int height) {
    size_t tallest = 1, padding = 4096;
    for (int queen = 0; queen < height; queen++) tallest *= (size_t)(width - queen);
    size_t in_all = 2 * tallest;
    return in_all * 3 * sizeof(uint32_t) + (sizeof(Stretch) << width) + padding;
}

/* Go on to a quarter with other rows, in a room that holds only these strips. Those of the first
 * rows stay, if the rows are the same. False if there is no room. */
KERNEL bool renew_strips(Strips *strips, Quarter quarter, int height, Room *room) {
    int same = 0;
    while (same < strips->height && quarter.row[same] == strips->quarter.row[same]) same++;
    if (same < strips->height) room->at = (char *)strips->list[same + 1].sums; /* given back */
    strips->quarter = quarter;
    strips->height = same;
    return raise_strips(strips, height, room);
}

/* Add every way to finish a head with `left` more queens, in those columns. The strips must be
 * `height` tall already. False if the list is full. */
KERNEL bool add_endings(const Strips *strips, int height, int left, Set columns, Placement head,
                        List *list) {
    if (left == height) return add_strips(strips, height, columns, head, list);
    const Key *squares = strips->quarter.square[left - 1];
    for (unsigned xs = columns; xs; xs &= xs - 1) {
        int x = lowest_index(xs);
        if (!squares[x] || squares[x] & head.key) continue;
        Placement longer = with_queen(head, &strips->quarter, left - 1, x);
        Set rest = (Set)(columns ^ 1 << x);
        bool fits = left - 1 == height ? add_strips(strips, height, rest, longer, list)
                                       : add_endings(strips, height, left - 1, rest, longer, list);
        if (!fits) return false;
    }
    return true;
}
