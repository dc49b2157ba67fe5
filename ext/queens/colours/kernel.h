/* For each colour, count the pairs of placements that share no diagonal, cell by cell. Then add up
 * the products of the two colours' counts. */
#include "piece.h"
#include "lanes.h"
#include "tables.h"
#include "dense.h"
#include "sparse.h"
#include "walk.h"
#include "matrix.h"

APART uint64_t count_odd_rows(const Piece *piece, const Node lanes[2], int odd_rows) {
    int light = piece->light, heavy = piece->heavy;
    size_t size = member_size(piece->worth);
    uint64_t total = 0;
    for (int colour = 0; colour < 2; colour++) {
        if (!piece->dense[colour]) continue;
        memset(piece->counts[colour].at, 0, (size_t)piece->members * size * sizeof(uint16_t));
        meet(piece, colour, &lanes[colour], odd_rows);
    }
    for (int member = 0; member < piece->members && going(piece->colours); member++) {
        if (piece->dense[heavy]) total += recount_full(piece, heavy, member, odd_rows, FULL_COUNT);
        total += recount_full(piece, light, member, odd_rows, FULL_COUNT / 8); /* for its weight */
        if (light == WHITE) weigh(piece, piece->counts[WHITE], member, odd_rows);
        turn(piece->counts[light], piece->worth, member);
        if (light == BLACK) weigh(piece, piece->worth, member, odd_rows);
        if (!piece->dense[heavy]) continue;
        const uint16_t *counts = row_of(piece->counts[heavy], member, 0);
        total += sum_of_products(row_of(piece->worth, member, 0), counts, size);
    }
    return piece->dense[heavy] ? total : total + meet(piece, heavy, &lanes[heavy], odd_rows);
}

KERNEL bool take_matrices(Piece *piece, Room *room) {
    size_t even = rounded_up((size_t)length(piece->spans[EVEN_COLUMNS]), TILE);
    size_t odd = rounded_up((size_t)length(piece->spans[ODD_COLUMNS]), TILE);
    size_t members = (size_t)piece->members, bytes = members * even * odd * sizeof(uint16_t);
    if (members * (even > odd ? even : odd) > UINT16_MAX) return false; /* a cell's number */
    piece->counts[WHITE] = (Matrix){NULL, (int)even, (int)odd};
    piece->counts[BLACK] = (Matrix){NULL, (int)odd, (int)even};
    piece->worth = piece->counts[piece->heavy];
    for (int colour = 0; colour < 2; colour++)
        if (piece->dense[colour] && !(piece->counts[colour].at = take(room, bytes))) return false;
    return (piece->worth.at = take(room, bytes));
}

KERNEL bool take_buffers(Piece *piece, Room *room) {
    const Board *board = piece->unit->board;
    size_t longest = 0;
    for (int family = EVEN_COLUMNS; family < FAMILIES; family++)
        for (int colour = 0; colour < 2; colour++) {
            int queens = bit_count(set_of(piece, colour, family, 0));
            size_t strip = longest_strip(board->family[family].count, queens);
            if (strip > longest) longest = strip;
        }
    Strips *strips = &piece->colours->strips;
    strips->near.at = take(room, longest * sizeof(Placement));
    strips->far.at = take(room, longest * sizeof(Placement));
    strips->spare = take(room, longest * sizeof(Placement));
    piece->tables = take(room, MAX_LOOK_UPS * sizeof(Table));
    piece->chunk = take(room, sizeof(Chunk));
    piece->longest = bytes_in(*room) / 6 / (2 * sizeof(Placement));
    piece->scratch.at = take(room, piece->longest * 2 * sizeof(Placement));
    piece->scratch.end = room->at;
    return strips->spare && piece->tables && piece->chunk;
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
    piece.dense[piece.light] = true;
    piece.dense[piece.heavy] = queens[piece.heavy] - queens[piece.light] < SPARSE_FROM_GAP;

    Room room = colours->room;
    if (!take_buffers(&piece, &room)) {
        colours->status = COLOURS_NO_MEMORY;
        return 0;
    }
    Node lanes[2];
    if (!take_matrices(&piece, &room) || !make_lanes(&piece, WHITE, &lanes[WHITE], &room) ||
        !make_lanes(&piece, BLACK, &lanes[BLACK], &room))
        return count_halves(colours, spans, columns_for(piece.heavy, EVEN_ROWS));

    uint64_t total = 0;
    for (int rank = spans[ODD_ROWS].first; rank < spans[ODD_ROWS].end && going(colours); rank++)
        total += count_odd_rows(&piece, lanes, rank);
    return total;
}

uint64_t KERNEL_NAME(Colours *colours, const Span spans[FAMILIES]) {
    return count_piece(colours, spans);
}
