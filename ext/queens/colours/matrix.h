/* The last step: turn the light colour's counts to lie as the heavy one's do, weigh them, and
 * multiply. A count that does not fit its 16 bits is never trusted: its state is counted again.
 *
 * The matrix is taken a PATCH at a time: FLIPPED rows of TILE columns. Where a patch has only small
 * counts, vectors do it all. Any other is done again, count by count.
 */

/* With counts below this, worths fit 15 bits, and a patch's sums fit the words of a vector. */
enum { SMALL_COUNT = (FULL_COUNT + 1) / 16 };

/* One member's part of the matrices. Its rows and columns are those of the heavy colour. */
typedef struct {
    const Piece *piece;
    int member, odd_rows;
    uint16_t *light, *heavy;
    ptrdiff_t height, width;
    const uint8_t *shares;   /* of its rows */
    const uint16_t *weights; /* a row of them for each share */
} Sheet;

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

/* Rows with the same share have the same weights. They are kept divided by `least`. */
INLINE Sheet sheet_of(const Piece *piece, int member, int odd_rows, int least) {
    Matrix heavy = piece->counts[piece->heavy];
    const uint8_t *down = piece->shares[columns_for(piece->heavy, EVEN_ROWS)];
    const uint8_t *across = piece->shares[columns_for(piece->heavy, ODD_ROWS)];
    down += member * heavy.rows;
    across += member * heavy.stride;
    int of_rows = share_of(piece->unit, rank_of(piece, member), ODD_ROWS, odd_rows);
    int shift = lowest_index((uint64_t)least);
    for (int share = 0; share <= MOST_SHARE; share++) {
        uint16_t *restrict weights = piece->weights + share * heavy.stride;
        for (int x = 0; x < heavy.stride; x++)
            weights[x] = (uint16_t)(of_rows * (across[x] < share ? across[x] : share) >> shift);
    }
    return (Sheet){
        .piece = piece,
        .member = member,
        .odd_rows = odd_rows,
        .light = row_of(piece->counts[piece->light], member, 0),
        .heavy = row_of(heavy, member, 0),
        .height = heavy.rows,
        .width = heavy.stride,
        .shares = down,
        .weights = piece->weights,
    };
}

INLINE const uint16_t *weight_at(Sheet sheet, ptrdiff_t y, ptrdiff_t x) {
    return sheet.weights + sheet.shares[y] * sheet.width + x;
}

INLINE const uint16_t *light_at(Sheet sheet, ptrdiff_t y, ptrdiff_t x) {
    return sheet.light + x * sheet.height + y;
}

INLINE uint16_t *heavy_at(Sheet sheet, ptrdiff_t y, ptrdiff_t x) {
    return sheet.heavy + y * sheet.width + x;
}

INLINE bool are_small(Counts counts) { return !other_words((Vector)(counts >= SMALL_COUNT)); }

/* The state at a row and column, by plain recursion. */
KERNEL uint64_t recount(Sheet sheet, int y, int x) {
    const Piece *piece = sheet.piece;
    int down = columns_for(piece->heavy, EVEN_ROWS), across = columns_for(piece->heavy, ODD_ROWS);
    int ranks[FAMILIES] = {rank_of(piece, sheet.member), sheet.odd_rows};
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

APART uint64_t multiply_large(Sheet sheet, int top, int left) {
    uint64_t total = 0;
    for (int y = top; y < top + FLIPPED; y++)
        for (int x = left; x < left + TILE; x++) {
            uint64_t light = *light_at(sheet, y, x);
            uint64_t heavy = *heavy_at(sheet, y, x);
            if (light >= FULL_COUNT || heavy >= FULL_COUNT) total += recount(sheet, y, x);
            else total += light * heavy * *weight_at(sheet, y, x);
        }
    return total;
}

/* Where both colours are dense, add up the products of their counts. */
INLINE uint64_t multiply(Sheet sheet, int top, int left, const Counts light[FLIPPED]) {
    Counts any = {0};
    Vector sums = {0};
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < FLIPPED; i++) {
        Counts heavy = (Counts)load(heavy_at(sheet, top + i, left));
        Counts weights = (Counts)load(weight_at(sheet, top + i, left));
        sums += multiply_pairs(light[i] * weights, heavy);
        any |= light[i] | heavy;
    }
    if (!are_small(any)) return multiply_large(sheet, top, left);
    uint64_t total = 0;
    for (int i = 0; i < WORDS; i++) total += sums[i];
    return total;
}

/* A worth that does not fit becomes 0, and what its state counts is returned instead. */
APART uint64_t weigh_large(Sheet sheet, int top, int left) {
    uint64_t total = 0;
    for (int y = top; y < top + FLIPPED; y++)
        for (int x = left; x < left + TILE; x++) {
            if (*light_at(sheet, y, x) * *weight_at(sheet, y, x) < FULL_COUNT) continue;
            total += recount(sheet, y, x);
            *heavy_at(sheet, y, x) = 0;
        }
    return total;
}

/* For the sparse kernel, make the light colour's counts into worths, in the heavy one's matrix. */
INLINE uint64_t weigh(Sheet sheet, int top, int left, const Counts light[FLIPPED]) {
    Counts any = {0};
#pragma GCC unroll 16
    for (ptrdiff_t i = 0; i < FLIPPED; i++) {
        Counts weights = (Counts)load(weight_at(sheet, top + i, left));
        store(heavy_at(sheet, top + i, left), (Vector)(light[i] * weights));
        any |= light[i];
    }
    return are_small(any) ? 0 : weigh_large(sheet, top, left);
}

/* Multiply or weigh every patch of a member. */
APART uint64_t turn(const Piece *piece, int member, int odd_rows, int least) {
    Sheet sheet = sheet_of(piece, member, odd_rows, least);
    int rows = length(piece->spans[columns_for(piece->heavy, EVEN_ROWS)]);
    uint64_t total = 0;
    for (int top = 0; top < rows; top += TILE)
        for (int left = 0; left < sheet.width; left += TILE)
#pragma GCC unroll 2
            for (int first = 0; first < TILE; first += FLIPPED) {
                if (top + first >= rows) break;
                Counts patch[FLIPPED];
                flip_columns(light_at(sheet, top, left), sheet.height, first, patch);
                if (piece->dense[piece->heavy]) total += multiply(sheet, top + first, left, patch);
                else total += weigh(sheet, top + first, left, patch);
            }
    return total;
}
