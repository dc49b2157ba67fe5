import json

import pytest


def test_two_people_play_with_every_way_to_type_a_move(cli):
    moves = "a1\n\nA2\nzebra\ni9\na1\nh8\nundo\n1 2\n2,2\nc1\nc2\nd1\n"
    shown = cli("inarow", "play", stdin=moves).stdout
    for complaint in ("'zebra' is not a square", "i9 is off the board", "a1 is taken"):
        assert complaint in shown
    assert "1 *X* *X* *X* [X]  ." in shown
    assert shown.endswith("X wins!\n")


def test_the_computer_can_go_first_and_undo_takes_back_two_moves(cli):
    options = "--size", 3, "--k", 3, "--computer", "hard", "--second"
    shown = cli("inarow", "play", *options, stdin="undo\na2\nundo\nhint\n").stdout
    boards = [part for part in shown.split("\n\n") if part.startswith("3 ")]
    assert boards[0] == boards[2] != boards[1]
    assert "no move to undo" in shown
    assert "holds the draw" in shown
    assert shown.endswith("The game was left unfinished.\n")


def test_only_people_and_the_easy_computer_play_on_a_large_board(cli):
    assert "up to 64 squares" in cli("inarow", "play", "--size", 9, stdin="hint\nquit\n").stdout
    play = "inarow", "play", "--size", 9, "--computer"
    assert "The computer plays" in cli(*play, "easy", stdin="a1\nquit\n").stdout
    assert "up to 64" in cli(*play, "medium", status=2).stderr
    assert "up to 64" in cli("inarow", "solve", "9x9", status=2).stderr


@pytest.mark.parametrize(
    "position",
    ["XO.\n.X.\n...", "x,o,.\r\n.,x,.\r\n.,.,.\r\n", "3  X   O   .\n2  .  [X]  .\n1  .   .   .\n"
     "   a   b   c\n   1   2   3\n"],
)  # fmt: skip
def test_solve_reads_a_position(cli, position):
    found = json.loads(cli("inarow", "solve", "-", "--k", 3, "--json", stdin=position).stdout)
    assert (found["to_move"], found["outcome"], found["move"]) == (2, "loss", [2, 2])


def test_solve_takes_a_size_and_moves(cli):
    assert "X wins, by playing" in cli("inarow", "solve", "3", "--k", 3, "--moves", "b2,b3").stdout
    assert "b2 is taken" in cli("inarow", "solve", "3", "--moves", "b2,b2", status=2).stderr
    assert "3 X and 0 O" in cli("inarow", "solve", "-", stdin="XXX\n...", status=2).stderr


def test_two_positions_are_not_merged(cli):
    said = cli("inarow", "solve", "-", stdin="X..\n...\n\nO..\n...\n", status=2).stderr
    assert "line 4 follows an empty line" in said


def test_the_line_and_every_moves_outcome_are_drawn_on_the_grid(cli):
    position = "-", "--k", 3
    shown = cli("inarow", "solve", *position, "--line", stdin="XO.\n.X.\n..O").stdout
    assert "3 X  O  x3\n2 o2 X  .\n1 x1 .  O" in shown
    assert shown.endswith("a1 a2 c3\n")
    found = cli("inarow", "solve", *position, "--line", "--json", stdin="XX.\nOO.\nXO.").stdout
    assert json.loads(found)["line"] == [[0, 2]]
    shown = cli("inarow", "outcomes", *position, stdin="XX.\nOO.\nXO.").stdout
    assert " ".join(shown.split()).startswith("3 X X win 2 O O draw 1 X O loss")
    found = cli("inarow", "outcomes", *position, "--json", stdin="XX.\nOO.\nXO.").stdout
    assert json.loads(found)["outcomes"][1] == {"move": [1, 2], "outcome": "draw"}
    shown = cli("inarow", "play", "--size", 3, "--k", 3, stdin="b2\nhint all\n").stdout
    assert "3 draw loss draw" in shown


def test_ctrl_c_stops_a_long_search(spawn, ctrl_c, until_busy):
    code = "print(flush=True); main(['inarow', 'solve', '8x8', '--k', '5'])"
    child = spawn("-c", f"import recurlab.inarow; from recurlab.cli import main; {code}")
    child.stdout.readline()
    until_busy(child)
    ctrl_c(child)
    assert child.wait(60) == 130
