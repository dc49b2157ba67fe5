"""Results on standard output, and progress on standard error."""

import json
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import click

from recurlab.text.durations import duration_text

_QUIET_SECONDS = 0.5
_LOG_SECONDS = 30


def print_result(as_json: bool, data: object, text: str) -> None:
    click.echo(json.dumps(data) if as_json else text)


@contextmanager
def progress_bar(title: str, *, time_left: bool = True) -> Iterator[Callable[[int, int], None]]:
    """A bar that appears once a run proves long. A log file gets a line now and then instead."""
    started = logged = time.monotonic()
    first_done: int | None = None
    draw: Callable[[float, str], None] | None = None

    def report(done: int, total: int) -> None:
        nonlocal first_done, draw, logged
        now = time.monotonic()
        if first_done is None:  # a resumed count starts part-way
            first_done = done
        if now - started < _QUIET_SECONDS or done >= total:
            return
        note = f"{done / total:.1%}"
        if time_left and done > first_done:
            note += (
                f", {duration_text((now - started) * (total - done) / (done - first_done))} left"
            )
        if sys.stderr.isatty():
            draw = draw or stack.enter_context(_live_bar(title))
            draw(done / total, note)
        elif now - logged >= _LOG_SECONDS:
            logged = now
            click.echo(f"{title}: {note}", err=True)

    with ExitStack() as stack:
        yield report


@contextmanager
def _live_bar(title: str) -> Iterator[Callable[[float, str], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    columns = title, BarColumn(), "{task.description}"
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda share, note: bar.update(task, completed=share, description=note)
