# A position is the lines that each side can still complete. Square (row, column) is bit
# row * columns + column, and a line's GAPS are its empty squares.
#
#     X X . .    a line of X's, with 2 gaps          X O . .    a line of neither's

cdef enum:
    MAX_SQUARES = 64
    MAX_LINES = 4 * MAX_SQUARES
    MAX_MOVES = MAX_SQUARES // 2  # by one side


cdef struct Line:
    uint64_t squares
    int gaps


cdef struct Side:
    int size
    uint64_t span  # the squares of all its lines
    uint64_t threats  # the squares that would complete one
    uint64_t potential  # the sum of the lines' weights
    Line lines[MAX_LINES]


cdef struct Position:
    uint64_t empty
    int symmetries  # a bit for each that maps the position to itself
    Side attacker, defender


cdef inline uint64_t weight(int gaps) noexcept nogil:
    """It doubles with each piece, and a complete line has weight(0)."""
    return bit(MAX_MOVES) >> gaps


cdef inline void update(
    const Side *side, Side *after, uint64_t own, uint64_t other, uint64_t empty, int moves
) noexcept nogil:
    """The side's lines, after its `own` move or the `other`'s, that `moves` more can complete."""
    cdef int i, size = 0
    cdef uint64_t span = 0, threats = 0, potential = 0, kept
    cdef Line line
    for i in range(side.size):
        line = side.lines[i]
        line.gaps -= line.squares & own != 0
        kept = -<uint64_t>((line.squares & other == 0) & (line.gaps <= moves))  # all ones, or none
        after.lines[size] = line
        size += kept & 1
        span |= line.squares & kept
        threats |= line.squares & kept & -<uint64_t>(line.gaps == 1)
        potential += weight(line.gaps) & kept
    after.size, after.span, after.threats, after.potential = size, span, threats & empty, potential


cdef inline bint several(uint64_t squares) noexcept nogil:
    return squares & (squares - 1) != 0
