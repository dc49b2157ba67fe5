"""What the judge says of one hand-in."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias

from recurlab.programs.errors import BuildError, ProgramError
from recurlab.text.phrases import in_words, plural

Status: TypeAlias = Literal["right", "wrong", "failed", "unclear"]
STATUSES: tuple[Status, ...] = "right", "wrong", "failed", "unclear"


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

    @property
    def summary(self) -> str:
        return f"{self.message} Likely cause: {self.cause}." if self.cause else self.message


class VerdictError(Exception):
    """Judging ends early, with this verdict."""

    def __init__(self, what: Verdict | Status, message: str = "", shown: str = "") -> None:
        self.verdict = what if isinstance(what, Verdict) else Verdict(what, message, shown=shown)
        super().__init__(self.verdict.message)


def verdict_for(error: VerdictError | ProgramError) -> Verdict:
    if isinstance(error, VerdictError):
        return error.verdict
    status: Status = "failed" if isinstance(error, BuildError) else "unclear"
    return Verdict(status, error.message, shown=error.shown)


def by_parts(parts: Mapping[str, Callable[[], int]]) -> Verdict:
    """Each part returns how many cases it passed, or raises. The first fault decides."""
    cases, faults, errors = 0, dict[str, Verdict](), dict[str, Exception]()
    for name, judge in parts.items():
        try:
            cases += judge()
        except (VerdictError, ProgramError) as error:
            faults[name], errors[name] = verdict_for(error), error
    statuses = {name: faults[name].status if name in faults else "right" for name in parts}
    if not faults:
        said = f"Right in {plural(cases, 'case')}." if cases else "Right."
        return Verdict("right", said, parts=statuses)
    unbuilt = [name for name in faults if isinstance(errors[name], BuildError)]
    worst = min(unbuilt or faults, key=lambda name: faults[name].status == "unclear")
    first = faults[worst]
    others = [
        f'There is more to fix, in "{name}": {fault.status}. {fault.summary}'
        for name, fault in faults.items()
        if fault != first  # a hand-in that does not build has the same fault in every part
    ]
    if right := [f'"{name}"' for name in parts if name not in faults]:
        first.message = f"{first.message.rstrip('.')}. It passes {in_words(right)}."
    return replace(first, warnings=[*first.warnings, *others], parts=statuses)
