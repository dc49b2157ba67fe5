/* Where a colour has many queens, few pairs are safe. So each safe pair is taken out, and what it
 * is worth is read from the other colour's matrix.
 *
 * A branch for each pair would often be guessed wrongly. So a chunk of placements goes through
 * plain loops: look up their safe lanes, queue the words that are not zero, and then tag each lane
 * of those and price the tags.
 */

enum {
    CHUNK = 256,         /* placements */
    WORTH_PRICING = 512, /* words in the queue */
    PRICING_LAG = 64,    /* tags */
    MOST_TAGS = 32 * (WORTH_PRICING + CHUNK * WORDS),
};

typedef struct {
    Vector safe[CHUNK];
    uint32_t rows[LANES]; /* where each lane's begins in the matrix */
    uint32_t with_partners[CHUNK + WORDS];
    WordSet some[CHUNK + WORDS]; /* the words of `safe` that are not zero */
    /* The queue. A word's tag has its placement's cell, and below that its first lane. */
    uint32_t words[MOST_TAGS + 2 * WORDS], tags[MOST_TAGS + 2 * WORDS];
    uint32_t lanes[MOST_TAGS + 2 * WORDS]; /* the same tags, each with a safe lane */
} Chunk;

INLINE void look_up(const Table *tables, const Stream *stream, size_t first, size_t count,
                    Chunk *chunk, int look_ups) {
    uint32_t *fields[] = {stream->fields[0] + first, stream->fields[1] + first};
    for (size_t i = 0; i < count; i += 4) {
        Two near = safe_lanes(tables, fields, i, look_ups);
        Two far = safe_lanes(tables, fields, i + 2, look_ups);
        Vector safe[4] = {near.first, near.second, far.first, far.second};
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++) chunk->safe[i + k] = safe[k];
        note_other_words(safe, chunk->some + i);
    }
    memset(chunk->some + count, 0, WORDS * sizeof(WordSet));
}

/* The queue has `words` already. Returns its new length. */
APART size_t queue_words(const uint32_t *high, size_t count, Chunk *chunk, size_t words) {
    uint32_t *end = chunk->with_partners;
    Vector first = {0};
    for (size_t i = 0; i < count; i += WORDS, first += WORDS)
        end = add_members(end, other_words(load_sets(chunk->some + i)), first);
    for (const uint32_t *at = chunk->with_partners; at < end; at++) {
        size_t i = *at;
        WordSet some = chunk->some[i];
        Vector where = positions(some);
        store(chunk->words + words, pick(chunk->safe[i], where));
        store(chunk->tags + words, (broadcast(high[i]) & 0xffff0000) | 32 * where);
        words += size_of(some);
    }
    return words;
}

/* A float's exponent, less 127, says which power of two it is. */
INLINE Vector bit_numbers(Vector single_bits) {
    typedef int32_t Signed __attribute__((vector_size(BYTES)));
    typedef float Floats __attribute__((vector_size(BYTES)));
    return (((Vector)__builtin_convertvector((Signed)single_bits, Floats) >> 23) - 127) & 31;
}

INLINE uint64_t price_tags(const Chunk *chunk, const uint16_t *worths, size_t first, size_t count) {
    typedef uint16_t Half __attribute__((may_alias));
    const Half *halves = (const Half *)(chunk->lanes + first);
    uint64_t total = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++)
        total += worths[chunk->rows[halves[2 * i]] + halves[2 * i + 1]];
    return total;
}

/* Tag the lowest lane of each of a vector's words. A word with more lanes joins the queue again,
 * at its `end`. Returns the new end. */
INLINE size_t tag_lanes(Chunk *chunk, size_t first, WordSet in_queue, size_t end) {
    Vector words = load(chunk->words + first), tags = load(chunk->tags + first);
    Vector others = words & (words - 1);
    WordSet more = other_words(others) & in_queue;
    Vector where = positions(more);
    store(chunk->lanes + first, tags + bit_numbers(words ^ others));
    store(chunk->words + end, pick(others, where));
    store(chunk->tags + end, pick(tags, where));
    return end + size_of(more);
}

/* What the queue is worth. Pricing mostly waits for memory, so it runs beside the tagging, a little
 * way behind it. */
APART uint64_t empty_queue(Chunk *chunk, size_t end, const uint16_t *worths) {
    uint64_t total = 0;
    size_t tagged = 0, priced = 0;
    for (; tagged + WORDS <= end; tagged += WORDS) {
        end = tag_lanes(chunk, tagged, ALL_WORDS, end);
        if (tagged < PRICING_LAG) continue;
        total += price_tags(chunk, worths, priced, WORDS);
        priced += WORDS;
    }
    while (tagged < end) {
        size_t count = end - tagged;
        end = tag_lanes(chunk, tagged, first_words(count), end);
        tagged += count;
    }
    return total + price_tags(chunk, worths, priced, end - priced);
}

/* The stream's fields have room for fillers at their end. */
APART void sparse_leaf(Meeting *meeting, const Node *leaf, const Stream *stream) {
    Chunk *chunk = meeting->piece->chunk;
    uint32_t stride = (uint32_t)meeting->matrix.stride;
    add_fillers(stream->fields, stream->count);
    for (size_t lane = 0; lane < leaf->lanes && going(meeting->piece->colours); lane += LANES) {
        const Block *block = &leaf->block[lane / LANES];
        for (int i = 0; i < LANES; i++) chunk->rows[i] = block->row[i] * stride;
        fill_tables(meeting, stream, block);
        fetch_block(leaf, lane + LANES);
        for (size_t first = 0, words = 0; first < stream->count; first += CHUNK) {
            size_t count = stream->count - first < CHUNK ? stream->count - first : CHUNK;
#define LOOK_UP(look_ups) look_up(meeting->piece->tables, stream, first, count, chunk, look_ups)
            FOR_LOOK_UPS(stream->look_ups, LOOK_UP)
            words = queue_words(stream->high + first, count, chunk, words);
            if (words < WORTH_PRICING && first + count < stream->count) continue;
            meeting->total += empty_queue(chunk, words, meeting->matrix.at);
            words = 0;
        }
    }
}
