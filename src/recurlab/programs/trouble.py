"""What went wrong in a run, from its status and what it wrote on stderr."""

import re
from collections.abc import Sequence

from recurlab.isolate.child import death, run
from recurlab.isolate.outcome import Outcome, StoppedError
from recurlab.isolate.system import crash_name
from recurlab.programs.workspace import Workspace

_UNCAUGHT = re.compile(r"^Traceback|^Exception in thread|^\w*(Syntax|Indentation|Tab)Error", re.M)
_EXCEPTION = re.compile(r"\b\w{0,60}(?:Error|Exception)(?::.{0,200}|$)", re.M)
_OUT_OF_INPUT = re.compile(r"^EOFError|NoSuchElementException", re.M)
_MEMORY_ERROR = re.compile(r"SUMMARY: AddressSanitizer: (\S+)")
_PLACE = re.compile(r"^ +#\d+ 0x\w+ in .* ((?!\.\.)\S.*?)([^/\\]+\.[chCH]\w*:\d+)", re.M)
_UNDEFINED = re.compile(r"(?<![^/\\\n])([^/\\\n]+:\d+):\d+: runtime error: (.*)")
_LACKING = (
    (r"No module named '([\w.]+)'", "It needs the module {}, which is not installed here."),
    (r"TclError|HeadlessException|pygame\.error", "It needs a window, and there is none here."),
    (r"Missing parentheses in call to 'print'|'(?:raw_input|xrange)' is not", "It needs Python 2."),
)


def finished_run(
    command: Sequence[str], stdin: str, workspace: Workspace, share: float = 0.4
) -> Outcome:
    """Raises StoppedError, for a crash too."""
    with workspace.timed(share) as seconds:
        return uncrashed(run(command, seconds, stdin, workspace.setting))


def uncrashed(outcome: Outcome) -> Outcome:
    if crash := _crash_in(outcome):
        raise StoppedError("crashed", crash, outcome.stderr)
    return outcome


def _crash_in(outcome: Outcome) -> str:
    """How it died, if it did. Asking for more input, as in "Press Enter", is no crash."""
    if said := memory_error_in(outcome.stderr):
        return said
    only_asked = outcome.stdout and _OUT_OF_INPUT.search(outcome.stderr)
    if not crash_name(outcome.status) and (only_asked or not _UNCAUGHT.search(outcome.stderr)):
        return ""
    if last := _EXCEPTION.findall(outcome.stderr)[-1:]:
        return f"{death(outcome._replace(stdout='', stderr=''))} {last[0]}"
    return death(outcome._replace(stdout=""))


def failure_in(outcome: Outcome, workspace: Workspace) -> str:
    """Words for a run's exit status, if that reports a failure."""
    if not outcome.status or workspace.ignores_status or _OUT_OF_INPUT.search(outcome.stderr):
        return ""
    return f"it exits with status {outcome.status}, which reports a failure. Have it exit with 0."


def memory_error_in(stderr: str) -> str:
    if not (error := _MEMORY_ERROR.search(stderr)):
        return ""
    places = (at[2] for at in _PLACE.finditer(stderr) if "recurlab-" in at[1])
    where = next(places, "")
    what = "a division by zero, or one that overflows" if error[1] == "FPE" else error[1]
    return f"The sanitizer stopped it: {what}" + (f", at {where}." if where else ".")


def undefined_in(stderr: str) -> str:
    """Something that C leaves undefined, though it may happen to work."""
    found = _UNDEFINED.search(stderr)
    return f"The sanitizer found a fault at {found[1]}: {found[2]}." if found else ""


def lacking_in(text: str) -> str:
    """What it needs and this machine lacks. That is never the program's fault."""
    for pattern, message in _LACKING:
        if found := re.search(pattern, text):
            return message.format(*found.groups())
    return ""


def waits_for_input(command: Sequence[str], stdin: str, workspace: Workspace) -> bool:
    """Whether it wants more than `stdin`. If so, what it did when that ran out is our doing."""

    def is_idle(keep_open: bool) -> bool:
        try:
            run(command, 1, stdin, workspace.setting, keep_open=keep_open)
        except StoppedError as stop:
            return stop.status == "idle"
        return False

    return is_idle(keep_open=True) and not is_idle(keep_open=False)  # or else it only sleeps


def opening_of(command: Sequence[str], workspace: Workspace) -> str:
    """What it prints before it reads anything."""
    try:
        run(command, 1, "", workspace.unbuffered, keep_open=True)
    except StoppedError as stop:
        return stop.output if stop.status == "idle" else ""
    return ""
