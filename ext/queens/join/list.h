/* Stage 1: list a half's keys. A half is a shorter half with a strip beneath it.
 *
 *     . Q . . . . . .    far: listed by recursion, and held a vector at a time
 *     . . . . . Q . .
 *     - - - - - - - -
 *     Q . . . . . . .    near: a strip, on each choice of the half's columns
 *     . . . . . . Q .
 *     ===============    the cut
 */
#include "workspace.h"

static const Key LOW_HALF = 0xffffffff;

KERNEL void append_keys(Join *join, Buffer *out, Keys keys, Key mark) {
    if (!reserve(join, out, out->size + keys.size)) return;
    for (size_t i = 0; i < keys.size; i++) out->at[out->size++] = keys.at[i] | mark;
}

/* Append every far key with every near key beneath it, unless they share a diagonal. Lanes
 * past the end hold every diagonal, so they clash with any queen. */
KERNEL void stack(Join *join, Buffer *out, Keys far, Keys near, int near_rows) {
    if (!reserve(join, out, out->size + far.size * near.size)) return;
    Key *end = out->at + out->size;
    for (size_t i = 0; i < far.size; i += LANES) {
        Vector above = load(far.at + i);
        above = (above & LOW_HALF) >> near_rows | (above & ~LOW_HALF) << near_rows;
        above |= past_end(far.size - i);
        for (size_t j = 0; j < near.size; j++)
            end = append_clear(end, above | near.at[j], above & near.at[j]);
    }
    out->size = (size_t)(end - out->at);
}

/* A request for the halves that spell one of some words, and where to append their keys. */
typedef struct { Words words; Buffer *out; } Order;

enum { MOST_ORDERS = 3 }; /* those below a limit, and two ties */

KERNEL void list(Join *join, uint32_t columns, const Order *orders, int order_count, int depth);

/* One way to share a half's columns out. `far` is NULL when no strip is that tall. */
typedef struct { const Strip *near, *far; uint32_t far_columns; } Sharing;

enum { MOST_SHARINGS = 2002 }; /* 5 of 14 columns */

/* Return how many there are, or 0 when memory runs out. */
KERNEL int find_sharings(Join *join, uint32_t columns, int near_rows, Sharing *sharings) {
    bool far_is_strip = bit_count(columns) - near_rows <= STRIP_ROWS;
    int count = 0;
    uint32_t near = fill_subset(0, columns, near_rows);
    for (; near; near = next_subset(near, columns)) {
        Sharing sharing = {strip_on(&join->strips, near), NULL, columns ^ near};
        if (far_is_strip) sharing.far = strip_on(&join->strips, sharing.far_columns);
        if (!allocated(join, sharing.near && (sharing.far || !far_is_strip))) return 0;
        sharings[count++] = sharing;
    }
    return count;
}

/* The far keys are lent from their strip, or else listed. */
KERNEL Keys far_keys(Join *join, const Sharing *sharing, Words words, int depth) {
    if (sharing->far) return strip_keys(sharing->far, words);
    Order order = {words, &join->far[depth]};
    order.out->size = 0;
    list(join, sharing->far_columns, &order, 1, depth + 1);
    return keys_in(order.out);
}

/* A range of words is up to three runs of near words beside far words. With 2 + 2 letters:
 *
 *     0110 to 1100   =   01 beside 10 to 11,   11 beside 00,   10 beside any
 */
typedef struct { Words near, far; Buffer *out; } Run;

KERNEL Run *append_runs(Run *end, Order order, int far_rows) {
    if (order.words.first > order.words.last) return end;
    int any = (int)low_bits(far_rows);
    Words near = {order.words.first >> far_rows, order.words.last >> far_rows};
    Words far = {order.words.first & any, order.words.last & any};
    if (near.first == near.last) {
        *end++ = (Run){near, far, order.out};
        return end;
    }
    if (far.first != 0) {
        *end++ = (Run){{near.first, near.first}, {far.first, any}, order.out};
        near.first++;
    }
    if (far.last != any) {
        *end++ = (Run){{near.last, near.last}, {0, far.last}, order.out};
        near.last--;
    }
    if (near.first <= near.last) *end++ = (Run){near, {0, any}, order.out};
    return end;
}

/* Fill the orders with halves that use `columns`. */
KERNEL void list(Join *join, uint32_t columns, const Order *orders, int order_count, int depth) {
    int rows = bit_count(columns);
    if (rows <= STRIP_ROWS) {
        const Strip *strip = strip_on(&join->strips, columns);
        if (!allocated(join, strip)) return;
        for (const Order *order = orders; order < orders + order_count; order++)
            if (order->words.first <= order->words.last)
                append_keys(join, order->out, strip_keys(strip, order->words), 0);
        return;
    }
    int near_rows = rows < 2 * STRIP_ROWS ? rows - STRIP_ROWS : STRIP_ROWS;
    int far_rows = rows - near_rows;
    Run runs[3 * MOST_ORDERS], *runs_end = runs;
    for (int i = 0; i < order_count; i++) runs_end = append_runs(runs_end, orders[i], far_rows);

    Sharing sharings[MOST_SHARINGS];
    int count = find_sharings(join, columns, near_rows, sharings);
    for (int i = 0; i < count && going(join); i++) {
        if (i + 2 < count) { /* the strips together outgrow the inner caches */
            prefetch_strip(sharings[i + 2].near);
            prefetch_strip(sharings[i + 2].far);
        }
        for (const Run *run = runs; run < runs_end; run++) {
            Keys near = strip_keys(sharings[i].near, run->near);
            if (!near.size) continue;
            stack(join, run->out, far_keys(join, &sharings[i], run->far, depth), near, near_rows);
        }
    }
}

/* The centre queen is one more strip beneath the top. */
KERNEL void add_centre_queen(Join *join, Buffer *tops) {
    Buffer without = *tops;
    Key centre = queen_key(0, join->n / 2);
    *tops = join->spare;
    tops->size = 0;
    stack(join, tops, keys_in(&without), (Keys){&centre, 1}, 1);
    join->spare = without;
}

/* Keep the n - 1 diagonals of each kind that cross the cut, and spread them over the fields.
 * A bottom is listed upside down, so its two kinds change places. */
KERNEL void finish_keys(Buffer *keys, int n, bool upside_down) {
    int width = n / 2;
    Key crossing = low_bits(n ? n - 1 : 0), lower = low_bits(width);
    for (size_t i = 0; i < keys->size; i += LANES) {
        Vector key = load(keys->at + i);
        Vector left = key >> STRIP_ROWS & crossing, right = key >> 32 & crossing;
        key = upside_down ? right | left << 32 : left | right << 32;
        Vector low_fields = key & (lower | lower << 32);
        key = low_fields | (key ^ low_fields) << (FIELD_BITS - width);
        store(keys->at + i, key << FIELD_SHIFT);
    }
}

/* The finished keys of a unit's top or bottom. The ties come last, and later stages keep them so. */
KERNEL void list_half(Join *join, Buffer *keys, const Unit *unit, bool bottom) {
    const Half *half = bottom ? &unit->bottom : &unit->top;
    Buffer *tied = &join->tied;
    Order orders[MOST_ORDERS] = {{half->below, keys}};
    for (int i = 0; i < half->tie_count; i++)
        orders[1 + i] = (Order){{half->ties[i], half->ties[i]}, tied};
    keys->size = tied->size = 0;
    list(join, half->columns, orders, 1 + half->tie_count, 0);
    if (unit->centre_queen && !bottom) {
        add_centre_queen(join, keys);
        add_centre_queen(join, tied);
    }
    finish_keys(keys, join->n, bottom);
    finish_keys(tied, join->n, bottom);
    append_keys(join, keys, keys_in(tied), bottom ? TIED_BOTTOM : TIED_TOP);
}
