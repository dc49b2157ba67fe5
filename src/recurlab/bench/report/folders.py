"""The folder that a run is saved in. No file there is written over unless this run wrote it."""

import re
from pathlib import Path

from recurlab.bench.record import FILE_NAME, Race, Record, load
from recurlab.bench.report import tables
from recurlab.errors import RecurlabError
from recurlab.host.files import write_whole
from recurlab.text.phrases import spreadsheet

_MARKS = {
    "cases.csv": b"problem,solver,size,status,",
    "report.md": b"# recurlab benchmark",
    "report.html": b"<title>recurlab benchmark",
}


def chart_name(race: Race) -> str:
    """Races whose names differ only after a hyphen, as mines-5 does, share a chart."""
    return (re.sub(r"\W", "_", re.sub(r"-\d+$", "", race.name))[:60] or "chart") + ".png"


def claim(folder: Path, record: Record) -> None:
    """Put the record there, or raise if the folder has files in the way."""
    has_record = (folder / FILE_NAME).exists()
    if has_record and load(folder) != record:
        raise RecurlabError(f"{folder} holds an earlier run: choose another folder")
    for name, mark in (_MARKS | dict.fromkeys(map(chart_name, record.races), b"")).items():
        if (file := folder / name).exists() and not (has_record and mark in file.read_bytes()):
            raise RecurlabError(f"this run did not write {file}: move it, or choose another folder")
    if not has_record:
        folder.mkdir(parents=True, exist_ok=True)
        record.save(folder)


def publish(report: tables.Report, folder: Path) -> None:
    claim(folder, report.record)
    write_whole(folder / "cases.csv", spreadsheet(tables.COLUMNS, tables.rows(report.record)))
    for name, contents in pages(report, "report.md", "report.html").items():
        write_whole(folder / name, contents)


def pages(report: tables.Report, *names: str) -> dict[str, bytes]:
    """Those pages, and their charts."""
    from recurlab.bench.report.charts import charts  # matplotlib is slow to import
    from recurlab.text.pages import page

    files = charts(report.record)
    texts = {name: page(name, report=report, tables=tables, charts=files) for name in names}
    return files | {name: text.encode(errors="replace") for name, text in texts.items()}
