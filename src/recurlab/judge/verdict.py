"""What the judge says of one submission."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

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

    @property
    def summary(self) -> str:
        return self.message + (f" Likely cause: {self.cause}." if self.cause else "")


class VerdictError(Exception):
    """Judging ends early, with this verdict."""

    def __init__(self, what: Verdict | Status, message: str = "", shown: str = "") -> None:
        self.verdict = what if isinstance(what, Verdict) else Verdict(what, message, shown=shown)
        super().__init__(self.verdict.message)


def excerpt(text: str, first: int = 12, last: int = 8, width: int = 160) -> str:
    """The start and the end of a long output."""
    lines = [line[:width] for line in text.strip("\r\n").splitlines()]
    if len(lines) > first + last + 1:
        lines[first : len(lines) - last] = [f"… {len(lines) - first - last:,} more lines …"]
    return "\n".join(lines)
