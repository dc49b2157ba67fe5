# Read a view: settle what single numbers prove, and gather the other hidden cells into groups.
#
#     a a b c c      The cells of a group touch the same numbers, so only how many of them are
#     a 2 b 1 c      mines matters. Hidden cells that touch no number are the SEA.
#     a a b c c

cdef enum:
    KNOWN_MINE = -2  # in a view, where any other hidden cell is -1


cdef enum Kind:
    OUTSIDE, NUMBER, UNKNOWN, SAFE, MINE


cdef struct Cell:
    int8_t kind
    int8_t lacks, unknown  # the mines that a number still needs, and the cells that may hold them


cdef class Number:
    cdef int cell, lacks, unknown
    cdef int slot  # where a Frontier keeps track of it
    cdef list groups  # those not yet enumerated


cdef class Group:
    cdef list cells, numbers


cdef class Position:
    """The cells, with a border around them so that nothing tests bounds."""

    cdef object memory
    cdef Cell *cells
    cdef int stride, size, known_mines, sea
    cdef int around[8]

    def __cinit__(self, const int8_t[:, ::1] view):
        cdef int row, column, i
        self.stride = view.shape[1] + 2
        self.size = (view.shape[0] + 2) * self.stride
        self.memory = bytearray(self.size * sizeof(Cell))
        self.cells = <Cell *><char *>self.memory
        for i in range(8):
            row, column = divmod(i + (i >= 4), 3)
            self.around[i] = (row - 1) * self.stride + column - 1
        for row in range(view.shape[0]):
            for column in range(view.shape[1]):
                self.cells[self.at(row, column)] = Cell(
                    UNKNOWN if view[row, column] < 0 else NUMBER, view[row, column], 0
                )
        for i in range(self.size):
            poll(i)
            if self.cells[i].kind == NUMBER:
                self.cells[i].unknown = self.count_around(i, UNKNOWN)
        for row in range(view.shape[0]):
            for column in range(view.shape[1]):
                if view[row, column] == KNOWN_MINE:
                    self.decide(self.at(row, column), True, [])

    cdef inline int at(self, int row, int column) noexcept:
        return (row + 1) * self.stride + column + 1

    cdef inline int count_around(self, int cell, int8_t kind) noexcept:
        cdef int i, count = 0
        for i in range(8):
            count += self.cells[cell + self.around[i]].kind == kind
        return count

    cdef object impossible_at(self, int cell):
        row, column = divmod(cell, self.stride)
        return ImpossibleError(
            f"no layout of mines fits the numbers around square {(row - 1, column - 1)}",
            (row - 1, column - 1),
        )

    cdef void settle(self):
        """A number that lacks no mines has safe neighbours; one that lacks all has mines."""
        cdef int cell
        cdef list changed = []
        for cell in range(self.size):
            poll(cell)
            if self.cells[cell].kind == NUMBER:
                self.settle_around(cell, changed)
                while changed:
                    poll(len(changed))
                    self.settle_around(changed.pop(), changed)

    cdef void settle_around(self, int cell, list changed):
        cdef Cell number = self.cells[cell]
        cdef int i
        if not 0 <= number.lacks <= number.unknown:
            raise self.impossible_at(cell)
        if number.unknown and (number.lacks == 0 or number.lacks == number.unknown):
            for i in range(8):
                if self.cells[cell + self.around[i]].kind == UNKNOWN:
                    self.decide(cell + self.around[i], number.lacks > 0, changed)

    cdef void decide(self, int cell, bint mine, list changed):
        cdef int i
        self.cells[cell].kind = MINE if mine else SAFE
        self.known_mines += mine
        for i in range(8):
            if self.cells[cell + self.around[i]].kind == NUMBER:
                self.cells[cell + self.around[i]].lacks -= mine
                self.cells[cell + self.around[i]].unknown -= 1
                changed.append(cell + self.around[i])

    cdef list numbers(self):
        """The numbers that still touch unknown cells, each with its groups."""
        cdef dict numbers = {}, groups = {}
        cdef int cell, i
        cdef Group group
        for cell in range(self.size):
            poll(cell)
            if self.cells[cell].kind != UNKNOWN:
                continue
            if not self.count_around(cell, NUMBER):
                self.sea += 1
                continue
            touched = tuple([
                cell + self.around[i]
                for i in range(8)
                if self.cells[cell + self.around[i]].kind == NUMBER
            ])
            group = groups.get(touched)
            if group is None:
                group = groups[touched] = self.new_group(touched, numbers)
                if len(groups) > MAX_STATES:
                    raise too_hard()
            group.cells.append(cell)
        return list(numbers.values())

    cdef Group new_group(self, tuple touched, dict numbers):
        cdef Group group = Group.__new__(Group)
        cdef Number number
        group.cells, group.numbers = [], []
        for cell in touched:
            number = numbers.get(cell)
            if number is None:
                number = numbers[cell] = Number.__new__(Number)
                number.cell, number.slot, number.groups = cell, -1, []
                number.lacks = self.cells[number.cell].lacks
                number.unknown = self.cells[number.cell].unknown
            number.groups.append(group)
            group.numbers.append(number)
        return group
