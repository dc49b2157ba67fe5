/* Choose the diagonal to split on, from a sample of each list. */

/* How often each diagonal occurs, slice by slice, in add_round's order. */
typedef struct { uint16_t of[64]; } Tally;

KERNEL int diagonal_counted_at(int index) {
    int within = index % CELL_BITS, bytes = sizeof(Cell);
    return index - within + within % bytes * 8 + within / bytes;
}

/* Neighbours in a list are much alike, so the sample is evenly spread. Longer lists get more
 * rounds, as more hangs on them. */
KERNEL void tally(Tally *found, List list, int slices) {
    enum { MAX_ROUNDS = 32 };
    size_t vectors = list.size / CELLS, rounds = 1 + vectors / (64 * ROUND);
    rounds = rounds < MAX_ROUNDS ? rounds : MAX_ROUNDS;
    *found = (Tally){0};
    for (size_t round = 0; round < rounds; round++) {
        size_t offsets[ROUND], first = round * (vectors / ROUND) / rounds;
        for (size_t i = 0; i < ROUND; i++) offsets[i] = (first + i * vectors / ROUND) * CELLS;
        for (int number = 0; number < slices; number++)
            add_round(found->of + number * CELL_BITS, slice(list, number), offsets);
    }
}

/* The `live` diagonal on which most pairs seem to clash. The queries' share is cubed, since the
 * larger it is, the fewer of them are copied. A dead diagonal scores 0, as one list lacks it.
 * Positive floats compare as their bits do, so a score carries its index in its last bits, and
 * the loop is a plain maximum. */
KERNEL Key busiest_diagonal(const Tally *keys, const Tally *queries, Key live) {
    int32_t best = 0;
    for (int32_t i = 0; i < 64; i++) {
        float share = queries->of[i];
        float clashes = (float)keys->of[i] * share * share * share;
        int32_t score;
        memcpy(&score, &clashes, sizeof score);
        score = ((score & ~63) | i) & -(i != TIED_BIT);
        best = score > best ? score : best;
    }
    Key busiest = (Key)1 << diagonal_counted_at(best & 63);
    return busiest & live ? busiest : lowest_bit(live);
}
