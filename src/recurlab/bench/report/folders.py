"""The folder that a run is saved in. No file there is written over unless this run wrote it."""

from pathlib import Path

from recurlab.bench.record import FILE_NAME, Record, load
from recurlab.bench.report import tables
from recurlab.bench.report.names import chart_names, chart_title
from recurlab.errors import RecurlabError
from recurlab.host.files import write_whole
from recurlab.text.phrases import spreadsheet

_MARKS = {
    "cases.csv": b"problem,solver,size,status,",
    "report.md": b"# recurlab benchmark",
    "report.html": b"<title>recurlab benchmark",
}


def claim(folder: Path, record: Record) -> None:
    """Put the record there, or raise if the folder has another run's, or files in the way."""
    taken = RecurlabError(f"{folder} holds an earlier run: choose another folder")
    has_record = (folder / FILE_NAME).exists()
    if has_record and not _holds(folder, record):
        raise taken
    for name, mark in (_MARKS | dict.fromkeys(chart_names(record), b"")).items():
        if (file := folder / name).exists() and not (has_record and mark in file.read_bytes()):
            raise RecurlabError(f"this run did not write {file}: move it, or choose another folder")
    if not has_record:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with (folder / FILE_NAME).open(
                "x"
            ) as file_of_ours:  # of two runs, only one can do this
                file_of_ours.write(record.as_json() + "\n")
        except FileExistsError:
            raise taken from None


def _holds(folder: Path, record: Record) -> bool:
    there = load(folder)
    return there.id == record.id if record.id else there == record


def publish(report: tables.Report, folder: Path) -> None:
    claim(folder, report.record)
    write_whole(folder / "cases.csv", spreadsheet(tables.COLUMNS, tables.rows(report.record)))
    for name, contents in pages(report, "report.md", "report.html").items():
        write_whole(folder / name, contents)


def pages(report: tables.Report, *names: str) -> dict[str, bytes]:
    """The contents of those pages and of their charts, by their files' names."""
    from recurlab.bench.report.charts import charts  # matplotlib is slow to import
    from recurlab.text.pages import page

    files = charts(report)
    values = {"report": report, "tables": tables, "charts": files, "chart_title": chart_title}
    texts = {name: page(name, **values) for name in names}
    return files | {name: text.encode(errors="replace") for name, text in texts.items()}
