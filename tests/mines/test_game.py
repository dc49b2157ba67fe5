import numpy as np
import pytest

from recurlab import mines
from recurlab.errors import RecurlabError


def game_of(*rows):
    return mines.Game.from_board(mines.Board.from_array([[c == "*" for c in row] for row in rows]))


@pytest.mark.parametrize("no_guess", [False, True])
def test_the_first_click_is_safe_and_keeps_the_flags(no_guess):
    for seed in range(40):
        game = mines.Game(6, 6, 12, seed=seed, no_guess=no_guess)
        game.toggle_flag(0, 0)
        assert game.click(3, 3) > 0
        assert (game.lost, game.board.mine_count, game.mines_left) == (False, 12, 11)
        assert game.board.flagged[0, 0]


def test_a_seed_and_a_click_fix_the_game():
    games = [mines.Game(*mines.LEVELS["expert"], seed=seed) for seed in (7, 7, None, None)]
    for game in games:
        game.click(0, 0)
    assert len({game.board.mines.tobytes() for game in games}) == 3


def test_a_satisfied_number_opens_its_neighbours():
    game = game_of("*..", "...", "...")
    game.click(1, 1)
    assert game.click(1, 1) == 0
    game.toggle_flag(0, 0)
    assert len(game.click_in_order(1, 1)) == 7
    assert (game.won, game.lost, game.mines_left) == (True, False, 0)


def test_a_wrong_flag_makes_that_click_lose():
    game = game_of("*..", "...", "..*")
    game.click(0, 1)
    game.toggle_flag(1, 1)
    game.click(0, 1)
    assert (game.won, game.lost) == (False, True)
    visible = game.board.visible
    assert game.click(2, 1) == 0
    assert np.array_equal(game.board.visible, visible)


def test_a_game_needs_a_safe_cell():
    with pytest.raises(RecurlabError, match="n must be from 0 to 8"):
        mines.Game(3, 3, 9)


def test_the_game_follows_clicks_made_on_its_board():
    won, lost = game_of("*..", "..."), game_of("*..", "...")
    for square in (0, 2), (1, 0):
        won.board.uncover(*square, backend="numba")
    lost.board.uncover(0, 0)
    assert (won.won, won.lost, lost.won, lost.lost) == (True, False, False, True)
