"""Proofs by counting that a board has no solution.

Every row needs a column of its own, and a diagonal of each kind. So does every column. If some 25
rows reach only 24 columns between them, no search is needed. Hall's theorem says that such a group
exists exactly when the rows cannot be matched one to one.

    . . x x      rows 0, 1 and 2 have only two columns
    . . x x
    . . x x
    . . . .
"""

from collections.abc import Callable, Mapping, Sequence


def lacks_lines(n: int, squares: Mapping[int, int], poll: Callable[[], object]) -> bool:
    """`squares` maps each row to a mask of its open columns, or each column to its open rows."""
    across = list(squares.values())
    rising = (mask << line for line, mask in squares.items())
    falling = (mask << n - line for line, mask in squares.items())
    return not all(_can_be_matched([*kind], poll) for kind in (across, rising, falling))


def _can_be_matched(choices: Sequence[int], poll: Callable[[], object]) -> bool:
    """Each takes a free line, or else a chain of others move along to free one for it."""
    owner: dict[int, int] = {}
    held: dict[int, int] = {}
    taken = 0
    for newcomer in range(len(choices)):
        poll()
        asked_by = dict[int, int]()
        seen = 0
        queue = [newcomer]
        for one in queue:
            if free := choices[one] & ~taken:
                break
            new = choices[one] & ~seen
            seen = seen | choices[one]
            while new:
                line = new.bit_length() - 1
                new ^= 1 << line
                asked_by[line] = one
                queue.append(owner[line])
        else:
            return False
        line = free.bit_length() - 1
        taken |= 1 << line
        while one != newcomer:
            owner[line], held[one], line = one, line, held[one]
            one = asked_by[line]
        owner[line] = one
        held[one] = line
    return True
