"""How two answers are compared, for the benchmarks and the judge alike."""

import enum
import math
import random
from array import array
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from recurlab.answers.differences import UndecidedError, difference
from recurlab.answers.floats import Tolerance
from recurlab.answers.plain import summary
from recurlab.answers.sealing import Classes, opened, sealed
from recurlab.answers.words import first_wrong_word, items_of, words_in


@dataclass
class Node:
    value: object
    next: object = None


class Graph:
    """It lists only its nodes, and its repr differs from one object to the next."""

    def __init__(self, *edges):
        self.edges = set(edges)

    def __iter__(self):
        return iter(range(3))

    def __eq__(self, other):
        return self.edges == other.edges


@dataclass
class Word:
    text: str

    def __eq__(self, other):
        return self.text.lower() == other.text.lower()


class Polynomial:
    def __init__(self, terms, modulus):
        self.terms, self.modulus = terms, modulus

    def tolist(self):
        return self.terms

    def __eq__(self, other):
        return (self.terms, self.modulus) == (other.terms, other.modulus)


Colour = enum.Enum("Colour", "RED BLUE", module=__name__)
FRAME = pd.DataFrame({"a": [0.3, 1, 2], "b": list("xyz")}, index=[7, 7, 8])
SERIES = [1 / math.factorial(k) for k in range(21)]


def chain(length, last=0):
    node = Node(last)
    for value in range(length):
        node = Node(value, node)
    return node


def differ(expected, got, tolerance=None):
    return difference(
        opened(sealed(expected), Classes()), opened(sealed(got), Classes()), tolerance
    )


ALIKE = [
    (3, np.float64(3)),
    ([(1, 2)], np.array([[1, 2]])),
    ([0, 1], deque(range(2))),
    (namedtuple("Point", "x y")(1, 2), [1, 2]),
    ({"a", "b"}, frozenset("ba")),
    ({0.1 + 0.2, 1}, {0.3, 1}),
    (defaultdict(lambda: 0, a=1), Counter("a")),
    (OrderedDict(a=0.3), OrderedDict(a=0.1 + 0.2)),
    (0.1 + 0.2, 0.3),
    (1, 0.9999999999999999),
    (1j, 1e-17 + 1j),
    ([math.sin(math.pi), 1.0], [0.0, 1.0]),
    (np.array([0, 1e6]), np.array([1e-10, 1e6])),
    (Fraction(1, 3), 1 / 3),
    (Fraction(7**9000, 3), Fraction(7**9000, 3)),
    (Decimal("0.25"), Fraction(1, 4)),
    (float("nan"), float("nan")),
    (np.array([np.inf, np.nan]), [math.inf, math.nan]),
    (chain(200), chain(200)),
    (Node(np.array([0.3])), Node(np.array([0.1 + 0.2]))),
    (Word("a"), Word("A")),
    (Graph((0, 1)), Graph((0, 1))),
    (FRAME, FRAME.assign(a=[0.1 + 0.2, 1, 2])),
    (sparse.eye(10**5) * 0.3, sparse.coo_array(sparse.eye(10**5)) * (0.1 + 0.2)),
    (np.eye(3), sparse.eye(3)),
    (Polynomial([1, 2], 5), Polynomial([1, 2], 5)),
    (array("d", [0.3]), array("d", [0.1 + 0.2])),
    (np.array(["2020-01-01", "NaT"], "M8[ns]"), np.array(["2020-01-01", "NaT"], "M8[s]")),
    (np.array([60], "m8[s]"), [np.timedelta64(1, "m")]),
    (np.timedelta64(5, "s"), timedelta(seconds=5)),
    (np.array([2**60]), np.array([2.0**60])),
]
UNLIKE = [
    (10**5000, 10**5000 + 1),
    (1134903170, 1134903171.0),
    (1, 0.99999),
    ([1, 2], {1, 2}),
    ({1, 2}, {1, 2, 3}),
    ([1e15, 1.0], [1e15, 900.0]),
    (np.array([1e15, 1e15, 0]), np.array([1e15, 1e15, 900])),
    (np.array([np.inf]), np.array([1e300])),
    (Decimal(3), Decimal("sNaN")),
    (chain(200), chain(200, last=1)),
    (OrderedDict(a=1, b=2), OrderedDict(b=2, a=1)),
    (Graph((0, 1)), Graph()),
    (Graph(), None),
    (Colour.RED, Colour.BLUE),
    (FRAME, FRAME[::-1]),
    (FRAME, FRAME.assign(a=[9, 1, 2])),
    (sparse.eye(9), sparse.eye(9, k=1)),
    ([nx.Graph(), 1], [nx.Graph(), 2]),
    (Polynomial([1, 2], 5), Polynomial([1, 2], 7)),
    (np.array([5], "M8[ns]"), np.array([5], "M8[ps]")),
    (np.timedelta64(5, "s"), np.timedelta64(5, "ms")),
    (np.array([2**60 + 1]), np.array([2.0**60])),
]


@pytest.mark.parametrize(("one", "other"), ALIKE, ids=range(len(ALIKE)))
def test_answers_agree_by_value(one, other):
    assert differ(one, other) is differ(other, one) is None


@pytest.mark.parametrize(("one", "other"), UNLIKE, ids=range(len(UNLIKE)))
def test_answers_that_differ(one, other):
    assert differ(one, other)
    assert differ(other, one)


@pytest.mark.parametrize(
    ("right", "rough"),
    [
        (SERIES[-1], 0.0),
        (SERIES, [*SERIES[:-1], 0.0]),
        (np.full(3, 1.00002), np.ones(3, np.float32)),
        ([0.1], [np.float32(0.1)]),
    ],
)
def test_only_the_right_answer_sets_how_close_is_close(right, rough):
    assert differ(right, rough)
    assert not differ(rough, right)


def test_with_no_right_answer_neither_side_loosens_the_check():
    assert difference(np.float32(1), 1.00002, trusted=False)
    assert not difference(1e-16, 0.0, trusted=False)


@pytest.mark.parametrize("kind", ["float32", "float64"])
def test_sums_that_cancel_agree_in_any_order(kind):
    matrix = np.random.default_rng(1).normal(size=(200, 200)).astype(kind)
    assert not difference(matrix @ matrix, matrix[:, ::-1] @ matrix[::-1])


def test_arrays_follow_the_rule_for_lists():
    dice, found = random.Random(1), set()
    for _ in range(500):
        right = [dice.choice([0, 1, -1]) * 10 ** dice.uniform(-20, 9) for _ in range(3)]
        got = [each + dice.choice([0, 1]) * 10 ** dice.uniform(-25, -5) for each in right]
        assert difference(right, got) == difference(np.array(right), np.array(got))
        found.add(difference(right, got) is None)
    assert found == {True, False}


@pytest.mark.parametrize(
    ("one", "other", "why"),
    [
        (nx.path_graph(3), nx.cycle_graph(3), "Graph has no =="),
        ([nx.path_graph(3)], [nx.path_graph(3)], "Graph has no =="),
        (1, lambda: 1, "cannot be pickled"),
    ],
)
def test_what_nothing_can_decide_is_not_decided(one, other, why):
    with pytest.raises(UndecidedError, match=why):
        differ(one, other)


def test_an_answer_that_holds_itself_is_undecided_and_can_be_shown(monkeypatch):
    monkeypatch.setattr("recurlab.host.depth._DEEP_CALLS", 20_000)
    one, other = [], []
    one.append(one), other.append(other)
    with pytest.raises(UndecidedError, match="RecursionError"):
        difference(one, other)
    assert summary(one) == "<list>"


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
        (1 / 3, "0.33333", None),
        (1 / 3, "0.3333", ("", "0.3333333333333333", "0.3333")),
        (1.23456e-7, "0.000000", ("", "1.23456e-07", "0.000000")),
        (1e-17, "0.000000", None),
        (1134903170, "1134903171", ("", "1,134,903,170", "1134903171")),
        (2**64, "1.84467e+19", ("", "18,446,744,073,709,551,616", "1.84467e+19")),
        ([1, 2, 3], "1 2", ("word 3", "3", "nothing")),
    ],
)
def test_output_is_compared_word_by_word(answer, printed, found):
    assert first_wrong_word(list(items_of(answer)), words_in(printed)) == found
