from benchmarks.targets.measuring import bitboard, call, cost, side_by_side, speed
from recurlab import inarow
from recurlab.bench.problems.inarow import alpha_beta
from recurlab.isolate.function import Function
from recurlab.isolate.outcome import StoppedError

PATIENCE = 20


def solve(outcomes):
    for shape, outcome in outcomes.items():
        assert inarow.solve(inarow.Game(*shape)).outcome == outcome


def rows():
    [ours] = side_by_side(call(solve, {(4, 4): "draw"}))
    what, peer = (
        "4×4 over OpenSpiel's alpha-beta, in Python",
        Function(alpha_beta, fresh=True),
    )
    try:
        theirs = peer.run([4, 4, 4], PATIENCE).wall
    except StoppedError as stop:
        if stop.status != "over budget":
            raise
        what, theirs = f"{what}, stopped unfinished", PATIENCE
    yield speed(what, 1000, ours, theirs)
    times = side_by_side(call(solve, {(5, 5): "draw", (5, 6): "win", (8, 8): "win"}), bitboard(15))
    yield cost("5×5, 5×6 and 8×8 together, over the `bitboard` count of 15 queens", 2, *times)
    times = side_by_side(call(solve, {(4, 8): "draw"}), bitboard(17), rounds=1)
    yield cost("4×8 over the `bitboard` count of 17 queens", 1, *times)
