"""Optional dependencies."""

from importlib.util import find_spec

from recurlab.errors import RecurlabError


def require(module: str, extra: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise RecurlabError(
            f'{purpose} needs the {extra} extra: in the recurlab folder, pip install ".[{extra}]"'
        )
