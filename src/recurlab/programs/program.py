"""A hand-in in its workspace: what is in it, and how to run it or call it."""

import codecs
import os
import re
import shutil
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from recurlab.programs import handin as handins
from recurlab.programs.errors import BuildError, CannotTellError
from recurlab.programs.handin import MAX_SOURCE_BYTES, HandIn
from recurlab.programs.language import Build, Caller, Function, Source
from recurlab.programs.languages import EXECUTABLE, LANGUAGES, is_executable, language_of
from recurlab.programs.native import CPP, HEADERS, Native
from recurlab.programs.workspace import Workspace
from recurlab.text.phrases import in_words

MAX_SOURCES = 100
_TEST_LIBRARIES = {"junit", "testng", "pytest", "unittest", "gtest", "catch", "CUnit", "unity"}
_CHANCE = re.compile("rand|(ThreadLocal)?Random|u?random(_device)?|shuffle|secrets")
_NAMED_AS_EXTRA = re.compile(r"(?i:^(tests?|plots?|setup|conftest)([\W_]|$)|_tests?$)|[a-z]Tests?$")


class Program:
    """`own` are the sources that may be run or called. They may need the other `sources`.

    With `flags`, every build in C or C++ takes those, after any that the user's variables hold.
    """

    def __init__(
        self, handin: HandIn, workspace: Workspace, flags: Sequence[str] | None = None
    ) -> None:
        self.function = handin.function
        self.workspace = workspace
        home = workspace.home
        handins.copy(handin, home)
        files = list(handins.files_in(home))
        self.sources = sources_among(files)
        self.headers = [_source(file) for file in files if file.suffix.lower() in HEADERS]
        self.own = without_extras(self.sources)
        if handin.is_one_file:
            given = handins.script_for(home / handin.path.name)
            self.own = [each for each in self.sources if each.path == given]
            files = [handin.path]  # an executable may need the libraries that lie beside it
            if not self.own:
                workspace.let_it_read([handin.path, *handin.path.parent.glob("*.so*")])
        self.own = self.own or [_source(file) for file in files if is_executable(file)]
        _require_code(self.own)
        self.own = [self._with_what_it_reads(each) for each in self.own]
        self.flags: tuple[str, ...] = ()
        if flags is not None and isinstance(language := self.own[0].language, Native):
            self.flags = *language.flags_from_variables(), *flags
        self._commands: dict[tuple[Path, Build], list[str]] = {}
        self._callers: dict[tuple[Path, str, Build], Caller] = {}

    @property
    def mains(self) -> list[Source]:
        found = [each for each in self.own if each.outline.has_main]
        return [each for each in found if not (each.path.parent / "__init__.py").exists()] or found

    def warn_of_chance(self) -> None:
        if any(_CHANCE.fullmatch(word) for each in self.sources for word in each.outline.words):
            said = "It uses random numbers, so its answers may vary from one marking to the next."
            self.workspace.warn(said)

    def defining(self, name: str) -> list[tuple[Source, Function]]:
        """The functions with that name, or that title."""
        pairs = ((source, each) for source in self.own for each in source.outline.functions)
        return [(source, each) for source, each in pairs if name in (each.name, each.title)]

    def needed_by(
        self, source: Source, also: Iterable[str] = (), but_not: Collection[str] = ()
    ) -> list[Source]:
        """It, and the files that it uses, or that offer `also`. None that offers `but_not`."""
        code = b"".join(each.path.read_bytes() for each in (*self.sources, *self.headers))
        included = set(map(os.fsdecode, re.findall(rb'#\s*include\s*"(?:[^"]*/)?([^"]*)"', code)))
        others = [s for s in self.sources if s.language is source.language]
        others = [s for s in others if not {*s.outline.offers, s.path.name} & {*but_not, *included}]
        inline = (each.mentions for header in self.headers for each in header.outline.functions)
        return used_by(source, others, set(also).union(*inline))

    def command(self, main: Source, build: Build = Build()) -> list[str]:
        """Raises ProgramError. Each build is made once."""
        if (key := (main.path, build)) not in self._commands:
            sources, build = self._edited(self.needed_by(main), build)
            self._commands[key] = main.language.command(sources, build, self.workspace)
        return self._commands[key]

    def caller(self, source: Source, function: Function, build: Build = Build()) -> Caller:
        if (key := (source.path, function.title, build)) not in self._callers:
            sources, build = self._edited(self.needed_by(source), build)
            self._callers[key] = source.language.caller(function, sources, build, self.workspace)
        return self._callers[key]

    def check(self) -> None:
        """Raise BuildError if one of its files has a mistake."""
        for source in self.own:
            source.language.check(self.needed_by(source), Build(optimised=False), self.workspace)

    def _with_what_it_reads(self, source: Source) -> Source:
        """A program reads whatever its other files and its headers read."""
        outlines = [each.outline for each in (*self.needed_by(source), *self.headers)]
        stdin = any(each.reads_stdin for each in outlines)
        arguments = any(each.reads_arguments for each in outlines)
        outline = source.outline._replace(reads_stdin=stdin, reads_arguments=arguments)
        return source._replace(outline=outline)

    def _edited(self, sources: list[Source], build: Build) -> tuple[list[Source], Build]:
        build = build._replace(users_flags=self.flags)
        if not build.edits:
            return sources, build
        home = self.workspace.home
        copy = self.workspace.new_folder()
        shutil.copytree(home, copy, dirs_exist_ok=True)
        for file, contents in build.edits:
            (copy / file.relative_to(home)).write_bytes(contents)
        folders = {copy / each.path.parent.relative_to(home) for each in self.headers}
        flags = (*build.flags, *(f"-idirafter{folder}" for folder in sorted(folders)))
        moved = [each._replace(path=copy / each.path.relative_to(home)) for each in sources]
        return moved, build._replace(flags=flags)


def the_one(sources: Sequence[Source]) -> Source:
    if len(sources) > 1:
        files = in_words(each.path.name for each in sources)
        raise CannotTellError(f"{files} each hold a solution.", advice="Give one file.")
    return sources[0]


def sources_among(files: Iterable[Path]) -> list[Source]:
    found = list(filter(language_of, files))
    if len(found) > MAX_SOURCES or any(file.stat().st_size > MAX_SOURCE_BYTES for file in found):
        limit = f"{MAX_SOURCES} source files of {MAX_SOURCE_BYTES >> 20} MB each"
        raise CannotTellError(f"It is past the limit of {limit}.")
    return list(map(_source, found))


def _source(file: Path) -> Source:
    language = language_of(file) or (CPP if file.suffix.lower() in HEADERS else EXECUTABLE)
    return Source(file, language, language.outline(file))


def without_extras(sources: Sequence[Source]) -> list[Source]:
    """Unit tests and plotting scripts are not the program, unless nothing else could start it."""
    kept = [s for s in sources if not (s.outline.imports & _TEST_LIBRARIES and _is_extra(s))]
    plain = [each for each in kept if not _is_extra(each)]
    can_start = any(each.outline.has_main for each in plain)
    return (plain if can_start else kept) or list(sources)


def tested_by(source: Source, sources: Sequence[Source]) -> list[Source]:
    """The files that it tests or plots, if it does. Another student's test_cy.py has none."""
    if not _is_extra(source):
        return []
    others = [each for each in sources if each is not source]
    rest = _NAMED_AS_EXTRA.sub("", source.path.stem)
    if not rest or source.outline.imports & _TEST_LIBRARIES or _is_among_tests(source):
        return others
    return [each for each in others if rest in each.path.stem or each in used_by(source, others)]


def _is_extra(source: Source) -> bool:
    return bool(_NAMED_AS_EXTRA.search(source.path.stem)) or _is_among_tests(source)


def _is_among_tests(source: Source) -> bool:
    return source.path.parent.name in ("test", "tests")


def used_by(source: Source, others: Sequence[Source], also: Collection[str] = ()) -> list[Source]:
    """It, and those of the others that it uses, directly or not. The nearest is taken first."""
    found = [source]
    have = {each.name for each in source.outline.functions if not each.owner}
    others = sorted(others, key=lambda other: other.path.parent != source.path.parent)
    have |= source.outline.offers
    for known in found:  # it grows as we go
        for other in others:
            has_code = other.outline.functions or other.outline.has_main
            is_data = other.language.is_native and not has_code
            is_wanted = other.outline.offers & (known.outline.wants.union(also) - have)
            if (is_wanted or is_data) and other.path not in (each.path for each in found):
                found.append(other)
                have |= other.outline.offers
    return found


def _require_code(own: Sequence[Source]) -> None:
    if not own:
        names = in_words((each.name for each in LANGUAGES), "or")
        raise CannotTellError(f"It is not an executable, and has no code in {names}.")
    codes = {s.path: s.path.read_bytes() for s in own if s.language is not EXECUTABLE}
    for path, code in codes.items():
        if code.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise CannotTellError(f"{path.name} is saved as UTF-16. Save it as UTF-8.")
    if codes and not any(map(bytes.strip, codes.values())):
        raise BuildError(f"{next(iter(codes)).name} is empty.")
