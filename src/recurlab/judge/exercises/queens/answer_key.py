"""A program may hold the right counts, to check itself by or to print."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

from recurlab.isolate.outcome import StoppedError
from recurlab.programs.errors import ProgramError
from recurlab.programs.program import Program
from recurlab.programs.queens.trial import Trial

Key: TypeAlias = dict[Path, bytes]
"""The files that hold the counts for N = 7 and 8, each with that 92 made 93."""


def answer_key(program: Program) -> Key:
    found = {}
    sources = [source for main in program.own for source in program.needed_by(main)]
    for source in *sources, *program.headers:
        numbers = source.outline.numbers
        if {40, 92} <= {number.value for number in numbers}:
            code = bytearray(source.path.read_bytes())
            for number in numbers:
                if number.value == 92:
                    code[number.start : number.end] = b"93"
            found[source.path] = bytes(code)
    return found


def prints_its_key(trial: Trial, key: Key) -> bool:
    """One that only compares its count with the key still finds 92 when the key is changed."""
    entry = replace(trial.entry, build=trial.entry.build._replace(edits=tuple(key.items())))
    with suppress(StoppedError, ProgramError), trial.workspace.timed() as seconds:
        printed = entry.run(8, seconds).stdout
        return "93" in printed and "92" not in printed
    return False
