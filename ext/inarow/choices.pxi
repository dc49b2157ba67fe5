# Which moves are worth trying, and in what order.

cdef struct Choices:
    int size
    uint64_t ranked[MAX_SQUARES]  # a score, with the square in the low 6 bits


cdef inline void survey(
    const Side *side, uint64_t empty, int keenness, uint64_t *scores, uint64_t *companions
) noexcept nogil:
    cdef int i, square
    cdef uint64_t gaps, rest, score
    for i in range(side.size):
        gaps = rest = side.lines[i].squares & empty
        score = keenness * weight(side.lines[i].gaps)
        while rest:
            square = lowest_index(rest)
            rest &= rest - 1
            scores[square] += score
            companions[square] &= gaps


cdef void find_choices(const Position *position, uint64_t among, Choices *choices) noexcept nogil:
    """Score each square by the lines through it, and leave out those that are dominated.

        X a b X .      A square's COMPANIONS lie on every line through it. A companion is at
            .          least as good a move: b does all that a does. Of two that are each
            .          other's companions, the first stands for both.
    """
    cdef uint64_t scores[MAX_SQUARES]
    cdef uint64_t companions[MAX_SQUARES]
    cdef uint64_t others
    cdef int square, other
    memset(scores, 0, sizeof(scores))
    memset(companions, 0xff, sizeof(companions))
    survey(&position.attacker, position.empty, 2, scores, companions)
    survey(&position.defender, position.empty, 1, scores, companions)
    choices.size = 0
    while among:
        square = lowest_index(among)
        among &= among - 1
        others = companions[square] ^ bit(square)
        while others:
            other = lowest_index(others)
            if other < square or not companions[other] & bit(square):
                break
            others &= others - 1
        if not others:
            choices.ranked[choices.size] = scores[square] << 6 | square
            choices.size += 1


cdef inline int take_best(Choices *choices) noexcept nogil:
    cdef int i, best = 0
    for i in range(1, choices.size):
        best = i if choices.ranked[i] > choices.ranked[best] else best
    cdef int square = choices.ranked[best] & 63
    choices.size -= 1
    choices.ranked[best] = choices.ranked[choices.size]
    return square


cdef inline uint64_t forks(const Side *side, uint64_t empty) noexcept nogil:
    """The squares on two lines with two gaps: only they can make two threats at once."""
    cdef uint64_t once = 0, twice = 0, gaps
    cdef int i
    for i in range(side.size):
        gaps = side.lines[i].squares & empty if side.lines[i].gaps == 2 else 0
        twice |= once & gaps
        once |= gaps
    return twice
