import random

import pytest

from recurlab import inarow
from recurlab.errors import RecurlabError


def played(moves, *shape):
    game = inarow.Game(*shape)
    for move in moves:
        game.play(*move)
    return game


def test_tic_tac_toe_has_its_published_positions_and_games():
    game, endings = inarow.Game(3, 3, 3), {}

    def games():
        position = str(game.grid)
        if position not in endings:
            total = int(game.is_over)
            for square in [] if game.is_over else game.grid.empty_squares():
                game.play(*square)
                total += games()
                game.undo()
            endings[position] = total
        return endings[position]

    assert (games(), len(endings)) == (255_168, 5_478)


@pytest.mark.parametrize(("rows", "columns", "k"), [(8, 8, 4), (4, 7, 3), (6, 3, 5), (4, 4, 4)])
def test_random_games_end_as_in_openspiel(rows, columns, k):
    pyspiel, chance = pytest.importorskip("pyspiel"), random.Random(k)
    for _ in range(100):
        game = inarow.Game(rows, columns, k)
        state = pyspiel.load_game("mnk", {"m": columns, "n": rows, "k": k}).new_initial_state()
        while not state.is_terminal():
            assert not game.is_over
            action = chance.choice(state.legal_actions())
            state.apply_action(action)
            game.play(*divmod(action, columns))
        assert game.is_over
        assert game.winner == {1: 1, -1: 2, 0: None}[state.returns()[0]]


def test_a_grid():
    grid = inarow.Grid(2, 3)
    assert grid.place(1, 0, 0)
    assert grid.place(2, 1, 2)
    assert not any(grid.place(1, *square) for square in [(0, 0), (-1, 0), (0, -1), (2, 0), (0, 3)])
    assert (grid.empty_cells, grid.is_full, grid[1, 2]) == (4, False, 2)
    assert str(grid) == "2 X . .\n1 . . O\n  a b c"


def test_a_line_may_run_through_its_square_and_be_longer():
    grid = inarow.Grid(1000, 1000)
    for step in range(5):
        grid.place(2, 999 - step, step)
    grid.place(1, 994, 5)
    assert [grid.has_line(997, 2, length) for length in (1, 4, 5, 6)] == [True, True, True, False]
    assert not grid.has_line(0, 0, 1)


def test_a_line_on_the_last_square_wins():
    game = played([(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (2, 1), (2, 0), (2, 2)], 3, 3, 3)
    assert (game.grid.is_full, game.winner) == (True, 1)
    game.undo()
    assert (game.is_over, game.winner, game.to_move) == (False, None, 1)


@pytest.mark.parametrize(
    ("moves", "move", "message"),
    [
        ([(0, 0)], (0, 0), "taken"),
        ([], (-1, 0), "off the"),
        ([(0, 0), (1, 1), (0, 1)], (2, 2), "over"),
    ],
)
def test_an_illegal_move_changes_nothing(moves, move, message):
    game = played(moves, 3, 3, 2)
    with pytest.raises(RecurlabError, match=message):
        game.play(*move)
    assert list(game.moves) == moves
    assert game.grid.empty_cells == 9 - len(moves)


def test_a_games_grid_takes_pieces_only_in_turn():
    with pytest.raises(RecurlabError, match="belongs to a game"):
        inarow.Game().grid.place(1, 0, 0)
