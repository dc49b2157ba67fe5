"""A run's spreadsheet, charts and reports."""

from pathlib import Path

from recurlab.bench.report import Report, tables
from recurlab.bench.report.charts import charts
from recurlab.host.files import write_whole
from recurlab.text.pages import page
from recurlab.text.phrases import spreadsheet


def publish(report: Report, folder: Path) -> None:
    write_whole(folder / "cases.csv", spreadsheet(tables.COLUMNS, tables.rows(report.record)))
    pictures = charts(report.record)
    for name, png in pictures.items():
        write_whole(folder / name, png)
    for name in "report.md", "report.html":
        write_whole(folder / name, page(name, report=report, tables=tables, charts=pictures))


def for_notebook(report: Report) -> str:
    return page("notebook.html", report=report, tables=tables, charts=charts(report.record))
