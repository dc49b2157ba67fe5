/* The last step: turn the light colour's counts to lie as the heavy one's do, weigh them, and
 * multiply. A count that does not fit its 16 bits is never trusted: its state is counted again. */

typedef uint16_t Tile __attribute__((vector_size(2 * TILE), aligned(2), may_alias));

/* Zipping the rows three times flips a square of 8 by 8. */
INLINE void turn_square(const uint16_t *from, int from_stride, uint16_t *to, int to_stride) {
    Eight rows[8], next[8];
    for (int i = 0; i < 8; i++) rows[i] = *(const Eight *)(from + i * from_stride);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 4; i++) {
            next[2 * i] = SHUFFLE(rows[i], rows[i + 4], 0, 8, 1, 9, 2, 10, 3, 11);
            next[2 * i + 1] = SHUFFLE(rows[i], rows[i + 4], 4, 12, 5, 13, 6, 14, 7, 15);
        }
        for (int i = 0; i < 8; i++) rows[i] = next[i];
    }
    for (int i = 0; i < 8; i++) *(Eight *)(to + i * to_stride) = rows[i];
}

/* 32 rows at a time, since they fill a line of the cache once they are columns. */
APART void turn(Matrix from, int member, Matrix to, int to_member) {
    for (int top = 0; top < from.rows; top += 32)
        for (int x = 0; x < to.rows; x += 8)
            for (int y = top; y < top + 32 && y < from.rows; y += 8) {
                uint16_t *turned = row_of(to, to_member, x) + y;
                turn_square(row_of(from, member, y) + x, from.stride, turned, to.stride);
            }
}

/* The state at a row and column of the heavy colour's matrix, by plain recursion. */
KERNEL uint64_t recount(const Piece *piece, int member, int odd_rows, int y, int x) {
    int down = columns_for(piece->heavy, EVEN_ROWS), across = columns_for(piece->heavy, ODD_ROWS);
    int ranks[FAMILIES] = {rank_of(piece, member), odd_rows};
    ranks[down] = piece->spans[down].first + y;
    ranks[across] = piece->spans[across].first + x;
    uint64_t product = (uint64_t)weight_of(piece->unit, ranks);
    for (int colour = 0; colour < 2 && product && going(piece->colours); colour++) {
        Quarter quarters[2];
        Set cells[2];
        for (int rows = 0; rows < 2; rows++) {
            int columns = columns_for(colour, rows);
            quarters[rows] = quarter_in(piece, colour, rows, ranks[rows]);
            cells[rows] = set_of(piece, colour, columns, ranks[columns]);
        }
        product *= count_slowly(quarters, cells);
    }
    return product;
}

/* The weights of a row of the heavy colour's matrix, over a power of two. Most rows have those of
 * the row before, and then `weights` is left as it is. */
INLINE void find_weights(const Piece *piece, int member, int odd_rows, int y, int divisor,
                         uint16_t *weights) {
    Matrix matrix = piece->worth;
    const uint8_t *down = piece->shares[columns_for(piece->heavy, EVEN_ROWS)];
    const uint8_t *across = piece->shares[columns_for(piece->heavy, ODD_ROWS)];
    down += member * matrix.rows;
    across += member * matrix.stride;
    if (y && down[y] == down[y - 1]) return;
    int of_rows = share_of(piece->unit, rank_of(piece, member), ODD_ROWS, odd_rows);
    int most = down[y], shift = lowest_index((uint64_t)divisor);
    for (int x = 0; x < matrix.stride; x++)
        weights[x] = (uint16_t)(of_rows * (across[x] < most ? across[x] : most) >> shift);
}

/* They are compared as signed numbers, since every CPU has an instruction for that. */
APART int largest(const uint16_t *counts, size_t size) {
    int16_t most = INT16_MIN;
    for (size_t i = 0; i < size; i++) {
        int16_t lowered = (int16_t)(counts[i] + INT16_MIN);
        most = lowered > most ? lowered : most;
    }
    return most - INT16_MIN;
}

/* Every weight is a multiple of this. Leaving it out of the worths lets larger counts fit. */
KERNEL int least_weight(const Piece *piece, int odd_rows) {
    int least = MOST_WEIGHT;
    for (int member = 0; member < piece->members; member++) {
        int of_rows = share_of(piece->unit, rank_of(piece, member), ODD_ROWS, odd_rows);
        int weight = of_rows * piece->least_share[member];
        if (weight && weight < least) least = weight;
    }
    return least;
}

/* For the sparse kernel, make the light colour's counts into worths. One that does not fit is
 * worth 0 there, and what its state counts is returned instead. */
APART uint64_t weigh(const Piece *piece, int member, int odd_rows, int least) {
    Matrix worth = piece->worth;
    turn(piece->counts[piece->light], member, worth, member);
    int full = FULL_COUNT * least / MOST_WEIGHT;
    bool any_full = largest(row_of(worth, member, 0), member_size(worth)) >= full;
    uint16_t weights[MAX_SETS + TILE];
    uint64_t total = 0;
    for (int y = 0; y < worth.rows; y++) {
        uint16_t *row = row_of(worth, member, y);
        find_weights(piece, member, odd_rows, y, least, weights);
        for (int x = 0; any_full && x < worth.stride; x++) {
            if (row[x] < full) continue;
            total += recount(piece, member, odd_rows, y, x);
            row[x] = 0;
        }
        for (int x = 0; x < worth.stride; x += TILE) *(Tile *)(row + x) *= *(Tile *)(weights + x);
    }
    return total;
}

INLINE uint64_t sum_of_products(const uint16_t *light, const uint16_t *heavy,
                                const uint16_t *weights, int size) {
    uint64_t total = 0;
    for (int i = 0; i < size; i++) total += (uint64_t)((uint32_t)light[i] * heavy[i]) * weights[i];
    return total;
}

/* The same, where both factors fit 15 bits and the sum 31. CPUs have an instruction for it. */
INLINE uint64_t sum_of_small_products(const uint16_t *light, const uint16_t *heavy,
                                      const uint16_t *weights, int size) {
    int32_t total = 0;
    for (int i = 0; i < size; i++) total += (int16_t)(light[i] * weights[i]) * (int16_t)heavy[i];
    return (uint64_t)total;
}

/* Where both colours are dense, add up the products of their counts. */
APART uint64_t multiply(const Piece *piece, int member, int odd_rows) {
    Matrix turned = piece->worth, counts = piece->counts[piece->heavy];
    turn(piece->counts[piece->light], member, turned, 0);
    int most_light = largest(turned.at, member_size(turned));
    int most_heavy = largest(row_of(counts, member, 0), member_size(counts));
    bool any_full = most_light >= FULL_COUNT || most_heavy >= FULL_COUNT;
    int64_t most_worth = MOST_WEIGHT * most_light;
    bool factors_are_small = most_worth <= INT16_MAX && most_heavy <= INT16_MAX;
    bool all_is_small = factors_are_small && most_worth * most_heavy * counts.stride <= INT32_MAX;
    int columns = counts.stride / TILE * TILE; /* this tells the compiler that none is left over */
    uint16_t weights[MAX_SETS + TILE];
    uint64_t total = 0;
    for (int y = 0; y < counts.rows; y++) {
        uint16_t *light = row_of(turned, 0, y), *heavy = row_of(counts, member, y);
        find_weights(piece, member, odd_rows, y, 1, weights);
        for (int x = 0; any_full && x < columns; x++) {
            if (light[x] < FULL_COUNT && heavy[x] < FULL_COUNT) continue;
            total += recount(piece, member, odd_rows, y, x);
            light[x] = 0;
        }
        if (all_is_small) total += sum_of_small_products(light, heavy, weights, columns);
        else total += sum_of_products(light, heavy, weights, columns);
    }
    return total;
}
