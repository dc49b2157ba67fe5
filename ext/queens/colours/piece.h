/* A piece is as much of a unit as fits in memory: some members of its band, and some ranks of each
 * of the other three families. */

/* A colour's counts. Each member of the band has a row for each cell of its even rows, with a
 * column for each cell of the odd rows. */
typedef struct { uint16_t *at; int rows, stride; } Matrix;

typedef struct {
    Colours *colours;
    const Unit *unit;
    const Span *spans;
    int members;
    int light, heavy; /* the colours with fewer queens, and with more */
    bool dense[2];
    /* A sparse colour has no counts. Its matrix has what each of its safe pairs is WORTH: the
     * other colour's count, weighted. */
    Matrix counts[2];
    uint8_t *shares[FAMILIES]; /* of the columns, for each member: see units.h */
    int least_share[MAX_BAND]; /* of those, but for 0 */
    uint16_t *weights;         /* room for a row of them for each share */
    Room scratch; /* for lists */
    void *tables, *chunk;
} Piece;

INLINE int length(Span span) { return span.end - span.first; }

INLINE uint16_t *row_of(Matrix matrix, int member, int row) {
    return matrix.at + (size_t)(member * matrix.rows + row) * (size_t)matrix.stride;
}

INLINE size_t bytes_of(Matrix matrix, int members) {
    return (size_t)(members * matrix.rows) * (size_t)matrix.stride * sizeof *matrix.at;
}

INLINE int rank_of(const Piece *piece, int member) {
    return piece->unit->member[piece->spans[EVEN_ROWS].first + member];
}

INLINE Set set_of(const Piece *piece, int colour, int family, int rank) {
    return lines_of(piece->unit->board, family, colour, piece->unit->ranking[family].set[rank]);
}

INLINE Quarter quarter_in(const Piece *piece, int colour, int rows, int rank) {
    return quarter_of(piece->unit->board, colour, rows, set_of(piece, WHITE, rows, rank));
}
