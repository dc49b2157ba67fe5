"""Java."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import tree_sitter_java

from recurlab.programs import calling, compilers, syntax
from recurlab.programs.errors import CannotTellError
from recurlab.programs.language import SUPPORT, Build, Caller, Function, Language, Outline, Source
from recurlab.programs.workspace import Workspace

_QUICKLY = (
    "-J-XX:TieredStopAtLevel=1",
    "-J-Xshare:auto",
    "-J-XX:-UsePerfData",
    "-proc:none",
    "-nowarn",
)
_RUNNING = "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-XX:-UsePerfData"
_MAIN_WITHOUT_A_CLASS = 25  # the first JDK that has it
_UNNAMED = "Main"


class Java(Language):
    name = "Java"
    suffixes = (".java",)

    def outline(self, file: Path) -> Outline:
        root = syntax.parsed(file, tree_sitter_java.language())
        found = syntax.outline(root)
        classes = syntax.inside(root, *syntax.CLASSES)
        own = frozenset(syntax.text(each.child_by_field_name("name")) for each in classes)
        wants = frozenset(word for word in found.words - own if word[0].isupper())
        return found._replace(offers=own, wants=wants, imports=found.imports | wants)

    def command(self, sources: Sequence[Source], build: Build, workspace: Workspace) -> list[str]:
        main = next(each for each in sources[0].outline.functions if each.name == "main")
        return [*_built(sources, build.extra_files, workspace), _class_of(main, sources[0])]

    def caller(
        self, function: Function, sources: Sequence[Source], build: Build, workspace: Workspace
    ) -> Caller:
        java = _built(sources, [SUPPORT / "RecurlabCall.java"], workspace)
        which = _class_of(function, sources[0]), function.name, str(len(function.parameters))
        return calling.through([*java, "RecurlabCall", *which], workspace.setting)

    def check(self, sources: Sequence[Source], build: Build, workspace: Workspace) -> None:
        _built(sources, build.extra_files, workspace)


@cache
def _version(javac: tuple[str, ...]) -> int:
    """0 if it does not work. Every Mac has a javac, which only tells you to install one."""
    said = re.search(r"javac (\d+)", compilers.output_of(*javac, "-version") or "")
    return int(said[1]) if said else 0


def _built(sources: Sequence[Source], extra: Sequence[Path], workspace: Workspace) -> list[str]:
    """The command that runs a class, but for the class's name."""
    if not (javac := next(filter(_version, compilers.installed("JAVAC", ["javac"])), None)):
        raise CannotTellError("No Java compiler is installed, so it was not built.")
    mains = [each for each in sources[0].outline.functions if each.name == "main"]
    if mains and not mains[0].owner and _version(javac) < _MAIN_WITHOUT_A_CLASS:
        raise CannotTellError(f"Its main is in no class, which needs JDK {_MAIN_WITHOUT_A_CLASS}.")
    folder = workspace.new_folder()
    copies = {_copy(s, workspace): s.path for s in sources}
    options = *_QUICKLY, "-encoding", "UTF-8", "-cp", str(folder), "-d", str(folder)
    built = workspace.compile([*javac, *options, *map(str, [*copies, *extra])])
    if built.status:
        said = built.stderr + built.stdout
        for copy, original in copies.items():
            said = said.replace(str(copy), original.name)
        raise compilers.error_from(said)
    java = Path(javac[0]).resolve().with_stem("java")  # another might be too old for these classes
    return [str(java) if java.exists() else "java", *_RUNNING, "-cp", str(folder)]


def _copy(source: Source, workspace: Workspace) -> Path:
    """A file must have its public class's name, which hand-ins often lose."""
    root = syntax.parsed(source.path, tree_sitter_java.language())
    name = _UNNAMED
    for top in root.named_children:
        if top.type in syntax.CLASSES and "public" in syntax.text(top.children[0]).split():
            name = syntax.text(top.child_by_field_name("name"))
    if any(not each.owner for each in source.outline.functions if each.name == "main"):
        name = _UNNAMED
    code = source.path.read_text("utf-8-sig", errors="replace")
    if "Solution" in source.outline.offers:  # an online judge imports this for its users
        package = syntax.text(next(syntax.inside(root, "package_declaration"), None))
        code = code.replace(package, f"{package}import java.util.*; ", 1)
    copy = workspace.new_folder() / f"{name}.java"
    copy.write_text(code, "utf-8")
    return copy


def _class_of(function: Function, source: Source) -> str:
    """A function's class, as the virtual machine names it: a.b.Outer$Inner."""
    root = syntax.parsed(source.path, tree_sitter_java.language())
    packages = syntax.inside(root, "package_declaration")
    path = [syntax.text(each.named_children[-1]) for each in packages]
    return ".".join([*path, function.owner.replace(".", "$") or _UNNAMED])


JAVA = Java()
