# A proof that a board has no room for its queens, where a search would take years to find that out.
#
# Give each line a weight: any above 0 to a row or a column, and at most 1 to a diagonal. A square
# weighs the product of its four lines. A solution uses every row and column once, and no diagonal
# twice, so
#
#     product of all the lines  <=  product of its queens' squares  <=  product of each row's heaviest
#
# Weights that break this prove that there is no solution. To find some, think of a square's weight
# as a share of a queen, and scale each line in turn until it holds just one (Sinkhorn's method). If
# even shares of queens cannot be fitted in, the weights drift apart until they break it.

cdef enum:
    ROWS, COLUMNS, RISING, FALLING, KINDS

cdef enum:
    MAX_LINES = 4 * MAX_N  # of a kind


cdef struct Scales:
    int squares
    int lines[KINDS]
    unsigned char line_of[MAX_N * MAX_N][KINDS]
    double weight[KINDS][MAX_LINES]


cdef bint number_lines(Scales *scales, const Search *search, const Board *board) noexcept nogil:
    """False if there are too many diagonals: they are then too empty for a proof."""
    cdef int last = search.size - 1, index, row, column, kind
    cdef int span = search.row_at[last] - search.row_at[0] + 1
    span += search.column_at[last] - search.column_at[0]
    if span > MAX_LINES:
        return False
    cdef uint64_t left
    scales.squares, scales.lines = 0, [board.size, search.size, span, span]
    for index in range(board.size):
        row, left = search.row_at[board.rows[index]] - search.row_at[0], board.squares[index]
        while left:
            column, left = lowest_index(left), left & (left - 1)
            scales.line_of[scales.squares] = [
                index,
                column,
                row + search.column_at[column] - search.column_at[0],
                row + search.column_at[last] - search.column_at[column],
            ]
            scales.squares += 1
    for kind in range(KINDS):
        for index in range(scales.lines[kind]):
            scales.weight[kind][index] = 1
    return True


cdef inline double weight_of(const Scales *scales, int square) noexcept nogil:
    cdef const unsigned char *line = scales.line_of[square]
    return (scales.weight[ROWS][line[ROWS]] * scales.weight[COLUMNS][line[COLUMNS]]) * (
        scales.weight[RISING][line[RISING]] * scales.weight[FALLING][line[FALLING]]
    )


cdef void rescale(Scales *scales, int kind) noexcept nogil:
    """Any weights give a sound proof, so they may be held within the range of a double."""
    cdef double held[MAX_LINES]
    cdef double heaviest = 1e70 if kind <= COLUMNS else 1
    cdef int line, square
    for line in range(scales.lines[kind]):
        held[line] = 0
    for square in range(scales.squares):
        held[scales.line_of[square][kind]] += weight_of(scales, square)
    for line in range(scales.lines[kind]):
        if held[line]:
            scales.weight[kind][line] = max(1e-70, min(scales.weight[kind][line] / held[line], heaviest))


cdef bint is_broken(const Scales *scales) noexcept nogil:
    cdef double heaviest[MAX_N]
    cdef double excess = 0
    cdef int kind, line, square
    for line in range(scales.lines[ROWS]):
        heaviest[line] = 1e-300
    for square in range(scales.squares):
        line = scales.line_of[square][ROWS]
        heaviest[line] = max(heaviest[line], weight_of(scales, square))
    for line in range(scales.lines[ROWS]):
        excess -= log(heaviest[line])
    for kind in range(KINDS):
        for line in range(scales.lines[kind]):
            excess += log(scales.weight[kind][line])
    return excess > 1e-3  # far more than rounding could give


cdef bint is_overfull(const Search *search, const Board *board, int rounds) noexcept nogil:
    cdef Scales scales
    cdef int done, kind
    if not number_lines(&scales, search, board):
        return False
    for done in range(1, rounds + 1):
        for kind in range(KINDS):
            rescale(&scales, kind)
        if done % 16 == 0 and is_broken(&scales):
            return True
    return False
