"""N-queens. programs/queens runs a hand-in and reads its claims, with no knowledge of the answers.

intake.py       which program or function of a hand-in to judge, by way of mains.py and judged.py
decide.py       from claims to a status
explain.py      from that to words
further.py      more checks, and larger N, for one that is right so far
"""

from recurlab.judge.exercise import Exercise, Work
from recurlab.judge.exercises.queens.further import CLIMB, SMALL, Further
from recurlab.judge.exercises.queens.intake import take_in
from recurlab.judge.verdict import Verdict


def _judge(work: Work) -> Verdict:
    work.program.warn_of_chance()
    judged = take_in(*work)
    return Further(judged.trial, *work).verdict(judged.verdict) if judged.trial else judged.verdict


EXERCISE = Exercise("queens", parts={SMALL: _judge, CLIMB: _judge})
