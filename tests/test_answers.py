"""How two answers are compared, for the benchmarks and the judge alike."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pytest

from recurlab.answers.differences import Tolerance, difference
from recurlab.answers.plain import plain
from recurlab.answers.words import first_wrong_word, items_of, words_in


@dataclass
class Node:
    value: int
    next: object = None


class Table(list):
    """Like a pandas table, it gives only its labels when it is listed."""

    def __init__(self, cells):
        super().__init__("a")
        self.cells = cells

    def to_dict(self):
        return {"a": self.cells}


def chain(length, last=0):
    node = Node(last)
    for value in range(length):
        node = Node(value, node)
    return node


def differ(one, other, tolerance=None):
    return difference(plain(one), plain(other), tolerance)


ALIKE = [
    (3, np.float64(3)),
    ([(1, 2)], np.array([[1, 2]])),
    ({"a", "b"}, frozenset("ba")),
    (0.1 + 0.2, 0.3),
    (1, 0.9999999999999999),
    (0.0, 1e-16),
    (1j, 1e-17 + 1j),
    (np.array([0, 1e6]), np.array([1e-10, 1e6])),
    (np.float32(0.1), 0.1),
    (Fraction(1, 3), 1 / 3),
    (float("nan"), float("nan")),
    (chain(5000), chain(5000)),
]
UNLIKE = [
    (10**5000, 10**5000 + 1),
    (1134903170, 1134903171.0),
    (1, 0.99999),
    ([1, 2], {1, 2}),
    (Table(1), Table(2)),
    (chain(5000), chain(5000, last=1)),
]


@pytest.mark.parametrize(("one", "other"), ALIKE, ids=range(len(ALIKE)))
def test_answers_agree_by_value(one, other):
    assert differ(one, other) is differ(other, one) is None


@pytest.mark.parametrize(("one", "other"), UNLIKE, ids=range(len(UNLIKE)))
def test_answers_that_differ(one, other):
    assert differ(one, other)
    assert differ(other, one)


def test_a_tolerance_may_be_set():
    assert differ(3.1416, 3.14159)
    assert not differ(3.1416, 3.14159, Tolerance(1e-4, 0))


@pytest.mark.parametrize("kind", [np.array, np.ndarray.tolist])
def test_the_first_difference_is_shown(kind):
    right = np.arange(9000).reshape(90, 100)
    wrong = np.where(right >= 5007, 0, right)
    assert differ(kind(right), kind(wrong)) == ("[50][7]", "5,007", "0")


@pytest.mark.parametrize(
    ("answer", "printed", "found"),
    [
        ([("A", "C"), ("B", "C")], "A C\nB, C\n", None),
        ([1, 2], "[1,2]", None),
        (True, "true", None),
        (1 / 3, "0.333333", None),
        (1134903170, "1134903171", ("", "1,134,903,170", "1134903171")),
        (2**64, "1.84467e+19", ("", "18,446,744,073,709,551,616", "1.84467e+19")),
        ([1, 2, 3], "1 2", ("word 3", "3", "nothing")),
    ],
)
def test_output_is_compared_word_by_word(answer, printed, found):
    assert first_wrong_word(list(items_of(plain(answer))), words_in(printed)) == found
