"""The folder that a run is saved in. No file there is written over unless this run wrote it."""

import re
from pathlib import Path

from recurlab.bench.record import FILE_NAME, Race, Record, load
from recurlab.errors import RecurlabError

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
