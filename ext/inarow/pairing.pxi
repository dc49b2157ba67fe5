# A pairing gives each of the attacker's lines two of its gaps, with no square in two pairs.
# The defender answers a move in a pair with its other square, so no line is ever completed.
#
#     X a a X      One pair may serve several lines.
#     b . . .
#     b . . .

cdef bint has_pairing(const Side *side, uint64_t empty) noexcept nogil:
    """Look for one greedily, tightest line first. True is a proof, and False proves nothing."""
    if side.size > 64 or side.size > bit_count(side.span & empty):
        return False
    cdef uint64_t through[MAX_SQUARES]  # the lines through each square, as bits
    cdef int free[64]  # each line's unpaired gaps
    cdef uint64_t unserved = low_bits(side.size), rest, spoilt
    cdef int line, tightest, first = 0, second = 0
    memset(through, 0, sizeof(through))
    for line in range(side.size):
        free[line], rest = side.lines[line].gaps, side.lines[line].squares & empty
        while rest:
            through[lowest_index(rest)] |= bit(line)
            rest &= rest - 1

    while unserved:
        rest, tightest = unserved, lowest_index(unserved)
        while rest:
            line = lowest_index(rest)
            rest &= rest - 1
            tightest = line if free[line] < free[tightest] else tightest
        if free[tightest] < 2:
            return False
        best_pair(side.lines[tightest].squares & empty, through, unserved, free, &first, &second)
        empty &= ~(bit(first) | bit(second))
        unserved &= ~(through[first] & through[second])
        spoilt = (through[first] | through[second]) & unserved
        while spoilt:
            free[lowest_index(spoilt)] -= 1
            spoilt &= spoilt - 1
    return True


cdef inline void best_pair(
    uint64_t gaps, const uint64_t *through, uint64_t unserved, const int *free, int *first,
    int *second,
) noexcept nogil:
    """The two gaps that serve most lines, and take least from those with few to spare."""
    cdef int a, b, score, best = INT_MIN
    cdef uint64_t later, spoilt
    while gaps:
        a = lowest_index(gaps)
        later = gaps = gaps & (gaps - 1)
        while later:
            b = lowest_index(later)
            later &= later - 1
            score = 8 * bit_count(through[a] & through[b] & unserved)
            spoilt = (through[a] ^ through[b]) & unserved
            while spoilt:
                score -= 1 + (1024 >> min(4 * free[lowest_index(spoilt)] - 4, 16))
                spoilt &= spoilt - 1
            if score > best:
                best, first[0], second[0] = score, a, b
