/* A listed key is FINISHED by keeping just the n - 1 diagonals of each kind that cross the cut.
 *
 *     bit 63                                   31                               0
 *     . . . . . . . [ second kind, the rest ] [TIED] [ second kind ] [ first kind ]
 *
 * A bottom is listed upside down, so its two kinds change places.
 */
#pragma once

static const Key LOW_HALF = 0xffffffff;

typedef enum { TOP, BOTTOM } Side;

/* The finished keys that hold, of the `fixed` diagonals, just those that are `held`. */
typedef struct { Key fixed, held; } Piece;

/* What is wanted of a half: a piece of it, or with a `stride` above 1, a sample of that. */
typedef struct { int n; Side side; int gap; Piece piece; int stride; } Wanted;

/* Finish keys that end so many `rows` above the gap. */
KERNEL Vector finished(Wanted wanted, Vector keys, int rows) {
    int width = wanted.n ? wanted.n - 1 : 0;
    Vector left = (keys & LOW_HALF) >> (wanted.gap + rows + STRIP_ROWS) & low_bits(width);
    Vector right = keys >> 32 << (wanted.gap + rows) & low_bits(width);
    keys = wanted.side == BOTTOM ? right | left << width : left | right << width;
    return keys + (keys & ~(TIED - 1)); /* adding bits to themselves moves them up one place */
}

/* The keys that, when finished, hold just `held` of the fixed diagonals. They may lie in `out`. */
KERNEL Keys select_keys(Join *join, Buffer *out, Keys keys, Wanted wanted, int rows, Key held) {
    if (!keys.size || !reserve(join, out, keys.size)) return (Keys){0};
    Key *end = out->at;
    for (size_t i = 0; i < keys.size; i += LANES) {
        Vector some = load(keys.at + i);
        Vector wrong = (finished(wanted, some, rows) & wanted.piece.fixed) ^ held;
        end = append_clear(end, some, wrong | past_end((keys.size - i) * sizeof(Key)));
    }
    return (Keys){out->at, (size_t)(end - out->at)};
}

/* The finished keys from number `i` on: nothing past the end, and marked past the `untied`. */
KERNEL Vector last_keys(Keys keys, size_t untied, Wanted wanted, size_t i) {
    if (i >= keys.size) return (Vector){0};
    Vector marks = past_end(i < untied ? (untied - i) * sizeof(Key) : 0) & TIED;
    Vector past = past_end((keys.size - i) * sizeof(Key));
    return (finished(wanted, load(keys.at + i), 0) | marks) & ~past;
}

/* Finish the keys and cut them into slices. Return every diagonal that they hold. */
KERNEL Key slice_keys(Keys keys, size_t untied, Wanted wanted, List out, int slices) {
    Vector any = {0}, some[CELLS / LANES];
    for (size_t first = 0; first < keys.size; first += CELLS) {
        if (first + CELLS <= untied)
            for (size_t v = 0; v < CELLS / LANES; v++)
                some[v] = finished(wanted, load(keys.at + first + v * LANES), 0);
        else
            for (size_t v = 0; v < CELLS / LANES; v++)
                some[v] = last_keys(keys, untied, wanted, first + v * LANES);
        for (size_t v = 0; v < CELLS / LANES; v++) any |= some[v];
        store_slices(out, first, slices, some);
    }
    Key held = 0;
    for (int lane = 0; lane < LANES; lane++) held |= any[lane];
    return held & ~TIED;
}
