"""Pages from the templates in templates/. Whatever is put into one stays text."""

import html
import re
from base64 import b64encode
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from recurlab.text.phrases import printable, printable_lines


def page(template: str, **values: object) -> str:
    """HTML or Markdown, as the template's name says."""
    return _templates(is_html=template.endswith(".html")).get_template(template).render(values)


@cache
def _templates(*, is_html: bool) -> Environment:
    templates = Environment(
        loader=PackageLoader("recurlab.text"),
        autoescape=is_html,
        finalize=_on_one_line if is_html else _in_markdown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["png"] = lambda png: Markup(
        "data:image/png;base64," + b64encode(png).decode()
    )
    templates.filters["lines"] = lambda text: Markup.escape(printable_lines(text))
    return templates


def _on_one_line(value: object) -> object:
    return value if isinstance(value, Markup) else printable(str(value))


def _in_markdown(value: object) -> object:
    if isinstance(value, Markup):
        return value
    text = html.escape(printable(str(value)), quote=False)
    return re.sub(r"[\\`*_\[\]|#!$~]|:(?=/)|^[-+]", r"\\\g<0>", text)
