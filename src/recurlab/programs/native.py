"""C and C++."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import tree_sitter_c
import tree_sitter_cpp

from recurlab.isolate.system import split_command
from recurlab.programs import calling, compilers, syntax
from recurlab.programs.errors import CannotTellError
from recurlab.programs.language import SUPPORT, Build, Caller, Function, Language, Outline, Source
from recurlab.programs.workspace import Workspace

HEADERS = ".h", ".hpp", ".hh", ".hxx"
# Older compilers only warn of these, so the student's own may have built the program.
_FORGIVEN = "implicit-function-declaration", "implicit-int", "int-conversion", "return-type"
_FORGIVEN_TOO = "incompatible-pointer-types", "return-mismatch", "register", "c++11-narrowing"
_SANITIZERS = "-g", "-fsanitize=address,undefined", "-fno-sanitize=return"


@dataclass(eq=False)
class Native(Language):
    """`standards` has the names of those to try, in order, and their flags."""

    name: str
    suffixes: Sequence[str]
    grammar: Callable[[], object]
    variable: str
    flags_variable: str
    usual_compilers: Sequence[str]
    standards: Mapping[str, str]
    is_native = True

    def outline(self, file: Path) -> Outline:
        found = syntax.outline(syntax.parsed(file, self.grammar()))
        # The parser does not take an old main() with no type for a function.
        has_main = found.has_main or "main" in found.words
        own = frozenset(each.owner or each.name for each in found.functions)
        offers = frozenset() if has_main else own
        return found._replace(has_main=has_main, offers=offers, wants=found.words - own)

    def compiler(self) -> tuple[str, ...] | None:
        found = compilers.installed(self.variable, self.usual_compilers)
        commands = ((*words, "-x", self.name.lower()) for words in found)
        return next(filter(compilers.can_build, commands), None)

    def flags_from_variables(self) -> list[str]:
        """The flags that follow the compiler's name in CC, and those of CFLAGS. C++ has its own."""
        after_the_name = split_command(os.environ.get(self.variable, ""))[1:]
        flags = os.environ.get(self.flags_variable, os.environ.get("CFLAGS", ""))
        return [*(word for word in after_the_name if word.startswith("-")), *split_command(flags)]

    def command(self, sources: Sequence[Source], build: Build, workspace: Workspace) -> list[str]:
        program = workspace.new_folder() / "program.exe"
        files = [*(each.path for each in sources), *build.extra_files, SUPPORT / "unbuffered.c"]
        # Older compilers let two files define one variable, as a header without `extern` does.
        common = ["-fcommon"] if len(sources) > 1 else []
        ending = [*common, *map(str, files), "-o", str(program), "-pthread", "-lm"]
        self._compile(sources, build, workspace, ending)
        return [str(program)]

    def check(self, sources: Sequence[Source], build: Build, workspace: Workspace) -> None:
        ending = ["-c", str(sources[0].path), "-o", str(workspace.new_folder() / "checked.o")]
        self._compile(sources, build, workspace, ending)

    def caller(
        self, function: Function, sources: Sequence[Source], build: Build, workspace: Workspace
    ) -> Caller:
        to_class, to_function = ("", "n") if function.takes_number else ("n", "")
        call = f"{function.name}({to_function})"
        if function.owner:
            call = f"{function.owner.replace('.', '::')}({to_class}).{call}"
        kind = "NOTHING" if function.is_void else "VALUE"
        driver = workspace.new_folder() / "call.c"
        driver.write_text(
            including(SUPPORT / "usual.h")
            + ("using namespace std;\n" if function.owner == "Solution" else "")
            + "#define main recurlab_their_main\n"
            + including(sources[0].path)
            + f"#define RECURLAB_CALL {call}\n#define RECURLAB_GIVES_{kind}\n"
            + including(SUPPORT / "call.h"),
            "utf-8",
        )
        built = self.command([sources[0]._replace(path=driver), *sources[1:]], build, workspace)
        return calling.through(built, workspace.setting)

    def _compile(
        self, sources: Sequence[Source], build: Build, workspace: Workspace, ending: Sequence[str]
    ) -> None:
        if not (compiler := self.compiler()):
            raise CannotTellError(f"No {self.name} compiler is installed, so it was not built.")
        flags = [*_flags(compiler, sources, build, workspace), *_as_on_windows(sources)]
        ending = [*ending, *build.users_flags]
        complaints: list[str] = []
        for name, standard in self.standards.items():
            if not compilers.can_build((*compiler, standard)):
                continue
            built = workspace.compile([*compiler, standard, *flags, *ending])
            if not built.status:
                mains = (f for s in sources for f in s.outline.functions if f.title == "main")
                workspace.ignores_status |= name == "C89" or any(f.is_void for f in mains)
                if complaints:
                    workspace.warn(f"It builds as {name}, but not as {next(iter(self.standards))}.")
                return
            complaints.append(built.stderr + built.stdout)
        raise compilers.error_from(complaints[0] if complaints else "")


def _flags(
    compiler: Sequence[str], sources: Sequence[Source], build: Build, workspace: Workspace
) -> Iterator[str]:
    yield from (*build.flags, "-O2" if build.optimised else "-O0")
    yield from (f"-Wno-{warning}" for warning in (*_FORGIVEN, *_FORGIVEN_TOO))
    if build.sanitized and compilers.can_build((*compiler, *_SANITIZERS)):
        yield from _SANITIZERS
    is_parallel = any("omp" in each.outline.imports | each.outline.words for each in sources)
    if is_parallel and compilers.can_build((*compiler, "-fopenmp"), "#include <omp.h>"):
        yield "-fopenmp"
    headers = (file for file in workspace.home.rglob("*") if file.suffix.lower() in HEADERS)
    own = {at for file in headers for at in file.parents[:2] if at.is_relative_to(workspace.home)}
    # These come after the system's folders, so that they hide none of its headers.
    yield from (f"-idirafter{folder}" for folder in (*sorted(own), SUPPORT))


def _as_on_windows(sources: Sequence[Source]) -> Iterator[str]:
    """What lets gcc or clang build a program that was written for Visual Studio or Turbo C."""
    functions = [each for source in sources for each in source.outline.functions]
    wants = {word for each in sources for word in each.outline.wants | each.outline.imports}
    wants -= {each.name for each in functions}
    if "clrscr" in wants:  # it is Turbo C's, and no other conio.h has it
        yield "-Dclrscr()=((void)0)"
    if "getch" in wants and not wants & {"curses", "ncurses", "conio"}:
        yield from ("-include", str(SUPPORT / "conio.h"))  # Windows links these with no header
    if wants & {"scanf_s", "fscanf_s", "sscanf_s", "printf_s", "fprintf_s"}:
        yield from ("-include", str(SUPPORT / "microsoft.h"))
    has_void_main = any(each.title == "main" and each.is_void for each in functions)
    calls_main = any("main" in each.mentions for each in functions)
    if has_void_main and not calls_main and sources[0].language is CPP:
        # It becomes `void unused(); int main() {`, and may hold a bare `return;`.
        yield from ("-Dmain(...)=recurlab_unused(); int main(__VA_ARGS__)", "-fpermissive")


def including(file: Path) -> str:
    """C has no way to escape a quote in a file's name, so such a name gets angle brackets."""
    name = file.as_posix()
    return f"#include <{name}>\n" if '"' in name else f'#include "{name}"\n'


# Older compilers know a standard only by the name of its draft, such as 2a for C++20.
_OF_C = {"C11": "-std=gnu11", "C23": "-std=gnu2x", "C89": "-ansi"}
_OF_CPP = {"C++20": "-std=gnu++2a", "C++17": "-std=gnu++1z", "C++14": "-std=gnu++14"}
_CPP_FILES = (".cpp", ".cc", ".cxx", ".c++")
_CPP_COMPILERS = ("c++", "g++", "clang++")
C = Native("C", [".c"], tree_sitter_c.language, "CC", "CFLAGS", ["cc", "gcc", "clang"], _OF_C)
CPP = Native(
    "C++", _CPP_FILES, tree_sitter_cpp.language, "CXX", "CXXFLAGS", _CPP_COMPILERS, _OF_CPP
)
