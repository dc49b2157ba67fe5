/* Flip a square of TILE by TILE counts about its diagonal, so that its columns become vectors. */

enum { FLIPPED = TILE < 16 ? TILE : 16 }; /* columns at a time: more would not fit the registers */

/* Each eight counts of eight vectors are a small square. Zipping them three times flips it. */
INLINE void flip_eights(Counts rows[8]) {
    Counts next[8];
#pragma GCC unroll 3
    for (int round = 0; round < 3; round++) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            next[2 * i] = zip_low(rows[i], rows[i + 4]);
            next[2 * i + 1] = zip_high(rows[i], rows[i + 4]);
        }
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++) rows[i] = next[i];
    }
}

/* The columns from `first` on. The square's rows begin `stride` counts apart. */
INLINE void flip_columns(const uint16_t *square, ptrdiff_t stride, int first,
                         Counts columns[FLIPPED]) {
#pragma GCC unroll 8
    for (int row = 0; row < 8; row++) {
        Counts rows[EIGHTS];
#pragma GCC unroll 4
        for (int i = 0; i < EIGHTS; i++) rows[i] = (Counts)load(square + (row + 8 * i) * stride);
#pragma GCC unroll 2
        for (int x = 0; x < FLIPPED; x += 8)
            columns[x + row] = eight_of_each(rows, (first + x) / 8);
    }
#pragma GCC unroll 2
    for (int x = 0; x < FLIPPED; x += 8) flip_eights(columns + x);
}
