"""Run the reference uncover, which recurses once for each cell of a region."""

from recurlab.checks.arguments import Square
from recurlab.errors import LimitError
from recurlab.host.depth import recursion_limit
from recurlab.mines import reference

MAX_CELLS = 500_000


def cells_in_order(field: reference.Field, square: Square, cells: int) -> list[Square]:
    """The cells that a click would reveal, which are no more than `cells`."""
    if cells > MAX_CELLS:
        raise LimitError(
            f"the region at {square} has over {MAX_CELLS:,} cells, the limit for the reference: "
            'use uncover with backend="numba"'
        )
    revealed: dict[Square, None] = {}
    with recursion_limit.raised_by(MAX_CELLS):
        reference.uncover(field, square, revealed)
    return list(revealed)
