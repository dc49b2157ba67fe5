"""A programmer's script, with NumPy's numbers wherever they work. It must pass strict mypy."""

from pathlib import Path
from typing import assert_type

import numpy as np

from recurlab import bench, calls, htree, inarow, judge, mines, pictures, queens
from recurlab.queens import longrun

zero, one, six = np.int64(0), np.uint8(1), np.int32(6)

way: queens.Backend = "join"
assert_type(queens.count(six, backend=way, threads=one, blocked=np.array([[0, 1]])), int)
assert queens.count_unique(six) == queens.known_count(six, unique=np.True_)
solution: queens.Solution | None = queens.solve(six, placed=[(zero, one)], seed=one, seconds=six)
assert solution in list(queens.solutions(six))
assert queens.is_solution(next(queens.solution_arrays(six, batch=one))[0])
assert_type(next(queens.trace(six)), queens.Call)

assert longrun.count_shard(six, one, one, checkpoint="q.db") == 4
assert_type(longrun.merge(["q.db"]), longrun.Merged)
assert_type(longrun.status(["q.db"]), longrun.Status)
assert_type(longrun.forecast(six), longrun.Cost)
assert longrun.forecast(six, backend=way).gpu_hours == longrun.status(["q.db"]).gpu_hours_spent
audit: longrun.Audit = longrun.audit("q.db", seed=one)
assert audit.ok

board = mines.Board(six, six)
board.add_mines(one, seed=one, avoid=[(zero, zero)])
assert board.toggle_flag(one, one) == board.set_flags(board.flagged, False)
chosen: mines.Backend = "reference"
print(board.uncover(zero, zero, backend=chosen), board.uncover_in_order(one, one), board.three_bv())
print(board.rows, board.columns, board.mine_count, board.counts, board.visible)
print(mines.probabilities(board.view(), one), mines.Board.from_array(board.mines))
board.reveal_all()
mines.save(mines.no_guess(six, six, one, start=(one, one), seed=one), "layout.txt")
level: mines.Level = mines.LEVELS["beginner"]
for game in mines.Game(*level, seed=one), mines.Game.from_board(mines.load("layout.txt")):
    game.toggle_flag(zero, zero)
    print(game.set_flags([[0, 1]]), game.click(one, one), game.click_in_order(one, zero))
    print(game.board, game.seed, game.mines_left, game.won, game.lost, game.is_over)
Path("a.mine").write_text("2x1x1\n1H\n")
assert_type(mines.load_position("a.mine"), mines.Position)

grid = inarow.Grid(six, six)
assert grid.place(one, zero, zero) == grid.has_line(zero, zero, one) == grid[zero, zero]
print(np.asarray(grid), grid.is_full, grid.empty_cells, grid.empty_squares())
match = inarow.Game(np.int8(3), 3, k=np.int8(3))
match.play(one, one)
search: inarow.Backend = "bitboard"
solved: inarow.Solution = inarow.solve(match, backend=search, seconds=six)
ended: inarow.Outcome = inarow.move_outcomes(match, backend=search, seconds=six)[solved.line[0]]
assert_type(solved.outcome, inarow.Outcome)
match.undo()
print(inarow.computer_move(inarow.Game.from_array(np.asarray(match.grid), k=3), seed=one))
assert queens.count(4, blocked=np.eye(4, dtype=bool)) == 2
print(match.grid, match.k, match.moves, match.to_move, match.winner, match.winning_squares)

assert_type(next(htree.letters(zero, np.float32(0), 64, six)), htree.Letter)

run: bench.Run = bench.race(bench.Problem("same", [1, 2], reference=abs), budget=one, threads=one)
assert_type(run.forecast("reference", one), bench.Forecast)
print(run.ok, run.rows(), run.reasonable("reference", budget=1e-12))
bench.race(bench.Problem("same", [1], bench.Solver(abs, timing="warm"))).save("run")
assert_type(bench.load("run"), bench.Run)

picture: pictures.Picture = pictures.solution(np.array([1, 3, 0, 2]))
picture.save("board.svg")
pictures.htree(np.int8(16))

tree: calls.Tree = calls.record(lambda n: n, 1)
call: calls.Call = tree.root
print(
    len(tree), tree.depth + tree.avoidable, call.arguments, call.result, call.question, call.answer
)

Path("same.py").write_text("def same(n): return n")
marks: list[judge.Mark] = judge.mark(judge.Exercise("same", abs, [(1,)]), [Path("same.py")])
assert marks[0].score == 1
