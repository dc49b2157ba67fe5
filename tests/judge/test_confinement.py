"""What a hand-in cannot do. Each test sets up its own files, and its own server."""

import os
import socket
from dataclasses import dataclass
from pathlib import Path

import pytest

from recurlab import judge
from recurlab.isolate import confinement
from recurlab.programs.native import C

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(bool(confinement.gaps()), reason="needs Landlock, as in Linux 6.12"),
]

DOUBLE = judge.Exercise("double", lambda n: 2 * n, [(1,)])
READS_IN_C = """
#include <stdio.h>
int main(void) {{
    int n, factor = 0;
    FILE *file = fopen("{file}", "r");
    if (file) fscanf(file, "%d", &factor);
    scanf("%d", &n);
    printf("%d", factor * n);
}}
"""


@pytest.fixture
def secret(tmp_path):
    (tmp_path / "mine").mkdir()
    (file := tmp_path / "mine" / "factor.txt").write_text("2")
    return file


def test_it_can_neither_read_nor_change_a_file_unless_that_is_allowed(marked, secret):
    files = {
        "reads.py": f"def double(n): return n * int(open({str(secret)!r}).read())",
        "lists.py": f"import os\ndef double(n): return 2 * len(os.listdir({str(secret.parent)!r}))",
        "writes.py": f"def double(n): return 2 * open({str(secret)!r}, 'w').write('9')",
        "removes.py": f"import os\ndef double(n): return os.remove({str(secret)!r}) or 2",
    }
    for mark in marked(DOUBLE, files):
        assert (mark.status, mark.score, "--allow" in mark.advice) == ("unclear", None, True)
    statuses = [mark.status for mark in marked(DOUBLE, files, allow=secret.parent)]
    assert statuses == ["right", "right", "unclear", "unclear"]
    assert secret.read_text() == "2"


@pytest.mark.skipif(not C.compiler(), reason="needs a C compiler")
def test_so_with_the_compiler_and_with_a_program_that_says_nothing(marked, secret):
    includes = f'#include <stdio.h>\nint main() {{ int n; scanf("%d", &n); printf("%d", n *\n#include "{secret}"\n); }}'
    files = {"includes.c": includes, "reads.c": READS_IN_C.format(file=secret)}
    assert [mark.status for mark in marked(DOUBLE, files)] == ["unclear"] * 2
    assert [mark.status for mark in marked(DOUBLE, files, allow=[secret])] == ["right"] * 2


def test_it_opens_no_tcp_connection_and_signals_no_one_else(marked):
    with socket.create_server(("127.0.0.1", 0)) as server:
        calls = f"import socket\ndef double(n): return socket.create_connection({server.getsockname()}) and 2"
        signals = "import os\ndef double(n): return os.kill({}, 0) or 2"
        files = {"calls.py": calls, "judge.py": signals.format(os.getpid())}
        files |= {
            "keeper.py": signals.format("os.getppid()"),
            "own.py": signals.format("os.getpid()"),
        }
        statuses = [mark.status for mark in marked(DOUBLE, files)]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert statuses == ["unclear", "unclear", "unclear", "right"]


def test_its_answer_runs_no_code_in_the_judge(judged, tmp_path):
    code = f"import os\nclass A:\n    def __reduce__(self): return os.mkdir, ({str(tmp_path / 'made')!r},)"
    assert judged(DOUBLE, "a.py", f"{code}\ndef double(n): return A()").status == "unclear"
    assert not (tmp_path / "made").exists()


def test_a_link_brings_it_no_file_of_anothers(marked, secret):
    Path("class/ann").mkdir(parents=True)
    Path("class/ann/factor.txt").symlink_to(secret)
    files = {
        "class/ann/a.py": "def double(n): return n * int(open('factor.txt').read())",
        "class/bo/a.py": "import os\ndef double(n): return os.symlink('a.py', 'b.py') or 2",
    }
    assert "right" not in [mark.status for mark in marked(DOUBLE, files, "class")]


def test_it_is_not_given_the_exercise_that_lies_beside_it(cli):
    Path("lab.py").write_text(
        "from recurlab import judge\nf = lambda n: 2 * n\nd = judge.Exercise('double', f, [(1,)])"
    )
    Path("ann.py").write_text("from lab import f\ndef double(n): return f(n)")
    assert "unclear" in cli("judge", "lab.py:d", "ann.py", status=1).stdout


def test_it_may_use_its_own_folder_a_temporary_one_and_processes(judged):
    code = """
import multiprocessing, tempfile, numpy
def twice(n): return 2 * n
def double(n):
    open("notes.txt", "w").close()
    with tempfile.NamedTemporaryFile(), multiprocessing.Pool(1) as pool, multiprocessing.Manager():
        return numpy.int64(pool.apply(twice, [n]))
"""
    assert judged(DOUBLE, "a.py", code).status == "right"


@dataclass
class Leaf:
    value: int


def test_a_case_may_hold_a_class_from_a_file_that_it_cannot_read(judged):
    exercise = judge.Exercise("same", lambda leaf: leaf, [(Leaf(1),)])
    assert judged(exercise, "a.py", "def same(leaf): return leaf").status == "right"
