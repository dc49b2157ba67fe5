"""What recurlab raises. Each message names the cause and shows the bad value."""


class RecurlabError(ValueError):
    """An argument, a move or a file is wrong. The other errors are kinds of this one."""


class WrongTypeError(RecurlabError, TypeError):
    """An argument is of the wrong type."""


class LimitError(RecurlabError):
    """The job makes sense, but is past a stated limit."""


class CheckError(RecurlabError):
    """Results that should be complete and agree are not, or do not."""
