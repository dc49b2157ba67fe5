"""Checks of numbers, names, files and squares."""

import math
import numbers
import operator
import os
import reprlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, SupportsFloat, SupportsIndex, TypeAlias, TypeVar, cast

from recurlab.errors import LimitError, RecurlabError, WrongTypeError

if TYPE_CHECKING:
    import numpy as np

Square: TypeAlias = tuple[int, int]
"""(row, column), from 0, from the top left."""

Whole: TypeAlias = int | SupportsIndex
"""An int, or one of NumPy's integers."""

Real: TypeAlias = float | SupportsFloat
Flag: TypeAlias = "bool | np.bool"
Squares: TypeAlias = Iterable[Iterable[Whole]]
"""(row, column) pairs. An array of booleans fits this type too."""

FileName: TypeAlias = str | os.PathLike[str]

MAX_SEED = 2**64 - 1
MAX_UNSIZED = 2_000_000
T = TypeVar("T")


def shown(value: object) -> str:
    """A value as an error message quotes it: short, however large it is."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"a number of {value.bit_length()} bits"
    return reprlib.repr(value)


def is_array(thing: object) -> bool:
    """Asked by name, so that NumPy is loaded only by those who use it."""
    return type(thing).__name__ == "ndarray" and type(thing).__module__ == "numpy"


def whole_number(name: str, value: Any, low: int | None = None, high: int | None = None) -> int:
    """Accept ints and NumPy integers, but not booleans."""
    if type(value) is not int:
        if isinstance(value, bool) or not isinstance(value, numbers.Integral):
            raise WrongTypeError(f"{name} must be a whole number, got {shown(value)}")
        value = operator.index(value)
    if (low is not None and value < low) or (high is not None and value > high):
        allowed = f"at least {low:,}" if high is None else f"from {low:,} to {high:,}"
        raise RecurlabError(f"{name} must be {allowed}, got {shown(value)}")
    return int(value)


def size_within(name: str, value: object, low: int, limit: int) -> int:
    """A whole number that is only too large because of a limit of ours."""
    number = whole_number(name, value)
    try:
        return whole_number(name, number, low, limit)
    except RecurlabError as error:
        raise (LimitError if number > limit else RecurlabError)(str(error)) from None


def flag(name: str, value: object) -> bool:
    if type(value).__name__ != "bool":  # Python's or NumPy's
        raise WrongTypeError(f"{name} must be True or False, got {shown(value)}")
    return bool(value)


def finite_number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise WrongTypeError(f"{name} must be a number, got {shown(value)}")
    with suppress(OverflowError):
        if math.isfinite(value):
            return float(value)
    raise RecurlabError(f"{name} must be a finite number, got {shown(value)}")


def positive_number(name: str, value: object) -> float:
    number = finite_number(name, value)
    if number <= 0:
        raise RecurlabError(f"{name} must be above 0, got {shown(value)}")
    return number


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise RecurlabError(f"{name} must be one of {', '.join(choices)}, got {shown(value)}")
    return value


def instance(name: str, value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise WrongTypeError(f"{name} must be of type {kind.__name__}, got {shown(value)}")
    return value


def items(name: str, value: Any, of_what: str) -> Iterator[Any]:
    with suppress(TypeError):
        if not isinstance(value, str):
            return cast(Iterator[Any], iter(value))
    raise WrongTypeError(f"{name} must hold {of_what}, got {shown(value)}")


def finite(name: str, value: Any, of_what: str) -> Collection[Any]:
    """Items that are known to end. An iterator may have no end, so only so many are read."""
    each = items(name, value, of_what)
    if isinstance(value, range) and value[MAX_UNSIZED:]:  # it may be too long even for len()
        raise LimitError(f"{name} is a range of over {MAX_UNSIZED:,} numbers")
    if isinstance(value, Collection):
        return value
    found = list(islice(each, MAX_UNSIZED + 1))
    if len(found) > MAX_UNSIZED:
        said = f"{name} gave over {MAX_UNSIZED:,} {of_what}, and may have no end"
        raise LimitError(f"{said}: give so many as a list or an array")
    return found


def file_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike) or "\0" in str(value):
        raise WrongTypeError(f"{name} must be a file's path, got {shown(value)}")
    return Path(value)


def file_paths(name: str, value: object) -> list[Path]:
    """One path, or many."""
    given = [value] if isinstance(value, str | os.PathLike) else finite(name, value, "paths")
    return [file_path(f"each of {name}", each) for each in given]


def seed_or_random(seed: object) -> int:
    if seed is None:
        return int.from_bytes(os.urandom(8))
    return whole_number("seed", seed, 0, MAX_SEED)


def square_on(rows: int, columns: int, row: object, column: object) -> Square:
    row, column = whole_number("row", row), whole_number("column", column)
    if not (0 <= row < rows and 0 <= column < columns):
        raise RecurlabError(
            f"square ({shown(row)}, {shown(column)}) is off the {rows}×{columns} board"
        )
    return row, column


def pairs(rows: int, columns: int, name: str, squares: Any) -> Collection[Any]:
    """From (row, column) pairs, or from an array of booleans as large as the board."""
    if isinstance(squares, tuple) and not squares:  # the default, which should cost nothing
        return squares
    if is_array(squares) and squares.dtype == bool:
        if squares.shape != (rows, columns):
            raise RecurlabError(f"{name} must be {rows}×{columns}, got the shape {squares.shape}")
        return list(zip(*(lines.tolist() for lines in squares.nonzero()), strict=True))
    if isinstance(squares, tuple) and [getattr(each, "ndim", 0) for each in squares] == [1, 1]:
        raise WrongTypeError(
            f"{name} is two arrays, which may be the rows and the columns that np.where gives: "
            "give np.argwhere(mask), the mask itself, or a list of (row, column) pairs"
        )
    return finite(name, squares, "(row, column) pairs")


def squares_on(rows: int, columns: int, name: str, squares: object) -> list[Square]:
    checked = []
    for square in pairs(rows, columns, name, squares):
        try:
            row, column = [] if isinstance(square, Set | str) else square
        except (TypeError, ValueError):
            raise WrongTypeError(f"{name}: {shown(square)} is not a (row, column) pair") from None
        checked.append(square_on(rows, columns, row, column))
    return checked


def function(name: str, value: T) -> T:
    if not callable(value):
        raise WrongTypeError(f"{name} must be a function, got {shown(value)}")
    return value


def optional_functions(holder: object, *names: str) -> None:
    for name in names:
        if getattr(holder, name) is not None:
            function(name, getattr(holder, name))


def by_name(what: str, things: Any, check: Callable[[str, Any], T]) -> dict[str, T]:
    """A mapping from names, with each of its values checked."""
    return {
        instance(f"a name in {what}", name, str): check(f"{what}[{name!r}]", thing)
        for name, thing in instance(what, things, Mapping).items()  # type: ignore[type-abstract]
    }


def at_most(limit: int, name: str, value: object, of_what: str) -> list[Any]:
    if len(found := list(islice(items(name, value, of_what), limit + 1))) > limit:
        raise LimitError(f"there may be at most {limit:,} {name}")
    return found
