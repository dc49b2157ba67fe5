"""Run a program that draws an H-tree, with a stand-in for its library, and judge its lines."""

from collections.abc import Iterator

from recurlab.isolate.outcome import StoppedError
from recurlab.judge.exercises import drawn_tree, graphics
from recurlab.judge.exercises.graphics import STAND_INS
from recurlab.judge.verdict import Verdict, of_stop
from recurlab.programs.errors import BuildError, CannotTellError
from recurlab.programs.language import Build, Source
from recurlab.programs.program import Program, the_one
from recurlab.programs.python import PYTHON
from recurlab.programs.trouble import finished_run
from recurlab.programs.workspace import Workspace
from recurlab.text.phrases import in_words

_IN_PYTHON = "turtle", "stddraw", "drawingpanel", "tkinter", "pygame", "matplotlib"
_LIBRARIES = "MLV", "StdDraw", *_IN_PYTHON
_DEPTH, _WIDTH = "4", "256"  # the width also serves for x and y


def judge(program: Program) -> Verdict:
    # A course's own library may have a main, to test itself.
    own = [main for main in program.mains if main.path.stem not in _LIBRARIES]
    mains = [main for main in own if _draws(program, main)]
    if not mains:
        if not any(each.outline.wants & each.outline.imports for each in program.own):
            program.check()
        said = "It has no htree(x, y, width, draw_h), and no main that uses"
        return Verdict("unclear", f"{said} {in_words(_LIBRARIES, 'or')}.")
    libraries = {each.path for main in mains for each in program.needed_by(main)[1:]}
    outermost = [main for main in mains if main.path not in libraries]
    return _of_main(program, the_one(outermost or mains))


def _draws(program: Program, main: Source) -> bool:
    outlines = [each.outline for each in (*program.needed_by(main), *program.headers)]
    return any("MLV_draw_line" in each.words or each.imports & {*_LIBRARIES} for each in outlines)


def _of_main(program: Program, main: Source) -> Verdict:
    """Run it with each likely input, until it draws an H-tree."""
    verdicts = []
    command = _command(program, main)
    for arguments, typed in _inputs(main):
        verdicts.append(_of_run([*command, *arguments], "\n".join([*typed, ""]), program.workspace))
        if verdicts[-1].status == "right":
            if any(each.status == "wrong" for each in verdicts):
                return Verdict("unclear", "It draws an H-tree for only some numbers that we gave.")
            return verdicts[-1]
    if main.outline.reads_input and verdicts[0].status == "failed":
        verdicts[0].status = "unclear"
        verdicts[0].message += f" We gave it {_DEPTH}, which may not be what it asks for."
    return verdicts[0]


def _inputs(main: Source) -> Iterator[tuple[list[str], list[str]]]:
    """The arguments, and the lines to type. The depth may come first or last."""
    yield [_DEPTH], [_DEPTH, _WIDTH, _WIDTH, _WIDTH]
    if main.outline.reads_arguments:
        yield [_DEPTH, _WIDTH], []
        yield [_DEPTH, _WIDTH, _WIDTH, _WIDTH], []
    if main.outline.reads_input:
        yield [_WIDTH], [_WIDTH, _DEPTH]
        yield [_WIDTH, _WIDTH, _WIDTH, _DEPTH], [_WIDTH, _WIDTH, _WIDTH, _DEPTH]


def _command(program: Program, main: Source) -> list[str]:
    sources = program.needed_by(main, but_not=["StdDraw"])
    workspace = program.workspace
    if main.language is PYTHON:
        python, script = program.command(main)
        return [python, "-u", str(STAND_INS / "run.py"), script]
    if main.language.is_native:
        build = graphics.for_c([*sources, *program.headers], workspace)
        return main.language.command(sources, build, workspace)
    for each in sources:  # these are our copies
        each.path.write_bytes(each.path.read_bytes().replace(b"Thread.sleep(", b"StdDraw.noSleep("))
    try:
        build = Build(extra_files=(STAND_INS / "StdDraw.java",))
        return main.language.command(sources, build, workspace)
    except BuildError as error:
        if "StdDraw." in error.shown:
            said = "It uses more of StdDraw than our stand-in has."
            raise CannotTellError(said, error.shown) from None
        raise


def _of_run(command: list[str], stdin: str, workspace: Workspace) -> Verdict:
    try:
        return _of_lines(finished_run(command, stdin, workspace).stdout)
    except StoppedError as stop:
        if stop.status == "crashed":
            if "Anything" in stop.output or "run.py" in stop.output.rpartition("File ")[2]:
                said = "It uses more of its library than our stand-in has."
                return Verdict("unclear", f"{said} {stop.detail}")
            return of_stop(stop, "As it draws")
        so_far = _of_lines(stop.output)
        stop.output = ""
        if so_far.status == "right" and stop.status != "flooded":  # it waits, as for a click
            return so_far
        if stop.status == "idle":
            said = "It sleeps or waits, and what it has drawn so far is no H-tree."
            return Verdict("unclear", f"{said} Take out the waiting.", picture=so_far.picture)
        return of_stop(stop, "As it draws")


def _of_lines(stdout: str) -> Verdict:
    """The verdict on what a program drew.

    Its answer is its last picture. The fullest of the others may be what it meant.
    """
    if not (pictures := graphics.pictures_in(stdout)):
        return Verdict("unclear", "It draws no line that we can see.")
    last = drawn_tree.judged(pictures[-1])
    others = sorted(pictures[:-1], key=len)[-3:]
    if last.status == "wrong" and any(drawn_tree.judged(each).status == "right" for each in others):
        return Verdict("unclear", "It draws an H-tree, clears it, and then draws something else.")
    return last
