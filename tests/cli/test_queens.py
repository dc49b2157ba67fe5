import json
import os
import sys
import time

import pytest

BOARD = ". Q . .\n. . . Q\nQ . . .\n. . Q .\n"


def test_count_prints_the_count_and_what_oeis_says(cli):
    assert "N = 12: 14,200 solutions in" in cli("queens", "count", 12).stdout
    data = json.loads(cli("queens", "count", 8, "--unique", "--json").stdout)
    assert (data["count"], data["agrees"]) == (12, True)
    assert "2 solutions" in cli("queens", "count", 8, "--placed", "b4,D5").stdout


def test_a_count_that_oeis_contradicts_fails(cli, monkeypatch):
    monkeypatch.setattr("recurlab.queens.engine.workers.count_whole", lambda *given: 91)
    assert "counted as 91, but OEIS has 92" in cli("queens", "count", 8, status=1).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("count 40", "n must be from 0 to 30, got 40"),
        ("count -1", "negative"),
        ("count 2.5", "neither a whole number nor a file"),
        ("count 8 --placed i1", "i1 is off the board, which runs from a1 to h8"),
        ("count 8 --placed 4b", "not a square"),
        ("count 8 --unique --blocked a1", "--unique needs a whole board"),
        ("count 8 --shard 0/3 --checkpoint a.db", "numbered from 1"),
        ("count 8 --shard 1/3", "needs --checkpoint"),
        ("solve 10000001", "from 0 to 10,000,000"),
        ("check missing.txt", "missing.txt: No such file"),
    ],
)
def test_bad_input_is_named(cli, arguments, message):
    assert message in cli("queens", *arguments.split(), status=2).stderr


def test_list_gives_squares_boards_or_json(cli):
    assert cli("queens", "list", 4).stdout == "b4 d3 a2 c1\nc4 a3 d2 b1\n"
    assert cli("queens", "list", 4, "--boards", "--limit", 1).stdout == BOARD + "\n"
    assert json.loads(cli("queens", "list", 4, "--json").stdout) == [[1, 3, 0, 2], [2, 0, 3, 1]]
    assert json.loads(cli("queens", "list", 3, "--json").stdout) == []


def test_what_solve_prints_check_accepts(cli):
    for n in (1, 4, 8, 30):
        solved = cli("queens", "solve", n, "--seed", 3).stdout
        assert "A solution" in cli("queens", "check", "-", stdin=solved).stdout
    assert cli("queens", "solve", "-", stdin="xx..\n..x.\n....\n.x..").stdout == "No solution.\n"


def test_check_names_the_clash(cli):
    clash = cli("queens", "check", "a1", "b3", "c4", "d2", status=1).stdout
    assert "c4 and b3 share a diagonal" in clash
    assert "2 of 8" in cli("queens", "check", "b4,d5", "--size", 8, status=1).stdout


@pytest.mark.parametrize(
    "text",
    [
        BOARD.replace("\n", "\r\n"),
        BOARD.replace("\n", "\r"),
        "\ufeff" + BOARD,
        BOARD.lower().replace(" ", ""),
        BOARD.replace(" ", ";") + ";;;\n",
        "My four queens\n\n" + BOARD.replace("\n", "\n\n") + "Found on Monday.",
    ],
)
def test_a_board_reads_the_same_however_it_was_saved(cli, text):
    solved = cli("queens", "solve", "-", "--json", stdin=text.encode())
    assert json.loads(solved.stdout)["solution"] == [1, 3, 0, 2]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "found no board"),
        (b".Q..\n...\n", "line 2 has 3 squares, but line 1 has 4"),
        (b".K..\n....\n", "line 1: 'k' is not one of Q x ."),
        (b"....\n....\n", "must be square"),
        (b",,Q\n,,\n", "cannot be told from padding"),
        (BOARD.encode("utf-16"), "another encoding, such as UTF-16, save it again as UTF-8"),
        (b"." * (2**20 + 1), "the limit"),
    ],
    ids=range(7),
)
def test_a_bad_board_is_explained(cli, data, message):
    assert message in cli("queens", "check", "-", stdin=data, status=2).stderr


def test_a_closed_pipe_ends_a_list_quietly(spawn):
    process = spawn("-m", "recurlab", "queens", "list", 20)
    process.stdout.readline()
    process.stdout.close()
    assert (process.stderr.read(), process.wait(10)) == ("", 0)


def test_ctrl_c_exits_with_130(spawn, tmp_path, ctrl_c, until_busy):
    process = spawn("-m", "recurlab", "queens", "count", 24, "--checkpoint", "q.db")
    while not (tmp_path / "q.db").exists() and process.poll() is None:
        time.sleep(0.02)
    until_busy(process)
    ctrl_c(process)
    assert (process.communicate(timeout=60)[1], process.returncode) == ("Interrupted.\n", 130)


def test_info_shows_the_instruction_set_chosen(cli, monkeypatch):
    monkeypatch.setenv("RECURLAB_ISA", "portable")
    assert json.loads(cli("info", "--json").stdout)["instruction_set"] == "portable"


def test_check_takes_each_rows_column(cli):
    cli("queens", "check", 1, 3, 0, 2)
    assert "a4 and b3 share a diagonal" in cli("queens", "check", "0,1,3,2", status=1).stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no preexec_fn")
@pytest.mark.parametrize(("board", "closed", "status"), [("8", 1, 0), ("-", 0, 2)])
def test_a_closed_stream_gives_no_traceback(spawn, board, closed, status):
    child = spawn("-m", "recurlab", "queens", "count", board, preexec_fn=lambda: os.close(closed))
    assert "Traceback" not in child.communicate()[1]
    assert child.returncode == status


@pytest.mark.parametrize("code_page", ["cp1252", "cp437", "cp932"])
def test_a_pipe_in_a_legacy_code_page_gets_stand_ins(spawn, examples, code_page):
    legacy = {"env": {**os.environ, "PYTHONIOENCODING": code_page}, "encoding": code_page}
    assert "board" in spawn("-m", "recurlab", "queens", "--help", **legacy).communicate()[0]
    process = spawn("-m", "recurlab", "calls", f"{examples / 'fib.py'}:fib", 2, **legacy)
    assert "fib(2) -> 1" in process.communicate()[0].replace("→", "->")
