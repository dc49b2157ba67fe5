"""Open a JSON file of ours, which names its format and its version."""

import json
from pathlib import Path
from typing import Annotated

import msgspec

from recurlab.checks.arguments import T
from recurlab.errors import RecurlabError
from recurlab.host.files import read_text


class _Head(msgspec.Struct):
    version: Annotated[int, msgspec.Meta(ge=1)]


def read_stored(path: Path, name: str, newest: int, kind: type[T], what: str, most_bytes: int) -> T:
    text = read_text(path, most_bytes, what)
    try:
        data = json.loads(text)  # unlike msgspec, it takes any text that a program printed
        if not isinstance(data, dict) or data.get("format") != name:
            raise ValueError(f'its "format" is not "{name}"')
        if (version := msgspec.convert(data, _Head).version) <= newest:
            return msgspec.convert(data, kind)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise RecurlabError(f"{path} is damaged, or is not {what}: {error}") from None
    said = f"{path} has format version {version}, so it needs a newer recurlab than this one"
    raise RecurlabError(f"{said}, which reads up to version {newest}")
