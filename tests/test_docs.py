"""The shell examples run, and the links lead somewhere. doctest runs the Python examples."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
IN_LESS_TIME = {("--budget", "1s"): "0.3s", ("--budget", "2s"): "0.3s", ("--seconds", "1"): "0.1"}


def commands(page):
    """Blocks marked `bash` have tests of their own, and `make` is what runs these tests."""
    text = page.read_text("utf-8")
    lines = "".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)).splitlines()
    lines += re.findall(r"\| `(recurlab (?:htree|\w+ (?:show|watch|play))[^`]*)`", text)
    return [shlex.split(line) for line in lines if not line.startswith("make ")]


@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: page.name)
@pytest.mark.slow
def test_the_commands_run(cli, monkeypatch, in_a_hurry, page):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr("pygame.event.get", lambda: [quit_event()])
    shutil.copytree(ROOT / "examples", "examples")
    for program, *arguments in commands(page):
        arguments = [IN_LESS_TIME.get(pair, pair[1]) for pair in pairwise(["", *arguments])]
        if program != "recurlab":
            subprocess.run([program, *arguments], check=True)
            continue
        with monkeypatch.context() as patch:
            if arguments[0] == "bench":
                patch.setattr("recurlab.queens.engine.engines.MAX_N", 5)
            cli(*arguments, stdin="", status=int("examples/handins" in " ".join(arguments)))


TRANSCRIPT = re.compile(r"```console\n\$ recurlab (.*?)\n(.*?)```", re.DOTALL)
TRANSCRIPTS = dict(each for page in PAGES for each in TRANSCRIPT.findall(page.read_text("utf-8")))


@pytest.mark.parametrize(("command", "shown"), TRANSCRIPTS.items(), ids=TRANSCRIPTS)
@pytest.mark.slow
def test_the_output_shown_is_real(cli, command, shown):
    shutil.copytree(ROOT / "examples", "examples")
    printed = cli(*shlex.split(command), "--time-limit=60", status=int(": wrong." in shown)).stdout
    assert printed.split() == shown.split()


@pytest.mark.slow
def test_the_commands_that_compare_commits_run(tmp_path, monkeypatch):
    """In a project whose last commit but one makes quicksort far slower."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    code = (ROOT / "examples" / "test_sorting.py").read_text().replace(", 1000, 10_000", "")
    code = code.replace("    reference=sorted,\n", "")
    slower = code.replace("    if len(items) < 2", "    sum(range(300))\n    if len(items) < 2")

    def run(line):
        return subprocess.run(shlex.split(line), capture_output=True, text=True)

    run("git init -b main")
    for subject, text in ("First", code), ("Slower", slower), ("Last", f"{slower}# The end.\n"):
        Path("test_sorting.py").write_text(text)
        run("git add test_sorting.py")
        run(f"git -c user.name=- -c user.email=- commit -m {subject}")
    run("git tag v1.0 HEAD~2")
    page = (ROOT / "docs" / "commits.md").read_text("utf-8")
    guard, in_a_range, *bisecting, _ = "".join(
        re.findall(r"```bash\n(.*?)```", page, re.S)
    ).splitlines()
    assert run(guard.replace("main", "v1.0")).returncode == 1
    assert re.search("Slower .* times as long", run(in_a_range).stdout)
    assert re.search("first bad commit.*Slower", [run(line) for line in bisecting][1].stdout, re.S)


def quit_event():
    import pygame

    return pygame.Event(pygame.QUIT)


@each_page
def test_the_links_lead_somewhere(page):
    for target, _, anchor in re.findall(r"\]\(([^)#:]+)(#([^)]*))?\)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
        if anchor:
            headings = re.findall(
                r"^#+ (.*)", (page.parent / target).read_text("utf-8"), re.MULTILINE
            )
            names = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
            assert anchor in [name.replace(" ", "-") for name in names]
