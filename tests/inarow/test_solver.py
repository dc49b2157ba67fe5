import pickle
import random
from functools import cache

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from recurlab import inarow
from recurlab.errors import LimitError
from recurlab.inarow import proof_search, reference
from recurlab.inarow.computer import choose_move

SHAPES = [(3, 3, 3), (3, 4, 3), (4, 4, 3), (4, 4, 4), (5, 5, 4), (4, 7, 4), (6, 6, 4), (6, 6, 5),
          (8, 8, 5), (2, 6, 3), (1, 9, 3), (1, 64, 3), (2, 3, 2), (2, 2, 1), (3, 3, 5)]  # fmt: skip
OPPOSITE = {"win": "loss", "draw": "draw", "loss": "win"}


def quiet_position(shape, empty, seed):
    """Fill the board towards `empty` squares, keeping many lines open but no threat for long."""
    game, chance = inarow.Game(*shape), random.Random(seed)
    lines = reference.all_lines(*shape)
    while game.grid.empty_cells > empty:
        mine = set(game.moves[game.to_move - 1 :: 2])
        taken, squares = set(game.moves), game.grid.empty_squares()
        gaps = [line - mine for line in lines if not line & (taken - mine)]
        quiet = [s for s in squares if not any(s in gap and len(gap) <= 2 for gap in gaps)]
        squares = quiet or [s for s in squares if {s} not in gaps]
        if not squares:
            break
        game.play(*chance.choice(squares))
    return game


@pytest.fixture(autouse=True)
def remembering_reference(monkeypatch):
    monkeypatch.setattr(reference, "negamax", cache(reference.negamax))


@settings(max_examples=150)
@given(st.sampled_from(SHAPES), st.integers(1, 9), st.integers(0, 2**32))
@pytest.mark.slow
def test_the_backends_agree_and_their_moves_keep_the_outcome(shape, empty, seed):
    game = quiet_position(shape, empty, seed)
    assume(game.grid.empty_cells <= 9)
    slow, fast = (inarow.solve(game, backend=backend) for backend in ("reference", "bitboard"))
    assert fast.outcome == slow.outcome
    for solution, judge in (fast, "reference"), (slow, "bitboard"):
        game.play(*solution.move)
        assert inarow.solve(game, backend=judge).outcome == OPPOSITE[solution.outcome]
        game.undo()


@settings(max_examples=60)
@given(st.sampled_from(SHAPES), st.integers(1, 8), st.integers(0, 2**32))
def test_every_moves_outcome_and_the_line_are_the_references(shape, empty, seed):
    game = quiet_position(shape, empty, seed)
    assume(game.grid.empty_cells <= 8)
    assert inarow.move_outcomes(game) == inarow.move_outcomes(game, backend="reference")
    solution = inarow.solve(game)
    outcome = solution.outcome
    assert solution.line[0] == solution.move
    for move in solution.line:
        assert inarow.move_outcomes(game, backend="reference")[move] == outcome
        game.play(*move)
        outcome = OPPOSITE[outcome]
    assert game.is_over
    assert inarow.move_outcomes(game) == {}


def test_a_win_that_needs_the_very_last_square_is_found():
    outcomes = inarow.move_outcomes(inarow.Game(1, 3, 2))
    assert list(outcomes.values()) == ["draw", "win", "draw"]


def test_the_line_is_of_the_game_as_it_was_solved():
    game = inarow.Game(3, 3, 3)
    solution = pickle.loads(pickle.dumps(inarow.solve(game)))
    game.play(0, 0)
    assert sorted(solution.line) == inarow.Grid(3, 3).empty_squares()


def test_moves_that_take_many_turns_have_the_outcome_of_solving_after_them():
    game = inarow.Game(5, 6, 4)
    for move in (2, 0), (1, 1), (0, 3), (3, 3), (2, 2), (4, 5):
        game.play(*move)
    outcomes = inarow.move_outcomes(game)
    assert len(set(outcomes.values())) > 1
    for move, outcome in outcomes.items():
        game.play(*move)
        assert inarow.solve(game).outcome == OPPOSITE[outcome]
        game.undo()


def test_a_move_that_is_not_settled_in_time_is_unknown():
    game = inarow.Game(8, 8, 5)
    assert inarow.move_outcomes(game, seconds=0.02) == dict.fromkeys(np.ndindex(8, 8), "unknown")
    assert inarow.solve(game, seconds=0.02).line == []


@settings(max_examples=120)
@given(st.sampled_from(SHAPES[1:9]), st.integers(8, 13), st.integers(0, 2**32))
@pytest.mark.slow
def test_no_pruning_rule_changes_who_wins_within_a_limit(shape, empty, seed):
    game = quiet_position(shape, empty, seed)
    assume(game.grid.empty_cells <= 13)
    columns = shape[1]

    def mask(squares):
        return sum(1 << row * columns + column for row, column in squares)

    sides = [mask(game.moves[player - 1 :: 2]) for player in (game.to_move, 3 - game.to_move)]
    lines = [mask(line) for line in reference.all_lines(*shape)]
    lines = [line for line in lines if not (line & sides[0] and line & sides[1])]
    squares = [mask([square]) for square in game.grid.empty_squares()]
    complete = cache(lambda side: any(line & side == line for line in lines))

    @cache
    def has_forced_win(attacker, defender, moves):
        """The attacker has just moved, and has that many more moves."""
        free = [square for square in squares if not square & (attacker | defender)]
        if complete(attacker) or not moves or not free:
            return complete(attacker)
        return all(can_force_win(attacker, defender | square, moves) for square in free)

    @cache
    def can_force_win(attacker, defender, moves):
        free = (square for square in squares if not square & (attacker | defender))
        return not complete(defender) and any(
            has_forced_win(attacker | square, defender, moves - 1) for square in free
        )

    search, (mine, theirs) = proof_search.new_search(game, lambda: None), sides
    for limit in (2, 3, 7, 4):
        for square in squares[:3]:
            number = square.bit_length() - 1
            assert search.wins(number, limit) == has_forced_win(mine | square, theirs, limit - 1)
            assert search.loses(number, limit) == can_force_win(theirs, mine | square, limit)


@pytest.mark.parametrize("seed", range(3))
def test_an_open_board_is_searched_as_rightly_as_a_crowded_one(seed):
    """With over 32 empty squares it tries moves in another order. Each answer must follow from
    those for all the replies."""
    game = quiet_position((6, 8, 4), 42, seed)
    search = proof_search.new_search(game, lambda: None)
    for row, column in game.grid.empty_squares()[seed::5]:
        game.play(row, column)
        after = proof_search.new_search(game, lambda: None)
        replies = [r * 8 + c for r, c in game.grid.empty_squares()]
        assert search.wins(row * 8 + column, 5) == all(after.loses(each, 4) for each in replies)
        assert search.loses(row * 8 + column, 4) == any(after.wins(each, 4) for each in replies)
        game.undo()


@pytest.mark.parametrize(
    ("shape", "outcome"),
    [((3, 3, 3), "draw"), ((3, 4, 3), "win"), ((4, 4, 4), "draw"), ((4, 6, 4), "draw"),
     ((7, 4, 4), "draw"), ((5, 5, 4), "draw"), ((5, 6, 4), "win"), ((8, 8, 4), "win"),
     ((6, 6, 5), "draw")],
)  # fmt: skip
def test_published_values(shape, outcome):
    assert inarow.solve(inarow.Game(*shape)).outcome == outcome


@pytest.mark.parametrize("opponent", ["random", "easy", "medium", "hard"])
def test_the_top_level_wins_moving_first(opponent):
    for seed in range(1 if opponent == "hard" else 4):
        game, chance = inarow.Game(), random.Random(seed)
        while not game.is_over:
            level = "hard" if game.to_move == 1 else opponent
            at_random = chance.choice(game.grid.empty_squares())
            game.play(*(at_random if level == "random" else choose_move(game, level, chance)))
        assert game.winner == 1
        assert len(game.moves) <= 11


@pytest.mark.parametrize("backend", ["reference", "bitboard"])
def test_running_out_of_time_gives_no_outcome(backend):
    game = inarow.Game(8, 8, 5)
    outcome, move = inarow.solve(game, backend=backend, seconds=0.05)
    assert outcome == "unknown"
    assert move in game.grid.empty_squares()
    assert not game.moves


def test_a_finished_game_has_no_move():
    game = inarow.Game(1, 2, 1)
    game.play(0, 0)
    assert inarow.solve(game) == ("loss", None)


def test_a_large_board_is_refused():
    with pytest.raises(LimitError, match="up to 64 squares, and 5×13 has 65"):
        inarow.solve(inarow.Game(5, 13))


def test_the_solver_gives_up_by_default(monkeypatch):
    monkeypatch.setattr("recurlab.inarow.solving.USUAL_SECONDS", 0.05)
    assert inarow.solve(inarow.Game(8, 8, 5)).outcome == "unknown"
    assert "unknown" in inarow.move_outcomes(inarow.Game()).values()


@pytest.mark.parametrize("shape", SHAPES)
def test_the_easy_computer_plays_as_the_search_would_at_one_move(shape):
    for seed in range(8):
        game = inarow.Game(*shape)
        while not game.is_over:
            search = proof_search.new_search(game, lambda: None)
            moves = [row * shape[1] + column for row, column in game.grid.empty_squares()]
            random.Random(seed).shuffle(moves)
            wins = [move for move in moves if search.wins(move, 1)]
            safe = [move for move in moves if not search.loses(move, 1)]
            square = inarow.computer_move(game, "easy", seed=seed)
            assert square == divmod((wins or safe or moves)[0], shape[1])
            game.play(*square)


def test_the_easy_computer_blocks_on_a_large_grid():
    game = inarow.Game(100, 100, 3)
    for square in (99, 99), (0, 0), (98, 99):
        game.play(*square)
    assert inarow.computer_move(game, "easy") == (97, 99)
