"""Can the attacker force a line within so many moves? Two functions recurse on each other.

Besides threats, which force a reply, three rules end a search early. Each proves a defence:
too little potential, a pairing, and the table.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.limits cimport INT_MIN
from libc.stdint cimport UINT32_MAX, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from words cimport bit, bit_count, low_bits, lowest_index

include "position.pxi"
include "choices.pxi"
include "pairing.pxi"
include "table.pxi"


cdef enum:
    NODES_BETWEEN_POLLS = 1 << 13
    OPEN_FROM = 33  # empty squares. Then most moves are far from the fight, and change little.


@cython.final
cdef class Search:
    """The position, from the view of the side to move. `poll` may raise, to stop the search."""

    cdef Position path[MAX_SQUARES + 2]  # the root, and then one for each depth
    cdef uint8_t images[8][MAX_SQUARES]  # of each square, under each symmetry of the root
    cdef uint8_t attack[MAX_SQUARES + 2]  # at each depth, the last move that won
    cdef uint8_t defence[MAX_SQUARES + 2]  # and the last that held
    cdef Side mine, theirs
    cdef Table table
    cdef object poll
    cdef readonly uint64_t nodes

    def __cinit__(self, lines, uint64_t mine, uint64_t theirs, uint64_t empty, symmetries, poll):
        cdef int index, square
        self.table, self.poll = Table(), poll
        self.path[0].empty, self.path[0].symmetries = empty, low_bits(len(symmetries))
        for index, images in enumerate(symmetries):
            for square, image in enumerate(images):
                self.images[index][square] = image
        collect(&self.mine, lines, theirs, empty)
        collect(&self.theirs, lines, mine, empty)

    def moves(self):
        """Moves that include a best one, the most promising first. Empty if none matters."""
        cdef Choices choices
        self.path[0].attacker, self.path[0].defender = self.theirs, self.mine
        find_choices(self.path, self.distinct_moves(self.path), &choices)
        return [take_best(&choices) for _ in range(choices.size)]

    def wins(self, int square, int moves):
        """Whether this move forces a line within that many moves, itself included."""
        cdef bint won = True
        self.path[0].attacker, self.path[0].defender = self.mine, self.theirs
        if not self.mine.threats & bit(square):
            with nogil:
                won = self.attack_at(self.path, square, moves)
        return won

    def loses(self, int square, int moves):
        """Whether this move lets the opponent force a line within that many moves."""
        cdef bint lost = False
        self.path[0].attacker, self.path[0].defender = self.theirs, self.mine
        if not self.mine.threats & bit(square):
            with nogil:
                lost = self.defend_at(self.path, square, moves)
        return lost

    # Each function down to `defend_at` says whether the attacker wins, with `moves` of its own to go.

    cdef int attacker_to_move(self, Position *position, int moves) except -1 nogil:
        cdef Side *attacker = &position.attacker
        if attacker.threats:
            return True
        # Erdős and Selfridge: by always taking the heaviest square, the defender keeps the
        # potential from growing from one of its turns to the next. One move at most doubles it.
        if several(position.defender.threats) or 2 * attacker.potential < weight(0):
            return False
        if position.defender.threats:
            return self.attack_at(position, lowest_index(position.defender.threats), moves)
        cdef uint64_t among = forks(attacker, position.empty)
        if moves == 2:
            while among and not self.attack_at(position, lowest_index(among), moves):
                among &= among - 1
            return among != 0

        cdef Key key = key_of(position)
        cdef Entry *known = self.table.place(key)
        moves = min(moves, (bit_count(key.attacker & key.defender) + 1) // 2)
        if same(known.key, key) and (0 < known.wins_in <= moves or moves <= known.no_win_in):
            return moves > known.no_win_in

        if moves > 3 and is_open(position) and self.attacker_to_move(position, moves - 1):
            return True  # a shorter win is much quicker to find

        cdef uint64_t before = self.nodes
        cdef bint won = False
        # A pairing is worth looking for only when there is no fork, and a search would be deep.
        if among or moves <= 3 or not has_pairing(attacker, position.empty):
            won = self.any_attack_wins(position, moves)
        self.table.note(key, moves, won, 1 + self.nodes - before)
        return won

    cdef int defender_to_move(self, Position *position, int moves) except -1 nogil:
        cdef Side *attacker = &position.attacker
        if position.defender.threats or attacker.potential < weight(0):
            return False
        if several(attacker.threats):
            return True
        if attacker.threats:
            return self.defend_at(position, lowest_index(attacker.threats), moves)
        return self.every_defence_fails(position, moves)

    # What worked in the last position at this depth is likely to work again, so it goes first.

    cdef int any_attack_wins(self, Position *position, int moves) except -1 nogil:
        cdef uint8_t *last = &self.attack[position - self.path]
        cdef uint64_t tried = position.empty & position.attacker.span & bit(last[0])
        if tried and self.attack_at(position, last[0], moves):
            return True
        cdef Choices choices
        cdef int square
        find_choices(position, self.distinct_moves(position) & ~tried, &choices)
        while choices.size:
            square = take_best(&choices)
            if self.attack_at(position, square, moves):
                last[0] = square
                return True
        return False

    cdef int every_defence_fails(self, Position *position, int moves) except -1 nogil:
        cdef uint8_t *last = &self.defence[position - self.path]
        cdef uint64_t tried = position.empty & position.attacker.span & bit(last[0])
        tried = tried if is_open(position) else 0
        if tried and not self.defend_at(position, last[0], moves):
            return False
        cdef Choices choices
        cdef int square
        find_choices(position, self.distinct_moves(position) & ~tried, &choices)
        while choices.size:
            square = take_best(&choices)
            if not self.defend_at(position, square, moves):
                last[0] = square
                return False
        return True

    cdef int attack_at(self, Position *position, int square, int moves) except -1 nogil:
        cdef Position *after = self.step(position, square)
        update(&position.attacker, &after.attacker, bit(square), 0, after.empty, moves - 1)
        update(&position.defender, &after.defender, 0, bit(square), after.empty, moves - 1)
        return self.defender_to_move(after, moves - 1)

    cdef int defend_at(self, Position *position, int square, int moves) except -1 nogil:
        cdef Position *after = self.step(position, square)
        update(&position.attacker, &after.attacker, 0, bit(square), after.empty, moves)
        update(&position.defender, &after.defender, bit(square), 0, after.empty, moves - 1)
        return self.attacker_to_move(after, moves)

    cdef inline Position *step(self, Position *position, int square) except NULL nogil:
        cdef Position *after = position + 1
        cdef int index
        self.nodes += 1
        if self.nodes % NODES_BETWEEN_POLLS == 0:
            with gil:
                PyErr_CheckSignals()
                self.poll()
        after.empty, after.symmetries = position.empty ^ bit(square), position.symmetries
        if after.symmetries:
            for index in range(8):
                if self.images[index][square] != square:
                    after.symmetries &= ~(1 << index)
        return after

    cdef uint64_t distinct_moves(self, const Position *position) noexcept nogil:
        """The empty squares on some line, less those that a symmetry maps to an earlier one."""
        cdef uint64_t squares = position.empty & (position.attacker.span | position.defender.span)
        cdef int index, square
        for index in range(8):
            if position.symmetries >> index & 1:
                for square in range(MAX_SQUARES):
                    if self.images[index][square] < square:
                        squares &= ~bit(square)
        return squares


cdef inline bint is_open(const Position *position) noexcept nogil:
    return bit_count(position.empty) >= OPEN_FROM


cdef void collect(Side *side, lines, uint64_t other, uint64_t empty):
    cdef Side every
    cdef uint64_t line
    every.size = 0
    for line in lines:
        every.lines[every.size] = Line(line, min(bit_count(line & empty), MAX_MOVES + 1))
        every.size += 1
    update(&every, side, 0, other, empty, MAX_MOVES)
