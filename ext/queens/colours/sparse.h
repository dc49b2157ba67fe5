/* Where a colour has many queens, few pairs are safe. So each safe pair is taken out, and what it
 * is worth is read from the other colour's matrix.
 *
 * A branch for each pair would often be guessed wrongly. So a chunk of placements goes through
 * three plain loops: look up their safe lanes, queue the words that are not zero, and price those.
 */

enum { CHUNK = 256 };

typedef struct {
    Vector safe[CHUNK];
    /* The queue. A word's tag has its placement's cell, and below that its first lane. */
    uint32_t words[CHUNK * LANES + WORDS], tags[CHUNK * LANES + WORDS];
    uint32_t with_partners[CHUNK + WORDS];
    WordSet some[CHUNK + WORDS]; /* the words of `safe` that are not zero */
} Chunk;

INLINE void look_up(const Table *tables, Survivors left, Chunk *chunk, int look_ups) {
    for (size_t i = 0; i < left.count; i += 4) {
        Vector safe[4];
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++) {
            safe[k] = safe_lanes(tables, left.places[left.index[i + k]], look_ups);
            chunk->safe[i + k] = safe[k];
        }
        uint64_t all = ALL_WORDS * (1 + (1ull << SET_BITS)) * (1 + (1ull << 2 * SET_BITS));
        uint64_t some = zero_words_of_four(safe) ^ all;
        memcpy(chunk->some + i, &some, 4 * sizeof(WordSet));
    }
    memset(chunk->some + left.count, 0, WORDS * sizeof(WordSet));
}

APART size_t queue_words(Survivors left, Chunk *chunk) {
    uint32_t *end = chunk->with_partners;
    Vector first = {0};
    for (size_t i = 0; i < left.count; i += WORDS, first += WORDS)
        end = add_members(end, other_words(load_sets(chunk->some + i)), first);
    size_t count = 0;
    for (const uint32_t *at = chunk->with_partners; at < end; at++) {
        size_t i = *at;
        WordSet some = chunk->some[i];
        Vector where = positions(some);
        Vector cell = broadcast((uint32_t)(left.places[left.index[i]] >> 32)) & 0xffff0000;
        store(chunk->words + count, pick(chunk->safe[i], where));
        store(chunk->tags + count, cell + 32 * where);
        count += size_of(some);
    }
    return count;
}

/* A float's exponent, less 127, says which power of two it is. */
INLINE Vector bit_numbers(Vector single_bits) {
    typedef int32_t Signed __attribute__((vector_size(BYTES)));
    typedef float Floats __attribute__((vector_size(BYTES)));
    return (((Vector)__builtin_convertvector((Signed)single_bits, Floats) >> 23) - 127) & 31;
}

INLINE uint64_t worth_of(const uint16_t *worth, const Block *block, uint32_t tag) {
    return worth[(size_t)block->row[tag & 0xffff] + (tag >> 16)];
}

/* Each word's lowest lane goes into its tag. A word with more lanes joins the queue again. */
APART uint64_t price_words(const uint16_t *worth, const Block *block, Chunk *chunk, size_t count) {
    uint64_t total = 0;
    size_t done = 0;
    for (; done + WORDS <= count; done += WORDS) {
        Vector words = load(chunk->words + done), tags = load(chunk->tags + done);
        Vector others = words & (words - 1);
        WordSet more = other_words(others);
        Vector where = positions(more);
        store(chunk->tags + done, tags + bit_numbers(words ^ others));
        store(chunk->words + count, pick(others, where));
        store(chunk->tags + count, pick(tags, where));
        count += size_of(more);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < done; i++) total += worth_of(worth, block, chunk->tags[i]);
    for (; done < count; done++)
        for (uint32_t word = chunk->words[done]; word; word &= word - 1)
            total += worth_of(worth, block, chunk->tags[done] + (uint32_t)lowest_index(word));
    return total;
}

APART void sparse_leaf(Meeting *meeting, const Node *leaf, const Open *open, Survivors left) {
    Chunk *chunk = meeting->piece->chunk;
    for (size_t lane = 0; lane < leaf->lanes; lane += LANES) {
        const Block *block = &leaf->block[lane / LANES];
        fill_tables(meeting, open, block);
        for (size_t first = 0; first < left.count; first += CHUNK) {
            size_t count = left.count - first < CHUNK ? left.count - first : CHUNK;
            Survivors few = {left.places, left.index + first, count};
#define LOOK_UP(look_ups) look_up(meeting->piece->tables, few, chunk, look_ups)
            FOR_LOOK_UPS(meeting->look_ups, LOOK_UP)
            size_t words = queue_words(few, chunk);
            meeting->total += price_words(meeting->matrix.at, block, chunk, words);
        }
    }
}
