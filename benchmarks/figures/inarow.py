from benchmarks.figures.measuring import call, side_by_side, speed, taken
from recurlab import bench, inarow
from recurlab.bench.problems.inarow import alpha_beta, open_spiel_game

PATIENCE = 20


def solve(outcomes):
    for shape, outcome in outcomes.items():
        assert inarow.solve(inarow.Game(*shape), seconds=600).outcome == outcome


def rows():
    [ours] = side_by_side(call(solve, {(4, 4): "draw"}))
    peer = bench.Solver(alpha_beta, arguments=open_spiel_game, timing="cold")
    [row] = bench.race(
        bench.Problem("4×4", [4], peer, arguments=lambda n: (n, n, n)), budget=PATIENCE
    ).rows()
    assert row["status"] in ("ok", "over budget"), row["detail"]
    what = "4×4 against OpenSpiel's alpha-beta, in Python"
    theirs = row["wall_seconds"]
    if theirs is None:
        what = f"{what}, stopped unfinished"
        theirs = PATIENCE
    yield speed(what, ours, theirs)
    outcomes = [*inarow.move_outcomes(inarow.Game(), seconds=10).values()]
    settled = ", ".join(f"{outcomes.count(each)} {each}" for each in sorted(set(outcomes)))
    yield "The 64 first moves on 8×8, after 10 seconds", settled
    for (rows, columns), outcome in {(5, 5): "draw", (8, 8): "win", (4, 8): "draw"}.items():
        yield taken(f"{rows}×{columns}, a {outcome}", call(solve, {(rows, columns): outcome}), 1)
