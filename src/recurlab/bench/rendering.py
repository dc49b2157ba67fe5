"""Blocks as terminal text, Markdown or HTML. Whatever a solver is called, it stays text."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape
from importlib.resources import files

from recurlab.bench.document import Block, Chart, Heading, Paragraph, Table, printable

_TITLE = "recurlab benchmark"


def print_blocks(blocks: Iterable[Block]) -> None:
    from rich import box, table
    from rich.console import Console, JustifyMethod
    from rich.text import Text

    console = Console()
    if not console.is_terminal:
        console.width = 1000
    for block in blocks:
        match block:
            case Heading(text):
                console.print(Text("\n" + printable(text), "bold"))
            case Paragraph(text, alarming):
                console.print(Text(printable(text), "bold red" if alarming else ""), soft_wrap=True)
            case Table(title, head, rows, words):
                grid = table.Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0)
                for index, name in enumerate(head):
                    side: JustifyMethod = "left" if index in words else "right"
                    grid.add_column(Text(" " + printable(name)), justify=side, overflow="fold")
                for row in rows:
                    grid.add_row(*(Text(" " + printable(cell)) for cell in row))
                console.print(Text("\n" + printable(title), "bold"), grid, sep="\n")


def markdown(blocks: Iterable[Block]) -> str:
    def plain(text: str) -> str:
        return re.sub(r"[\\`*_\[\]|#!$~]|:(?=/)|^[-+]", r"\\\g<0>", escape(printable(text), False))

    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |"

    parts = [f"# {_TITLE}"]
    for block in blocks:
        match block:
            case Heading(text):
                parts.append(f"## {plain(text)}")
            case Paragraph(text, alarming):
                parts.append(f"**{plain(text).strip()}**" if alarming else plain(text))
            case Chart(file_name):
                parts.append(f"![Time against size]({file_name})")
            case Table(title, head, rows, words, folded=False):
                rule = line("---" if index in words else "--:" for index in range(len(head)))
                first, *rest = (line(map(plain, row)) for row in (head, *rows))
                parts += [f"### {plain(title)}"] * bool(title) + ["\n".join([first, rule, *rest])]
    return "\n\n".join(parts) + "\n"


def html(blocks: Iterable[Block]) -> str:
    style = files("recurlab.bench").joinpath("report.css").read_text()
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{_TITLE}</title>\n<style>\n{style}</style>\n<main>\n<h1>{_TITLE}</h1>\n"
        + "\n".join(map(_html_block, blocks))
        + "\n</main>\n</html>\n"
    )


def _html_block(block: Block) -> str:
    match block:
        case Heading(text):
            return _element("h2", text)
        case Paragraph(text, alarming):
            return _element("p", text, "alarming" * alarming)
        case Chart(_, png):
            source = f"data:image/png;base64,{b64encode(png).decode()}"
            return f'<div class="wide"><img alt="Time against size" src="{source}"></div>'
        case Table(title, head, rows, words, folded):
            lines = [_html_row("th", head, words)] * any(head)
            lines += [_html_row("td", row, words) for row in rows]
            table = f'<div class="wide"><table>{"".join(lines)}</table></div>'
            if folded:
                return f"<details>{_element('summary', title)}{table}</details>"
            return _element("h3", title) * bool(title) + table


def _html_row(tag: str, cells: Sequence[str], words: Sequence[int]) -> str:
    elements = (_element(tag, cell, "words" * (i in words)) for i, cell in enumerate(cells))
    return f"<tr>{''.join(elements)}</tr>\n"


def _element(tag: str, text: str, kind: str = "") -> str:
    attribute = f' class="{kind}"' if kind else ""
    return f"<{tag}{attribute}>{escape(printable(text))}</{tag}>"
