"""C and C++ as Visual Studio and Turbo C take them. Many students write for those."""

import re
from collections.abc import Iterator, Sequence

from recurlab.programs.language import SUPPORT, Source

_IN_OUR_HEADER = {"scanf_s", "fscanf_s", "sscanf_s", "printf_s", "fprintf_s"}
_MICROSOFTS = (
    r"(?:v?sn?printf|strn?cpy|strn?cat|strtok|mem(?:cpy|move)|gets|f(?:re)?open|\w*time|_itoa)_s"
    r"|__int\d+|_?itoa|_?strrev|_?kbhit|_?Sleep|_sleep|_TCHAR|errno_t|_countof"
)
_UNKNOWN = re.compile(
    rf"(?:error: |undeclared identifier |unknown type name |undefined reference to )"
    rf"[`']({_MICROSOFTS})'"
)
# This turns `void main() {` into `void recurlab_unused(); int main() {`.
_MAIN_RETURNS_INT = "-Dmain(...)=recurlab_unused(); int main(__VA_ARGS__)"


def flags_for(sources: Sequence[Source]) -> Iterator[str]:
    """What lets gcc or clang build them."""
    functions = [each for source in sources for each in source.outline.functions]
    wants = {word for each in sources for word in each.outline.wants | each.outline.imports}
    wants -= {each.name for each in functions}
    if "clrscr" in wants:  # it is Turbo C's, and no other conio.h has it
        yield "-Dclrscr()=((void)0)"
    if "getch" in wants and not wants & {"curses", "ncurses", "conio"}:
        yield from ("-include", str(SUPPORT / "conio.h"))  # Windows links these with no header
    if wants & _IN_OUR_HEADER:
        yield from ("-include", str(SUPPORT / "microsoft.h"))
    has_void_main = any(each.title == "main" and each.is_void for each in functions)
    calls_main = any("main" in each.mentions for each in functions)
    if has_void_main and not calls_main and sources[0].language.name == "C++":
        yield from (_MAIN_RETURNS_INT, "-fpermissive")  # it may hold a bare `return;`


def only_on_windows(complaint: str) -> str:
    """What a compiler refused, if the student's own would have taken it."""
    complaint = re.sub("[\u2018\u2019]", "'", complaint)
    if "main' must return 'int'" in complaint:
        return "void main"
    found = _UNKNOWN.search(complaint)
    return found[1] if found else ""
