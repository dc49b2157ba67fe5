# Bit tricks and seeded random numbers on 64-bit words, for the Cython modules.

from libc.stdint cimport uint64_t


cdef extern from *:
    int lowest_index "__builtin_ctzll"(uint64_t) noexcept nogil


cdef inline uint64_t bit(int index) noexcept nogil:
    return <uint64_t>1 << index


cdef inline uint64_t low_bits(int count) noexcept nogil:
    return bit(count) - 1 if count < 64 else ~<uint64_t>0


cdef inline uint64_t lowest_bit(uint64_t word) noexcept nogil:
    return word & (~word + 1)


cdef inline int bit_count(uint64_t word) noexcept nogil:
    # Spelt out, since the builtin is a library call on a plain x86-64 build.
    word -= word >> 1 & 0x5555555555555555ULL
    word = (word & 0x3333333333333333ULL) + (word >> 2 & 0x3333333333333333ULL)
    return ((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fULL) * 0x0101010101010101ULL >> 56


cdef inline uint64_t next_random(uint64_t *state) noexcept nogil:
    # SplitMix64 (Steele, Lea and Flood). Seeded results depend on this stream: never change it.
    state[0] += 0x9e3779b97f4a7c15ULL
    cdef uint64_t word = state[0]
    word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9ULL
    word = (word ^ word >> 27) * 0x94d049bb133111ebULL
    return word ^ word >> 31


cdef inline uint64_t random_below(uint64_t *state, uint64_t bound) noexcept nogil:
    # Exactly uniform, for bounds under 2**32: scale 32 random bits, and draw again in the few
    # cases that would favour some results (Lemire's method).
    cdef uint64_t scaled, fraction
    while True:
        scaled = (next_random(state) >> 32) * bound
        fraction = scaled & 0xffffffffULL
        if fraction >= bound or fraction >= bit(32) % bound:
            return scaled >> 32
