# What is known of positions with the attacker to move. Keys are kept whole, so none is mistaken
# for another. A key leaves out the squares on no line, since they no longer matter.

cdef enum:
    FIRST_ENTRIES = 1 << 11
    MAX_ENTRIES = 1 << 23  # 192 MB, and 48 MB more while the table grows to that


cdef struct Key:
    uint64_t attacker, defender  # an empty square is in both


cdef struct Entry:
    Key key
    uint32_t work  # what it took to find out
    uint8_t wins_in, no_win_in  # moves; 0 when unknown


cdef inline Key key_of(const Position *position) noexcept nogil:
    cdef uint64_t empty = position.empty & (position.attacker.span | position.defender.span)
    return Key(position.attacker.span | empty, position.defender.span | empty)


cdef inline bint same(Key a, Key b) noexcept nogil:
    return a.attacker == b.attacker and a.defender == b.defender


@cython.final
cdef class Table:
    cdef Entry *entries
    cdef size_t size, added

    def __cinit__(self):
        self.grow(FIRST_ENTRIES)

    def __dealloc__(self):
        free(self.entries)

    cdef inline Entry *place(self, Key key) noexcept nogil:
        """Of the key's two places, the one that holds it, or else the cheaper to lose."""
        cdef uint64_t mixed = key.attacker * 0x9e3779b97f4a7c15ULL
        mixed = (mixed ^ mixed >> 32 ^ key.defender) * 0xbf58476d1ce4e5b9ULL
        cdef Entry *pair = self.entries + ((mixed >> 32) * (self.size // 2) >> 32) * 2
        if same(pair[0].key, key):
            return pair
        return pair + (same(pair[1].key, key) or pair[1].work < pair[0].work)

    cdef int note(self, Key key, int moves, bint wins, uint64_t work) except -1 nogil:
        if self.added > self.size // 2 and self.size < MAX_ENTRIES:
            self.grow(4 * self.size)
        cdef Entry *entry = self.place(key)
        if not same(entry.key, key):
            entry[0] = Entry(key, 0, 0, 0)
            self.added += 1
        entry.work = min(work, UINT32_MAX)
        if wins:
            entry.wins_in = moves
        else:
            entry.no_win_in = moves
        return 0

    cdef int grow(self, size_t size) except -1 nogil:
        cdef Entry *old = self.entries
        cdef Entry *grown = <Entry *>calloc(size, sizeof(Entry))
        cdef size_t i, old_size = self.size
        if not grown:
            raise MemoryError
        self.entries, self.size = grown, size
        for i in range(old_size):
            if old[i].work:
                self.place(old[i].key)[0] = old[i]
        free(old)
        return 0
