"""Write a record's charts, spreadsheet and reports."""

import csv
import statistics
from io import StringIO
from pathlib import Path

from recurlab._files import write_whole
from recurlab.bench import rendering
from recurlab.bench.charts import charts
from recurlab.bench.document import printable
from recurlab.bench.record import Record
from recurlab.bench.report import full_report

_COLUMNS = (
    "problem solver size status answer rounds wall_seconds spread cpu_seconds peak_bytes detail"
)


def publish(record: Record, folder: Path, baseline: str | None) -> None:
    write_whole(folder / "cases.csv", _spreadsheet(record))
    pictures = charts(record)
    for chart in pictures:
        write_whole(folder / chart.file_name, chart.png)
    blocks = full_report(record, pictures, baseline)
    write_whole(folder / "report.md", rendering.markdown(blocks))
    write_whole(folder / "report.html", rendering.html(blocks))


def _spreadsheet(record: Record) -> str:
    file = StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(_COLUMNS.split())
    for race in record.races:
        for climb in race.climbs:
            for case in climb.cases:
                wall, cpu = (statistics.median(t) if t else None for t in (case.wall, case.cpu))
                found = race.title, climb.solver, case.size, case.status, case.answer
                measured = len(case.wall), wall, case.spread, cpu, case.peak_bytes
                writer.writerow(map(_cell, (*found, *measured, case.detail)))
    return file.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):  # the quote keeps a spreadsheet from running it as a formula
        return "'" * value.lstrip().startswith(tuple("=+-@")) + printable(value)
    return f"{value:.4g}" if isinstance(value, float) else value
