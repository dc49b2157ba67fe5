/* Which near words go with which far words, to spell the words that a unit asks for. */

/* A request for the halves that spell one of some words, and where to append their keys. */
typedef struct { Words words; Buffer *out; } Order;

enum { MAX_ORDERS = 3 }; /* those below a limit, and two ties */
typedef struct { int count; Order at[MAX_ORDERS]; } Orders;

/* A range of words is up to three runs of near words beside far words. With 2 + 2 letters:
 *
 *     0110 to 1100   =   01 beside 10 to 11,   11 beside 00,   10 beside any
 */
typedef struct { Words near, far; Buffer *out; } Run;
typedef struct { int count; Run at[3 * MAX_ORDERS]; } Runs;

/* A run is of use only if one of its near words has as many ones as are `on_right`. */
KERNEL void add_run(Runs *runs, Run run, int on_right) {
    /* Bit w of entry k says that the word w has k ones. */
    static const uint32_t with_ones[STRIP_ROWS + 1] = {
        0x00000001, 0x00010116, 0x01161668, 0x16686880, 0x68808000, 0x80000000,
    };
    if ((with_ones[on_right] & low_bits(run.near.last + 1)) >> run.near.first)
        runs->at[runs->count++] = run;
}

KERNEL void add_runs(Runs *runs, Order order, int far_rows, int on_right) {
    if (order.words.first > order.words.last) return;
    int any = (int)low_bits(far_rows);
    Words near = {order.words.first >> far_rows, order.words.last >> far_rows};
    Words far = {order.words.first & any, order.words.last & any};
    if (near.first == near.last) {
        add_run(runs, (Run){near, far, order.out}, on_right);
        return;
    }
    if (far.first != 0) {
        add_run(runs, (Run){{near.first, near.first}, {far.first, any}, order.out}, on_right);
        near.first++;
    }
    if (far.last != any) {
        add_run(runs, (Run){{near.last, near.last}, {0, far.last}, order.out}, on_right);
        near.last--;
    }
    add_run(runs, (Run){near, {0, any}, order.out}, on_right);
}
