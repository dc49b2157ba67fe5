import pytest

from recurlab import htree
from recurlab.errors import RecurlabError


def test_each_letter_calls_for_four_on_its_tips():
    assert list(htree.letters(10, 20, 16)) == [
        (10, 20, 16, 0), (2, 12, 8, 1), (2, 28, 8, 1), (18, 12, 8, 1), (18, 28, 8, 1),
    ]  # fmt: skip


def test_the_calls_go_deep_first():
    depths = [letter.depth for letter in htree.letters(0, 0, 256)]
    assert len(depths) == 1365
    assert depths[:10] == [0, 1, 2, 3, 4, 5, 5, 5, 5, 4]
    assert not list(htree.letters(0, 0, 7.9))


@pytest.mark.parametrize(
    ("width", "min_width"),
    [(256, 0), (256, -1), (float("inf"), 8), (float("nan"), 8), (1e200, 1e-200)],
)
def test_a_tree_that_would_never_end_is_refused_at_the_call(width, min_width):
    with pytest.raises(RecurlabError, match="width"):
        htree.letters(0, 0, width, min_width=min_width)
