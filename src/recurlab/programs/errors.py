"""Why a program could not be run."""


class ProgramError(Exception):
    """`shown` holds lines to be shown as they are, such as the compiler's.

    `advice` is for the teacher, and is kept from the student.
    """

    def __init__(self, message: str, shown: str = "", *, advice: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.shown = shown
        self.advice = advice


class BuildError(ProgramError):
    """The program itself is at fault."""


class CannotTellError(ProgramError):
    """The program may be fine. We lack a tool, or cannot see how to run it."""
