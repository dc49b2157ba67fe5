/* Stage 1: list a half's keys. A half is a shorter half with a strip beneath it.
 *
 *     . Q . . . . . .    far: listed by recursion, and held a vector at a time
 *     . . . . . Q . .
 *     - - - - - - - -
 *     Q . . . . . . .    near: a strip, on each choice of the half's columns
 *     . . . . . . Q .
 *     ===============    the cut
 */
#include "finish.h"
#include "runs.h"

KERNEL void append_keys(Join *join, Buffer *out, Keys keys) {
    if (!keys.size || !reserve(join, out, out->size + keys.size)) return;
    memcpy(out->at + out->size, keys.at, keys.size * sizeof(Key));
    out->size += keys.size;
}

/* Append a vector of far keys with every near key beneath, unless they share a diagonal. The
 * `unused` lanes hold every diagonal, so they clash with any queen. */
KERNEL Key *stack_vector(Key *end, Vector far, Vector unused, Keys near, int near_height) {
    Vector above = (far & LOW_HALF) >> near_height | (far & ~LOW_HALF) << near_height | unused;
#pragma GCC unroll 2
    for (size_t j = 0; j < near.size; j++)
        end = append_clear(end, above | near.at[j], above & near.at[j]);
    return end;
}

KERNEL void stack(Join *join, Buffer *out, Keys far, Keys near, int near_height) {
    if (!far.size || !reserve(join, out, out->size + far.size * near.size)) return;
    Key *end = out->at + out->size;
    size_t i = 0;
    for (; i + LANES < far.size; i += LANES)
        end = stack_vector(end, load(far.at + i), (Vector){0}, near, near_height);
    Vector unused = past_end((far.size - i) * sizeof(Key));
    end = stack_vector(end, load(far.at + i), unused, near, near_height);
    out->size = (size_t)(end - out->at);
}

/* Stack only what belongs to the piece: each held diagonal comes from the near key or the far. */
KERNEL void stack_piece(Join *join, Buffer *out, Keys far, Keys near, int height, Wanted wanted) {
    Key held = wanted.piece.held, in_near = 0;
    do {
        Keys some_near = select_keys(join, &join->some_near, near, wanted, 0, in_near);
        if (!some_near.size) continue;
        Keys some_far = select_keys(join, &join->some_far, far, wanted, height, held ^ in_near);
        stack(join, out, some_far, some_near, height);
    } while ((in_near = (in_near - held) & held)); /* the next subset */
}

/* One way to share a half's columns out. `far` is NULL when more than one layer is left. */
typedef struct { const Strip *near, *far; uint32_t far_columns; } Sharing;

enum { MAX_SHARINGS = 2002 }; /* 5 of 14 columns */

KERNEL int find_subsets(uint32_t set, int size, uint32_t *subsets) {
    if (size > bit_count(set)) return 0;
    int count = 0;
    uint32_t subset = fill_subset(0, set, size);
    do subsets[count++] = subset;
    while ((subset = next_subset(subset, set)));
    return count;
}

/* Find the sharings whose near strip has so many columns `on_right`. They spell the same words,
 * so the CPU learns their branches. Return how many there are, or 0 when memory runs out. */
KERNEL int find_sharings(Join *join, const Layer *layer, uint32_t columns, int on_right,
                         Sharing *sharings) {
    uint32_t left = columns & (uint32_t)low_bits(join->n / 2);
    uint32_t lefts[MAX_SHARINGS], rights[MAX_SHARINGS];
    int right_count = find_subsets(columns ^ left, on_right, rights), count = 0;
    int left_count = right_count ? find_subsets(left, layer->rows - on_right, lefts) : 0;
    bool far_is_strip = bit_count(columns) == layer[0].rows + layer[1].rows;
    for (int i = 0; i < left_count; i++) {
        for (int j = 0; j < right_count; j++) {
            uint32_t near = lefts[i] | rights[j];
            Sharing sharing = {strip_on(layer->strips, near), NULL, columns ^ near};
            if (far_is_strip) sharing.far = strip_on(layer[1].strips, sharing.far_columns);
            if (!allocated(join, sharing.near && (sharing.far || !far_is_strip))) return 0;
            sharings[count++] = sharing;
        }
    }
    return count;
}

KERNEL void list(Join *join, const Layer *layer, uint32_t columns, const Orders *orders,
                 const Wanted *wanted);

/* The far keys are lent from their strip, or else listed. */
KERNEL Keys far_keys(Join *join, const Layer *layer, const Sharing *sharing, Words words) {
    static const Wanted all = {.stride = 1};
    if (sharing->far) return strip_keys(sharing->far, words);
    Buffer *out = &join->far[layer->number];
    out->size = 0;
    list(join, layer + 1, sharing->far_columns, &(Orders){1, {{words, out}}}, &all);
    return keys_in(out);
}

KERNEL bool is_half_full(const Buffer *out) { return out->lent && out->size > out->capacity / 2; }

/* Short lists do not repay being sorted out for a piece, so while there is room this may list
 * some keys too many. */
KERNEL void list_sharing(Join *join, const Layer *layer, const Sharing *sharing, const Runs *runs,
                         const Wanted *wanted) {
    for (const Run *run = runs->at; run < runs->at + runs->count; run++) {
        Keys near = strip_keys(sharing->near, run->near);
        if (!near.size) continue;
        Keys far = far_keys(join, layer, sharing, run->far);
        if (wanted->piece.fixed && (far.size * near.size > 1024 || is_half_full(run->out)))
            stack_piece(join, run->out, far, near, layer->height, *wanted);
        else
            stack(join, run->out, far, near, layer->height);
    }
}

KERNEL void list_strip(Join *join, const Layer *layer, uint32_t columns, const Orders *orders) {
    const Strip *strip = strip_on(layer->strips, columns);
    if (!allocated(join, strip)) return;
    for (const Order *order = orders->at; order < orders->at + orders->count; order++)
        if (order->words.first <= order->words.last)
            append_keys(join, order->out, strip_keys(strip, order->words));
}

/* Fill the orders with the halves that use `columns`, from this layer outwards. */
KERNEL void list(Join *join, const Layer *layer, uint32_t columns, const Orders *orders,
                 const Wanted *wanted) {
    int far_rows = bit_count(columns) - layer->rows, next = wanted->stride / 2;
    if (!far_rows) list_strip(join, layer, columns, orders);
    for (int on_right = 0; far_rows && on_right <= layer->rows && going(join); on_right++) {
        Runs runs;
        runs.count = 0;
        for (int i = 0; i < orders->count; i++) add_runs(&runs, orders->at[i], far_rows, on_right);
        Sharing sharings[MAX_SHARINGS];
        int count = runs.count ? find_sharings(join, layer, columns, on_right, sharings) : 0;
        for (; next < count && going(join); next += wanted->stride) {
            if (next + 2 < count) { /* the strips together outgrow the inner caches */
                prefetch_strip(sharings[next + 2].near);
                prefetch_strip(sharings[next + 2].far);
            }
            list_sharing(join, layer, &sharings[next], &runs, wanted);
        }
        next -= count;
    }
}
