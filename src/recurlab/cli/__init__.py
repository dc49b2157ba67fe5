"""The `recurlab` command. Commands import what they need when they run, to start quickly."""

import errno
import os
import sys
import warnings
from typing import Any, NoReturn

import click

from recurlab import __version__
from recurlab.cli import bench, calls, htree, inarow, info, judge, mines, queens
from recurlab.errors import RecurlabError, RecurlabWarning
from recurlab.text.phrases import spare_the_streams


class _Recurlab(click.Group):
    """Turns every foreseen failure into one message and an exit status."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        spare_the_streams()
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        for stream, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
            if getattr(sys, stream) is None:  # the caller closed it
                setattr(sys, stream, open(os.devnull, mode))  # noqa: SIM115, PTH123
        try:
            try:
                with warnings.catch_warnings(action="always", category=RecurlabWarning):
                    warnings.showwarning = _warn
                    return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except click.NoSuchOption as error:
            if error.option_name[1:].isdigit():
                _fail("a negative number makes no sense here", 2)
            raise
        except BrokenPipeError:  # the reader has seen enough
            _drop_output()
            sys.exit(0)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            sys.exit(130)
        except RecurlabError as error:
            _fail(str(error), error.exit_status)
        except MemoryError as error:
            _fail(str(error) or "out of memory", 2)
        except OSError as error:
            if sys.platform == "win32" and (error.errno, error.filename) == (errno.EINVAL, None):
                _drop_output()  # that is how a closed pipe shows there
                sys.exit(0)
            if error.filename is None:
                _drop_output()
                _fail(error.strerror or str(error), 2)
            _fail(f"{error.filename}: {error.strerror}", 2)


def _drop_output() -> None:
    """Keep Python from trying again, as it exits, to write what could not be written."""
    sys.stdout = open(os.devnull, "w")  # noqa: SIM115, PTH123


def _warn(message: Warning | str, *_where: object, **_more: object) -> None:
    click.echo(f"Warning: {message}", err=True)


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"Error: {message}", err=True)
    sys.exit(status)


@click.group(
    "recurlab",
    cls=_Recurlab,
    commands=[
        bench.bench,
        calls.calls,
        htree.htree,
        inarow.inarow,
        info.info,
        judge.judge,
        judge.starter,
        mines.mines,
        queens.queens,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__)
def main() -> None:
    """Classic recursion problems: solve them, watch them, and judge and time your own."""
