"""What one way of running a hand-in comes to."""

from collections.abc import Mapping
from typing import NamedTuple

from recurlab.judge.exercises.queens.decide import Finding, decided
from recurlab.judge.exercises.queens.explain import explained
from recurlab.judge.verdict import Status, Verdict, of_stop
from recurlab.programs.errors import CannotTellError, ProgramError
from recurlab.programs.queens.trial import Trial
from recurlab.queens.bugs import counts_up_to_symmetry

_FEW_SIZES = 3
_FROM_THE_BEST = "right", "wrong", "unclear", "failed"


class Judged(NamedTuple):
    trial: Trial | None
    verdict: Verdict
    finding: Finding = Finding("unclear")
    is_an_example: bool = False
    """Whether it has only a size of its own, and is right for that."""
    is_idle: bool = False
    """Whether it reads nothing and shows no answer, as when it only runs tests."""
    error: ProgramError | None = None
    """Why there is no trial."""

    @property
    def status(self) -> Status:
        return self.verdict.status


def of_trial(trial: Trial, one: bool) -> Judged:
    """The verdict on one way of running a program.

    It may decline its first sizes. One that answers a few and then runs out of time is slow.
    """
    declined = _declined_at_first(trial)
    runs = [(n, claims) for n, claims in trial.claims if n not in declined]
    outputs = {n: trial.outputs[n] for n, _ in runs}
    finding = decided(runs, one=one)
    is_wrong_already = finding.status == "wrong" and trial.follows_n
    for n, stop in trial.stops.items():
        is_only_slow = stop.status == "over budget" and len(outputs) >= _FEW_SIZES
        if not is_only_slow and not is_wrong_already:
            when = f"For N = {n}" if trial.entry.takes_n else "As it is written"
            return Judged(trial, of_stop(stop, when))
    if len(outputs) < _FEW_SIZES and finding.status == "right":
        return Judged(trial, Verdict("unclear", "It answers too few sizes in time to be judged."))
    return Judged(trial, explained(finding, outputs, one=one), finding)


def _declined_at_first(trial: Trial) -> list[int]:
    first = min((n for n, claims in trial.claims if not claims.is_empty), default=0)
    earlier = [(n, claims) for n, claims in trial.claims if n < first]
    return [n for n, claims in earlier if trial.declines(trial.outcomes[n], claims, n)]


def the_best(found: Mapping[str, Judged], advice: str) -> Judged | None:
    """A right one, such as the teacher's example, must not pass for a bad one beside it."""
    if not found:
        return None
    best = min(found, key=lambda name: _FROM_THE_BEST.index(found[name].status))
    for name, other in found.items():
        if found[best].status == "right" and _is_bad(other):
            shown = f"{other.verdict.summary}\n\n{other.verdict.shown}".strip()
            raise CannotTellError(f"{best} is right, but {name} is not.", shown, advice=advice)
    return found[best]


def _is_bad(judged: Judged) -> bool:
    """A counter of the solutions up to symmetry is no bad one."""
    return judged.status in ("wrong", "failed") and not counts_up_to_symmetry(judged.finding.counts)
