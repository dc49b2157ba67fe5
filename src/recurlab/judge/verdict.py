"""What the judge says of one hand-in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from recurlab.isolate.outcome import StoppedError
from recurlab.programs.errors import BuildError, ProgramError
from recurlab.programs.trouble import lacking_in, memory_error_in, undefined_in
from recurlab.text.phrases import excerpt, in_words, plural

Status: TypeAlias = Literal["right", "wrong", "failed", "unclear"]
STATUSES: tuple[Status, ...] = "right", "wrong", "failed", "unclear"

_ALLOW_A_MODULE = "If that module is yours, put it in a folder of its own, in PYTHONPATH."


@dataclass
class Verdict:
    status: Status
    message: str
    cause: str = ""
    shown: str = ""
    """Lines to be shown as they are: a board, the output, or the compiler's words."""
    warnings: list[str] = field(default_factory=list)
    reached: int | None = None
    """For queens, the largest N that it counted within the budget."""
    picture: bytes | None = None
    parts: dict[str, Status] = field(default_factory=dict)
    """If this is empty, every part has the status of the whole."""
    advice: str = ""
    """What the teacher can do about it. The student's page leaves this out."""

    @property
    def summary(self) -> str:
        return f"{self.message} Likely cause: {self.cause}." if self.cause else self.message


class VerdictError(Exception):
    """Judging ends early, with this verdict."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict.message)
        self.verdict = verdict


def verdict_for(error: VerdictError | ProgramError) -> Verdict:
    if isinstance(error, VerdictError):
        return error.verdict
    status: Status = "failed" if isinstance(error, BuildError) else "unclear"
    return Verdict(status, error.message, shown=error.shown, advice=error.advice)


def of_stop(stop: StoppedError, when: str) -> Verdict:
    """For a run that gave no answer."""
    detail = stop.detail
    shown = excerpt(stop.output)
    if lacking := lacking_in(f"{detail} {stop.output[-2000:]}"):
        advice = _ALLOW_A_MODULE if "No module named" in f"{detail} {stop.output}" else ""
        return Verdict("unclear", lacking, shown=shown, advice=advice)
    if stop.status == "over budget":
        detail = "It did not finish in time."
    elif found := memory_error_in(stop.output) or undefined_in(stop.output):
        report = stop.output[max(0, stop.output.find("ERROR: ")) :]
        detail = found
        shown = excerpt(report, first=6, last=0)
    return Verdict("failed", f"{when}: {detail}", shown=shown)


def by_parts(parts: Mapping[str, Callable[[], int]]) -> Verdict:
    """Each part returns how many cases it passed, or raises. The first fault decides."""
    cases = 0
    faults: dict[str, Verdict] = {}
    for name, judge in parts.items():
        try:
            cases += judge()
        except (VerdictError, ProgramError) as error:
            faults[name] = verdict_for(error)
        except StoppedError as stop:
            faults[name] = of_stop(stop, name)
    statuses = {name: faults[name].status if name in faults else "right" for name in parts}
    if not faults:
        said = f"Right in {plural(cases, 'case')}." if cases else "Right."
        return Verdict("right", said, parts=statuses)
    first = min(faults.values(), key=lambda fault: fault.status == "unclear")
    others = [
        f'There is more to fix, in "{name}": {fault.status}. {fault.summary}'
        for name, fault in faults.items()
        if fault != first  # a hand-in that does not build has the same fault in every part
    ]
    if right := [f'"{name}"' for name in parts if name not in faults]:
        first.message = f"{first.message.rstrip('.')}. It passes {in_words(right)}."
    return replace(first, warnings=[*first.warnings, *others], parts=statuses)
