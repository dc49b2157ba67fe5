/* For each colour, count the pairs of placements that share no diagonal, cell by cell. Then add up
 * the products of the two colours' counts. */
#include "piece.h"
#include "flip.h"
#include "lists.h"
#include "tuning.h"
#include "lanes.h"
#include "tables.h"
#include "dense.h"
#include "sparse.h"
#include "walk.h"
#include "matrix.h"

APART uint64_t count_odd_rows(const Piece *piece, Lists lists[2], int odd_rows) {
    for (int colour = 0; colour < 2; colour++) {
        if (!piece->dense[colour]) continue;
        memset(piece->counts[colour].at, 0, bytes_of(piece->counts[colour], piece->members));
        meet(piece, colour, &lists[colour], odd_rows);
    }
    bool is_sparse = !piece->dense[piece->heavy];
    int least = is_sparse ? least_weight(piece, odd_rows) : 1;
    uint64_t total = 0;
    for (int member = 0; member < piece->members && going(piece->colours); member++)
        total += turn(piece, member, odd_rows, least);
    if (!is_sparse) return total;
    return total + (uint64_t)least * meet(piece, piece->heavy, &lists[piece->heavy], odd_rows);
}

KERNEL bool take_matrices(Piece *piece, Room *room) {
    size_t even = rounded_up((size_t)length(piece->spans[EVEN_COLUMNS]), TILE);
    size_t odd = rounded_up((size_t)length(piece->spans[ODD_COLUMNS]), TILE);
    size_t longer = even > odd ? even : odd;
    if ((size_t)piece->members * longer > UINT16_MAX) return false; /* a cell's number */
    piece->counts[WHITE] = (Matrix){NULL, (int)even, (int)odd};
    piece->counts[BLACK] = (Matrix){NULL, (int)odd, (int)even};
    for (int colour = 0; colour < 2; colour++) {
        Matrix *counts = &piece->counts[colour];
        if (!(counts->at = take(room, bytes_of(*counts, piece->members)))) return false;
    }
    piece->weights = take(room, (MOST_SHARE + 1) * longer * sizeof *piece->weights);
    return piece->weights;
}

/* A member's shares for a family of columns. They are padded with 0, as the matrices are. */
KERNEL void find_shares(Piece *piece, int member, int family, uint8_t *shares, int padded) {
    Span span = piece->spans[family];
    memset(shares, 0, (size_t)padded);
    for (int rank = span.first; rank < span.end; rank++) {
        int share = share_of(piece->unit, rank_of(piece, member), family, rank);
        if (share && share < piece->least_share[member]) piece->least_share[member] = share;
        shares[rank - span.first] = (uint8_t)share;
    }
}

KERNEL bool take_shares(Piece *piece, Room *room) {
    for (int member = 0; member < piece->members; member++)
        piece->least_share[member] = MOST_WEIGHT;
    for (int family = EVEN_COLUMNS; family < FAMILIES; family++) {
        int padded = (int)rounded_up((size_t)length(piece->spans[family]), TILE);
        if (!(piece->shares[family] = take(room, (size_t)(piece->members * padded)))) return false;
        for (int member = 0; member < piece->members; member++)
            find_shares(piece, member, family, piece->shares[family] + member * padded, padded);
    }
    return true;
}

KERNEL bool take_buffers(Piece *piece, Room *room) {
    piece->tables = take(room, MAX_LOOK_UPS * sizeof(Table));
    piece->chunk = take(room, sizeof(Chunk));
    piece->scratch.at = take(room, bytes_in(*room) / 4);
    piece->scratch.end = room->at;
    return piece->tables && piece->chunk && take_shares(piece, room);
}

/* The odd rows' sets are taken in their order as numbers. Neighbours then share their outer rows,
 * and so their strips. -1 comes before the first rank, and after the last. */
KERNEL int next_odd_rows(const Piece *piece, int last) {
    const Set *sets = piece->unit->ranking[ODD_ROWS].set;
    int next = -1;
    for (int rank = piece->spans[ODD_ROWS].first; rank < piece->spans[ODD_ROWS].end; rank++) {
        bool is_later = last < 0 || sets[rank] > sets[last];
        if (is_later && (next < 0 || sets[rank] < sets[next])) next = rank;
    }
    return next;
}

KERNEL uint64_t count_piece(Colours *colours, const Span spans[FAMILIES]);

/* What does not fit is taken in two halves: of the band, or else of a family of columns. */
KERNEL uint64_t count_halves(Colours *colours, const Span spans[FAMILIES], int columns) {
    int family = length(spans[EVEN_ROWS]) > 1 ? EVEN_ROWS : columns;
    if (length(spans[family]) == 1) family = EVEN_COLUMNS + ODD_COLUMNS - family;
    if (length(spans[family]) == 1) colours->status = COLOURS_NO_MEMORY;
    Span halves[2][FAMILIES];
    for (int half = 0; half < 2; half++) memcpy(halves[half], spans, sizeof halves[half]);
    int middle = spans[family].first + length(spans[family]) / 2;
    halves[0][family].end = halves[1][family].first = middle;
    return count_piece(colours, halves[0]) + count_piece(colours, halves[1]);
}

KERNEL uint64_t count_piece(Colours *colours, const Span spans[FAMILIES]) {
    if (!going(colours)) return 0;
    const int *queens = colours->unit.balance.queens;
    Piece piece = {colours, &colours->unit, spans, .members = length(spans[EVEN_ROWS])};
    piece.light = queens[BLACK] < queens[WHITE] ? BLACK : WHITE;
    piece.heavy = !piece.light;
    for (int colour = 0; colour < 2; colour++) piece.dense[colour] = is_dense(&piece, colour);

    Room room = colours->room;
    if (!take_buffers(&piece, &room)) {
        colours->status = COLOURS_NO_MEMORY;
        return 0;
    }
    Lists lists[2];
    bool fits = take_matrices(&piece, &room);
    for (int colour = 0; colour < 2 && fits; colour++)
        fits = make_lists(&piece, colour, &lists[colour], &room);
    if (!fits) return count_halves(colours, spans, columns_for(piece.heavy, EVEN_ROWS));

    uint64_t total = 0;
    int rank = next_odd_rows(&piece, -1);
    for (; rank >= 0 && going(colours); rank = next_odd_rows(&piece, rank))
        total += count_odd_rows(&piece, lists, rank);
    return total;
}

uint64_t KERNEL_NAME(Colours *colours, const Span spans[FAMILIES]) {
    return count_piece(colours, spans);
}
