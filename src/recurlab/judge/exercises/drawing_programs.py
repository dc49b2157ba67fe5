"""Run a program that draws an H-tree, with a stand-in for its library, and judge its lines."""

from collections.abc import Iterator

from recurlab.isolate import child
from recurlab.isolate.outcome import StoppedError
from recurlab.judge.cases import of_stop
from recurlab.judge.exercises import drawn_tree, graphics
from recurlab.judge.exercises.graphics import STAND_INS
from recurlab.judge.verdict import Verdict
from recurlab.programs.errors import BuildError, CannotTellError
from recurlab.programs.language import Build, Source
from recurlab.programs.program import Program
from recurlab.programs.python import PYTHON
from recurlab.programs.trouble import crash_in
from recurlab.programs.workspace import Workspace
from recurlab.text.phrases import in_words

_LIBRARIES = (
    "MLV",
    "StdDraw",
    "turtle",
    "stddraw",
    "drawingpanel",
    "tkinter",
    "pygame",
    "matplotlib",
)
_JAVAS_WINDOWS = {"swing", "javafx", "applet", "acm", "Graphics", "Graphics2D"}
_DEPTH, _WIDTH = "4", "256"  # the width also serves for x and y


def judge(program: Program) -> Verdict:
    mains = [
        main
        for main in program.mains
        if main.path.stem not in _LIBRARIES  # a course's own copy has a main, to test itself
        and any(map(_can_draw, [*program.needed_by(main), *program.headers]))
    ]
    libraries = {each.path for main in mains for each in program.needed_by(main)[1:]}
    mains = [main for main in mains if main.path not in libraries] or mains
    if len(mains) > 1:
        return Verdict(
            "unclear", f"{in_words(m.path.name for m in mains)} each draw: give one file."
        )
    if not mains:
        return _with_no_library_that_we_know(program)

    [main], verdicts = mains, []
    command = _command(program, main)
    for arguments, typed in _inputs(main):
        stdin = "".join(f"{number}\n" for number in typed)
        verdicts.append(_of_run([*command, *arguments], stdin, program.workspace))
        if verdicts[-1].status == "right":
            if any(each.status == "wrong" for each in verdicts):
                return Verdict(
                    "unclear", "It draws an H-tree for only some of the numbers we gave."
                )
            return verdicts[-1]
    if main.outline.reads_input and verdicts[0].status == "failed":
        verdicts[0].status = "unclear"
        verdicts[0].message += f" We gave it {_DEPTH}, which may not be what it asks for."
    return verdicts[0]


def _with_no_library_that_we_know(program: Program) -> Verdict:
    used = {name for each in program.own for name in each.outline.wants & each.outline.imports}
    if not used:
        program.check()
    windows = {name for each in program.own for name in each.outline.imports & _JAVAS_WINDOWS}
    said = (
        f"It has no htree(x, y, width, draw_h), and no main that uses {in_words(_LIBRARIES, 'or')}."
    )
    if named := sorted(windows or used)[:5]:
        said += f" It uses {in_words(named)}."
    return Verdict("unclear", said)


def _inputs(main: Source) -> Iterator[tuple[list[str], list[str]]]:
    """The arguments, and the lines to type. The depth may come first or last."""
    yield [_DEPTH], [_DEPTH, _WIDTH, _WIDTH, _WIDTH]
    if main.outline.reads_arguments:
        yield [_DEPTH, _WIDTH], []
        yield [_DEPTH, _WIDTH, _WIDTH, _WIDTH], []
    if main.outline.reads_input:
        yield [_WIDTH], [_WIDTH, _DEPTH]
        yield [_WIDTH, _WIDTH, _WIDTH, _DEPTH], [_WIDTH, _WIDTH, _WIDTH, _DEPTH]


def _can_draw(source: Source) -> bool:
    return "MLV_draw_line" in source.outline.words or not source.outline.imports.isdisjoint(
        _LIBRARIES
    )


def _command(program: Program, main: Source) -> list[str]:
    sources, workspace = program.needed_by(main, but_not=["StdDraw"]), program.workspace
    if main.language is PYTHON:
        python, script = program.command(main)
        return [python, "-u", str(STAND_INS / "run.py"), script]
    if main.language.is_native:
        build = graphics.for_c([*sources, *program.headers], workspace)
        return main.language.command(sources, build, workspace)
    for each in sources:  # these are our copies
        each.path.write_bytes(each.path.read_bytes().replace(b"Thread.sleep(", b"StdDraw.noSleep("))
    try:
        return main.language.command(
            sources, Build(extra_files=(STAND_INS / "StdDraw.java",)), workspace
        )
    except BuildError as error:
        if "StdDraw." in error.shown:
            raise CannotTellError(
                "It uses more of StdDraw than our stand-in has.", error.shown
            ) from None
        raise


def _of_run(command: list[str], stdin: str, workspace: Workspace) -> Verdict:
    try:
        with workspace.timed() as seconds:
            outcome = child.run(command, seconds, stdin, workspace.setting)
    except StoppedError as stop:
        so_far, stop.output = _of_lines(stop.output), ""
        if so_far.status == "right" and stop.status != "flooded":  # it waits, as for a click
            return so_far
        if stop.status == "idle":
            said = "It sleeps or waits, and what it has drawn so far is no H-tree."
            return Verdict("unclear", f"{said} Take out the waiting.", picture=so_far.picture)
        return of_stop(stop, "As it draws")
    if not (crash := crash_in(outcome)):
        return _of_lines(outcome.stdout)
    if "Anything" in outcome.stderr or "run.py" in outcome.stderr.rpartition("File ")[2]:
        return Verdict("unclear", f"It uses more of its library than our stand-in has. {crash}")
    return of_stop(StoppedError("crashed", crash, outcome.stderr), "As it draws")


def _of_lines(stdout: str) -> Verdict:
    """Its answer is its last picture. The fullest of the others may be what it meant."""
    if not (pictures := graphics.pictures_in(stdout)):
        return Verdict("unclear", "It draws no line that we can see.")
    last, others = drawn_tree.judged(pictures[-1]), sorted(pictures[:-1], key=len)[-3:]
    if last.status == "wrong" and any(drawn_tree.judged(each).status == "right" for each in others):
        return Verdict("unclear", "It draws an H-tree, clears it, and then draws something else.")
    return last
