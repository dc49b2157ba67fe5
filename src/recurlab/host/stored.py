"""Open a JSON file of ours, which names its format and its version."""

import json
from pathlib import Path

import msgspec

from recurlab.checks.arguments import T
from recurlab.errors import RecurlabError
from recurlab.host.files import read_text


def read_stored(path: Path, name: str, newest: int, kind: type[T], what: str, most_bytes: int) -> T:
    text = read_text(path, most_bytes, what)
    try:
        data = json.loads(text)  # unlike msgspec, it takes any text that a program printed
        is_ours = isinstance(data, dict) and data.get("format") == name
        if is_ours and 1 <= (version := msgspec.convert(data.get("version"), int)) <= newest:
            return msgspec.convert(data, kind)
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise RecurlabError(f"{path} is damaged, or is not {what}: {error}") from None
    if not is_ours:
        raise RecurlabError(f"{path} is not {what}")
    said = f"{path} has format version {version}, so it needs a newer recurlab than this one"
    raise RecurlabError(f"{said}, which reads up to version {newest}")
