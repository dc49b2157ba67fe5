/* The last step: weigh one colour's counts, turn them to lie as the other's do, and multiply. */

typedef uint16_t Tile __attribute__((vector_size(2 * TILE), may_alias));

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
APART void turn(Matrix from, Matrix to, int member) {
    for (int top = 0; top < from.rows; top += 32)
        for (int x = 0; x < to.rows; x += 8)
            for (int y = top; y < top + 32 && y < from.rows; y += 8) {
                uint16_t *turned = row_of(to, member, x) + y;
                turn_square(row_of(from, member, y) + x, from.stride, turned, to.stride);
            }
}

/* The matrix lies as the white one does. Most rows have the weights of the row before. */
APART void weigh(const Piece *piece, Matrix matrix, int member, int odd_rows) {
    const Unit *unit = piece->unit;
    int rank = rank_of(piece, member);
    Span down = piece->spans[EVEN_COLUMNS], across = piece->spans[ODD_COLUMNS];
    Tile tiles[MAX_SETS / TILE + 1];
    uint16_t *weights = (uint16_t *)tiles, shares[MAX_SETS + TILE];
    for (int x = 0; x < matrix.stride; x++)
        shares[x] = x < length(across) ? share_of(unit, rank, ODD_COLUMNS, across.first + x) : 0;
    int of_rows = share_of(unit, rank, ODD_ROWS, odd_rows);
    for (int y = 0, known = -1; y < length(down); y++) {
        int share = share_of(unit, rank, EVEN_COLUMNS, down.first + y);
        for (int x = 0; share != known && x < matrix.stride; x++)
            weights[x] = (uint16_t)(of_rows * (share < shares[x] ? share : shares[x]));
        known = share;
        Tile *counts = (Tile *)row_of(matrix, member, y);
        for (int x = 0; x < matrix.stride / TILE; x++) counts[x] *= tiles[x];
    }
}

APART uint64_t sum_of_products(const uint16_t *a, const uint16_t *b, size_t size) {
    uint64_t total = 0;
    for (size_t i = 0; i < size; i++) total += (uint32_t)a[i] * b[i];
    return total;
}

KERNEL uint64_t count_state_slowly(const Piece *piece, const int ranks[FAMILIES]) {
    uint64_t product = (uint64_t)weight_of(piece->unit, ranks);
    for (int colour = 0; colour < 2 && product; colour++) {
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

/* Count again each state whose count has reached `full`, and clear it in the light matrix. */
APART uint64_t recount_full(const Piece *piece, int colour, int member, int odd_rows, int full) {
    Matrix counts = piece->counts[colour], light = piece->counts[piece->light];
    uint16_t most = 0, *all = row_of(counts, member, 0);
    for (size_t i = 0; i < member_size(counts); i++) most = all[i] > most ? all[i] : most;
    int down = columns_for(colour, EVEN_ROWS), across = columns_for(colour, ODD_ROWS);
    int ranks[FAMILIES] = {rank_of(piece, member), odd_rows};
    uint64_t total = 0;
    for (int y = 0; most >= full && y < counts.rows; y++)
        for (int x = 0; x < counts.stride; x++) {
            if (row_of(counts, member, y)[x] < full || !going(piece->colours)) continue;
            ranks[down] = piece->spans[down].first + y;
            ranks[across] = piece->spans[across].first + x;
            uint16_t *partner = colour == piece->light ? row_of(light, member, y) + x
                                                       : row_of(light, member, x) + y;
            if (*partner) total += count_state_slowly(piece, ranks);
            *partner = 0;
        }
    return total;
}
