"""Count or list the solutions of N-queens. Any program will do: see judge/counter/."""

from recurlab.judge.counter.intake import take_in
from recurlab.judge.desk import Desk
from recurlab.judge.exercise import Exercise
from recurlab.judge.submission import Submission
from recurlab.judge.verdict import Verdict


def judge(submission: Submission, desk: Desk) -> Verdict:
    experiment = take_in(submission, desk)
    if experiment.verdict.status == "right" and experiment.takes_n and desk.rules.budget:
        experiment.climb(desk.rules.budget)
    if name := experiment.entry.function:
        experiment.verdict.message += f" The function {name} was called."
    return experiment.verdict


EXERCISE = Exercise("queens", judge)
