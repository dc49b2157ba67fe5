"""What recurlab raises. Each message names the cause and shows the bad value."""


class RecurlabError(ValueError):
    """An argument, a move or a file is wrong. The other errors are kinds of this one."""

    exit_status = 2


class WrongTypeError(RecurlabError, TypeError):
    """An argument is of the wrong type."""


class LimitError(RecurlabError):
    """The job makes sense, but is past a stated limit."""


class CheckError(RecurlabError):
    """Results that should be complete and agree are not, or do not."""

    exit_status = 1


class ImpossibleError(RecurlabError):
    """No layout of mines fits a position. `square` is near the contradiction, if it has a place."""

    def __init__(self, message: str, square: tuple[int, int] | None = None) -> None:
        super().__init__(message)
        self.square = square


class RecurlabWarning(UserWarning):
    """The work goes on, but something was passed over or mended that you should know of."""
