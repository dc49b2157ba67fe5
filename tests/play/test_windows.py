import pytest

from recurlab import inarow, mines
from recurlab.draw import palette
from recurlab.play.htree import Growing
from recurlab.play.inarow import InARow
from recurlab.play.match import Match
from recurlab.play.mines import Minesweeper
from recurlab.play.queens import Search, Solutions
from recurlab.queens.puzzle import Puzzle

pygame = pytest.importorskip("pygame")


def minesweeper(**options):
    def new_game():
        return mines.Game.from_board(mines.Board.from_array([[1, 0, 0, 0], [0] * 4, [0, 0, 0, 1]]))

    return Minesweeper(
        new_game(), new_game, **{"delay": None, "reveal": False, "odds": False} | options
    )


def until(condition):
    yield
    while not condition():
        yield
    yield


def test_a_game_of_minesweeper_won(drive):
    scene = minesweeper()

    def script(user):
        assert user.colour((0, 0)) == palette.MID
        user.click((1, 1))
        user.click((0, 0), pygame.BUTTON_RIGHT)
        yield from until(lambda: user.colour((0, 0)) == palette.DARK_GREY)
        assert (scene.game.mines_left, user.colour((1, 1))) == (1, palette.LIGHT)
        user.click((2, 3), pygame.BUTTON_MIDDLE)  # a mine, which it must leave alone
        user.click((1, 1), pygame.BUTTON_MIDDLE)
        yield from until(lambda: user.colour((2, 3)) == palette.DARK_GREY)
        assert scene.game.won
        stopped = scene.seconds
        yield
        assert scene.seconds == stopped > 0

    drive(scene, script)


def test_a_game_of_minesweeper_lost_and_begun_again(drive):
    scene = minesweeper()

    def script(user):
        user.click((1, 0), pygame.BUTTON_RIGHT)
        user.click((0, 0))
        yield from until(lambda: user.colour((0, 0)) == palette.RED)
        assert scene.game.lost
        assert user.colour((2, 3), (0.55, 0.55)) == palette.INK  # the other mine
        assert user.colour((1, 0), (0.5, 0.5)) == palette.ORANGE  # the wrong flag, crossed out
        user.press("r")
        yield
        assert not scene.game.is_over
        assert user.colour((0, 0)) == palette.MID

    drive(scene, script)


def test_cells_open_in_the_order_of_the_recursion_and_odds_shade_the_rest(drive):
    def script(user):
        user.press("space")
        user.click((0, 3))
        yield from until(lambda: user.scene.game.board.visible.any())
        for opened, next_up in [((0, 3), (0, 2)), ((0, 2), (0, 1))]:
            user.press("right")
            yield from until(lambda: user.colour(opened) == palette.LIGHT)  # noqa: B023
            assert user.colour(next_up) == palette.MID
        user.press("p")
        yield from until(lambda: user.colour((0, 0)) != palette.MID)

    drive(minesweeper(delay=1), script)


def test_a_game_of_four_in_a_row_lost_to_the_computer(drive):
    match = Match(inarow.Game(), "hard", computer_first=True, seed=0)

    def script(user):
        while True:
            yield from until(lambda: not match.computers_turn)
            if match.game.is_over:
                break
            user.click(match.game.grid.empty_squares()[0])
        assert match.game.winner == 1
        assert {user.colour(square) for square in match.game.winning_squares} == {palette.BLUE}
        user.press("u")
        yield
        assert (match.game.is_over, match.game.to_move) == (False, 2)

    drive(InARow(match), script)


def test_the_window_answers_while_the_computer_thinks(drive):
    match = Match(inarow.Game(8, 8, 5), "hard", computer_first=False, seed=0)

    def script(user):
        user.click((0, 0))
        yield from until(lambda: match.computers_turn)
        user.click((1, 1))
        yield
        assert match.game.moves == ((0, 0),)
        user.press("u")
        yield
        assert match.game.moves == ()

    drive(InARow(match), script)


def test_paging_through_solutions_in_a_resized_window(drive):
    def script(user):
        yield from until(lambda: user.scene._finished)
        pygame.display.set_mode((300, 500), pygame.RESIZABLE)
        for key, column in [("left", 1), ("right", 2), ("right", 2), ("left", 1)]:
            user.press(key)
            yield
            assert user.colour((0, column), (0.5, 0.6)) == palette.INK

    drive(Solutions(Puzzle(4, frozenset(), frozenset()), unique=False, number=1), script)


def test_stepping_through_the_search(drive):
    scene = Search(4, delay=10)

    def script(user):
        user.press("right")
        user.press("right")
        yield from until(lambda: scene.calls == 3)
        assert scene.call == ((0, 2), ())
        assert user.colour((2, 0), (0.5, 0.5)) == palette.RED
        user.press("left")
        yield from until(lambda: scene.calls == 2)
        assert scene.call == ((0,), (2, 3))
        for key in ["up"] * 12 + ["space"]:
            user.press(key)
        yield from until(lambda: scene.calls == 17)
        assert scene.solutions == 2
        for _ in range(20):
            user.press("left")
        yield from until(lambda: scene.calls == 1)
        assert scene.solutions == 0

    drive(scene, script)


def test_the_tree_grows_into_the_same_picture_as_one_drawn_at_once(drive):
    pictures = []

    def script(user):
        yield from until(lambda: user.scene.count == 85)
        pictures.append(user.pixels())

    for delay in (0.002, None):
        drive(Growing(64, 8, delay), script)
    assert pictures[0] == pictures[1]


def test_q_closes_the_window(drive):
    def script(user):
        user.press("q")
        yield
        yield

    with pytest.raises(AssertionError, match="closed early"):
        drive(Search(4, delay=1), script)
