"""A run's spreadsheet, charts and reports."""

from pathlib import Path

from recurlab._files import write_whole
from recurlab._pages import page
from recurlab._text import spreadsheet
from recurlab.bench.report import tables
from recurlab.bench.report.charts import charts
from recurlab.bench.run import COLUMNS, Run


def publish(run: Run, folder: Path) -> None:
    write_whole(folder / "cases.csv", spreadsheet(COLUMNS, run.rows()))
    pictures = charts(run)
    for name, png in pictures.items():
        write_whole(folder / name, png)
    for name in "report.md", "report.html":
        write_whole(
            folder / name, page(name, run=run, record=run.record, tables=tables, charts=pictures)
        )


def for_notebook(run: Run) -> str:
    return page("notebook.html", run=run, tables=tables, charts=charts(run))
