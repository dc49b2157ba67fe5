"""C and C++."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import tree_sitter_c
import tree_sitter_cpp

from recurlab.programs import calling, compilers, dialects, syntax
from recurlab.programs.errors import CannotTellError
from recurlab.programs.language import SUPPORT, Build, Caller, Function, Language, Outline, Source
from recurlab.programs.workspace import Workspace

HEADERS = ".h", ".hpp", ".hh", ".hxx"
# Older compilers only warn of these, so the student's own may have built the program.
_FORGIVEN = "implicit-function-declaration", "implicit-int", "int-conversion", "return-type"
_FORGIVEN_TOO = "incompatible-pointer-types", "return-mismatch", "register", "c++11-narrowing"
_SANITIZERS = "-g", "-fsanitize=address,undefined", "-fno-sanitize=return"


class Native(Language):
    """`standards` has the names of those to try, in order, and their flags."""

    is_native = True

    def __init__(
        self,
        name: str,
        suffixes: Sequence[str],
        grammar: Callable[[], object],
        variable: str,
        usual_compilers: Sequence[str],
        standards: Mapping[str, str],
    ) -> None:
        self.name, self.suffixes, self._grammar = name, suffixes, grammar
        self._variable, self._usual, self._standards = variable, usual_compilers, standards

    def outline(self, file: Path) -> Outline:
        found = syntax.outline(syntax.parsed(file, self._grammar()))
        # The parser does not take an old main() with no type for a function.
        has_main = found.has_main or "main" in found.words
        own = frozenset(each.owner or each.name for each in found.functions)
        offers = frozenset() if has_main else own
        return found._replace(has_main=has_main, offers=offers, wants=found.words - own)

    def compiler(self) -> tuple[str, ...] | None:
        found = compilers.installed(self._variable, self._usual)
        commands = ((*words, "-x", self.name.lower()) for words in found)
        return next(filter(compilers.can_build, commands), None)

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
        if gives_list := len(function.parameters) == 3:
            to_function += ", &length, &lengths"
        call = f"{function.name}({to_function})"
        if function.owner:
            call = f"{function.owner.replace('.', '::')}({to_class}).{call}"
        kind = "LIST" if gives_list else "NOTHING" if function.is_void else "VALUE"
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
        flags = [*build.flags, *self._flags(compiler, sources, build, workspace)]
        complaints: list[str] = []
        for name, standard in self._standards.items():
            if not compilers.can_build((*compiler, standard)):
                continue
            built = workspace.compile([*compiler, standard, *flags, *ending])
            if not built.status:
                mains = (f for s in sources for f in s.outline.functions if f.title == "main")
                workspace.ignores_status |= name == "C89" or any(f.is_void for f in mains)
                if complaints:
                    workspace.warn(
                        f"It builds as {name}, but not as {next(iter(self._standards))}."
                    )
                return
            complaints.append(built.stderr + built.stdout)
        raise compilers.error_from(complaints[0] if complaints else "")

    def _flags(
        self, compiler: Sequence[str], sources: Sequence[Source], build: Build, workspace: Workspace
    ) -> list[str]:
        flags = ["-O2" if build.optimised else "-O0"]
        flags += [f"-Wno-{warning}" for warning in (*_FORGIVEN, *_FORGIVEN_TOO)]
        if build.sanitized and compilers.can_build((*compiler, *_SANITIZERS)):
            flags += _SANITIZERS
        is_parallel = any("omp" in each.outline.imports | each.outline.words for each in sources)
        if is_parallel and compilers.can_build((*compiler, "-fopenmp"), "#include <omp.h>"):
            flags.append("-fopenmp")
        flags += dialects.flags_for(sources)
        headers = (file for file in workspace.home.rglob("*") if file.suffix.lower() in HEADERS)
        own = {folder for file in headers for folder in file.parents[:2]}
        own = {folder for folder in own if folder.is_relative_to(workspace.home)}
        # These come after the system's folders, so that they hide none of its headers.
        return flags + [f"-idirafter{folder}" for folder in (*sorted(own), SUPPORT)]


def including(file: Path) -> str:
    """C has no way to escape a quote in a file's name, so such a name gets angle brackets."""
    name = file.as_posix()
    return f"#include <{name}>\n" if '"' in name else f'#include "{name}"\n'


# Older compilers know a standard only by the name of its draft, such as 2a for C++20.
C = Native(
    "C",
    [".c"],
    tree_sitter_c.language,
    "CC",
    ["cc", "gcc", "clang"],
    {"C11": "-std=gnu11", "C23": "-std=gnu2x", "C89": "-ansi"},
)
CPP = Native(
    "C++",
    [".cpp", ".cc", ".cxx", ".c++"],
    tree_sitter_cpp.language,
    "CXX",
    ["c++", "g++", "clang++"],
    {"C++20": "-std=gnu++2a", "C++17": "-std=gnu++1z", "C++14": "-std=gnu++14"},
)
