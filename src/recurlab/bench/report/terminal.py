"""Tables and notes in a terminal. Whatever a solver is called, it stays text."""

from collections.abc import Iterable
from io import StringIO
from textwrap import fill

from rich import box, table
from rich.console import Console, JustifyMethod
from rich.text import Text

from recurlab.bench.report import tables
from recurlab.text.phrases import printable

_WIDTH = 100


def print_report(report: tables.Report) -> None:
    """The overview comes last, where the eye is."""
    show([*tables.times(report)], notes=[tables.TIMES_NOTE])
    show(tables.overview(report), tables.alarms(report), tables.notes(report))


def as_text(report: tables.Report) -> str:
    console = Console(file=(file := StringIO()), force_jupyter=False)
    shown = [*tables.times(report), *tables.overview(report)]
    show(shown, tables.alarms(report), tables.notes(report), console)
    text = file.getvalue().replace("─", "-")  # which a script can print in any code page
    return "\n".join(line.rstrip() for line in text.strip().splitlines())


def show(
    shown: Iterable[tables.Table],
    alarms: Iterable[str] = (),
    notes: Iterable[str] = (),
    console: Console | None = None,
) -> None:
    console = console or Console()
    if not console.is_terminal:
        console.width = 1000
    for title, head, rows, words in shown:
        grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0)
        for index, name in enumerate(head):
            side: JustifyMethod = "left" if index in words else "right"
            grid.add_column(Text(" " + printable(name)), justify=side, overflow="fold")
        for row in rows:
            grid.add_row(*(Text(" " + printable(cell)) for cell in row))
        console.print(Text("\n" + printable(title), "bold"), grid, sep="\n")
    console.print()
    for alarm in alarms:
        console.print(Text(printable(alarm), "bold red"), soft_wrap=True)
    for note in notes:
        console.print(Text(fill(printable(note), _WIDTH, subsequent_indent="  ")), soft_wrap=True)
