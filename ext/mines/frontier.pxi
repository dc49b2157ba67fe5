# A frontier is a set of groups that numbers link together. Its layouts follow the recursion
#
#     layouts(groups, lacks) = sum over k of
#         C(size of the first group, k) * layouts(the other groups, lacks less those k mines)
#
# where `lacks` says what each half-finished number still needs. Calls with equal `lacks` are
# one State, and are made once. They are made a depth at a time, so no frontier is too deep.

cdef double CHOOSE[9][9]
for _size in range(9):
    for _mines in range(9):
        CHOOSE[_size][_mines] = comb(_size, _mines)


@cython.no_gc
cdef class State(Ways):
    """At first the layouts that lead here. After `weigh`, the layouts that finish from here."""

    cdef int fewest  # mines that the next group can take
    cdef list after  # the State after that many, after one more, and so on


cdef struct Effort:
    long long states, counts


cdef class Frontier:
    cdef list groups, depths  # depths[d] holds the states before groups[d]
    cdef list slots  # the half-finished numbers, with None in the slots that are free

    cdef Ways enumerate(self, Number first, Position position, Effort *effort):
        """Count the layouts of the frontier that holds this number, using up its groups."""
        cdef State start = State.__new__(State)
        start.cover(0, 0)
        start.allocate()
        start.at[0] = Wide(1, 0)
        cdef dict states = {b"": start}
        self.groups, self.depths, self.slots = [], [[start]], []
        cdef Number number = first
        while number is not None:
            states = self.deepen(states, number.groups[0], effort)
            if not states:
                raise position.impossible_at(number.cell)
            self.depths.append(list(states.values()))
            number = self.nearest_finished()
        return self.depths[len(self.groups)][0]

    cdef Number nearest_finished(self):
        """Few half-finished numbers mean few states, so finish one as soon as can be."""
        cdef Number number, best = None
        for number in self.slots:
            if number is not None and (best is None or len(number.groups) < len(best.groups)):
                best = number
        return best

    cdef bytearray open_slots(self, Group group):
        """Give the group's new numbers a slot each, and return what they lack, by slot."""
        cdef Number number
        cdef bytearray opened = bytearray(len(self.slots))
        for number in group.numbers:
            number.groups.remove(group)
            number.unknown -= len(group.cells)
            if number.slot < 0:
                if None not in self.slots:
                    self.slots.append(None)
                    opened.append(0)
                number.slot = self.slots.index(None)
                self.slots[number.slot], opened[number.slot] = number, number.lacks
        return opened

    cdef dict deepen(self, dict states, Group group, Effort *effort):
        cdef bytearray opened = self.open_slots(group)
        cdef dict deeper = {}
        cdef State state, after
        cdef Number number
        cdef int mines
        for lacks, state in states.items():
            poll(len(deeper) + 1)
            self.branch(state, lacks, opened, group, deeper)
            if effort.states + len(deeper) > MAX_STATES:
                raise too_hard()
        effort.states += len(deeper)
        for after in deeper.values():
            effort.counts += after.size() + len(opened) // sizeof(Wide)
            if effort.counts > MAX_COUNTS:
                raise too_hard()
            after.allocate()
        for state in states.values():
            for mines, after in enumerate(state.after, state.fewest):
                after.add(state, mines, Wide(CHOOSE[len(group.cells)][mines], 0))
        for number in group.numbers:
            if not number.groups:
                self.slots[number.slot] = None
        self.groups.append(group)
        if len(deeper) > 1000:
            with nogil:  # give other threads a turn
                pass
        PyErr_CheckSignals()
        return deeper

    cdef void branch(self, State state, bytes before, bytearray opened, Group group, dict deeper):
        """Find the state that follows each number of mines that the group can take."""
        cdef bytearray scratch = opened[:]
        cdef uint8_t *lacks = scratch
        cdef int slot, mines, most = len(group.cells)
        cdef Number number
        cdef State after
        for slot in range(len(before)):
            lacks[slot] += before[slot]
        for number in group.numbers:
            state.fewest = max(state.fewest, lacks[number.slot] - number.unknown)
            most = min(most, lacks[number.slot])
        state.after = []
        for mines in range(most + 1):
            if mines >= state.fewest:
                key = <bytes>lacks[: len(scratch)]
                after = deeper.get(key)
                if after is None:
                    after = deeper[key] = State.__new__(State)
                after.cover(state.low + mines, state.high + mines)
                state.after.append(after)
            for number in group.numbers:
                lacks[number.slot] -= 1

    cdef void weigh(self, Ways outside, double *chances):
        """Go back up from the last group, and write each cell's chance of a mine."""
        cdef State last = self.depths[len(self.groups)][0]
        cdef int depth, cell
        cdef Group group
        cdef double chance
        memcpy(last.at, outside.at, last.size() * sizeof(Wide))
        for depth in reversed(range(len(self.groups))):
            PyErr_CheckSignals()
            group = self.groups[depth]
            chance = weigh_group(self.depths[depth], len(group.cells))
            for cell in group.cells:
                chances[cell] = chance


cdef double weigh_group(list states, int size) noexcept:
    cdef Wide mined = Wide(0, 0), safe = Wide(0, 0), finishing, onward, through
    cdef State state, after
    cdef int i, mines
    for state in states:
        for i in range(state.size()):
            finishing = Wide(0, 0)
            for mines, after in enumerate(state.after, state.fewest):
                onward = scaled(after.at[state.low + i + mines - after.low], CHOOSE[size][mines])
                finishing, through = plus(finishing, onward), times(state.at[i], onward)
                mined = plus(mined, scaled(through, mines))
                safe = plus(safe, scaled(through, size - mines))
            state.at[i] = finishing
    return share(mined, safe)
