"""The shell examples run, and the links lead somewhere. doctest runs the Python examples."""

import re
import shlex
import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
IN_LESS_TIME = {("--budget", "2s"): "0.3s", ("--seconds", "1"): "0.1"}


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
