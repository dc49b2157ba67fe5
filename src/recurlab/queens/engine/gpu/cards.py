"""Which cards the kernels can run on, or why there are none."""

from collections import Counter
from collections.abc import Iterable
from importlib.util import find_spec
from typing import NamedTuple

from recurlab.text.phrases import cut, printable

ISA_PREFIX = "gpu "
"""In a checkpoint, a card's name follows this where a CPU's instruction set would stand."""

_OLDEST = 8, 0  # the first compute capability with __reduce_add_sync
_NO_DEVICE = 100  # cudaErrorNoDevice
_INSTALL = (
    'in the recurlab folder, pip install ".[gpu]", or for CUDA 12, pip install "cupy-cuda12x[ctk]"'
)


class Card(NamedTuple):
    number: int
    name: str
    processors: int
    shared: int
    """The most bytes of shared memory that a block of threads can have."""

    def __str__(self) -> str:
        return f"card {self.number} ({self.name})"


class Survey(NamedTuple):
    usable: list[Card]
    left_out: list[str]
    """A sentence for each card that is too old."""
    obstacle: str
    """Why no card is usable, or "" if one is."""


def survey() -> Survey:
    if find_spec("cupy") is None:
        return _none(f"the gpu backend needs CuPy: {_INSTALL}")
    try:
        import cupy

        cupy.cuda.nvrtc.getVersion()  # the compiler is a library of its own, which may be missing
        has_driver = cupy.cuda.runtime.driverGetVersion() > 0
    except (ImportError, RuntimeError, AttributeError) as error:  # any folder may be named cupy
        return _none(f"CuPy cannot load CUDA ({first_line(error)}): {_INSTALL}")
    except OSError as error:  # importing it makes the folder for its kernels
        return _none(
            f"CuPy cannot start ({first_line(error)}): set CUPY_CACHE_DIR to a folder that you "
            "may write in"
        )
    if not has_driver:
        return _none("the gpu backend needs an NVIDIA card and its driver, and found no driver")

    runtime = cupy.cuda.runtime
    try:
        facts = [runtime.getDeviceProperties(number) for number in range(runtime.getDeviceCount())]
    except runtime.CUDARuntimeError as error:
        if error.status != _NO_DEVICE:
            return _none(
                f"the NVIDIA driver does not work with this CuPy ({first_line(error)}): update "
                'the driver, or replace CuPy with "cupy-cuda12x[ctk]" if the driver is for CUDA 12'
            )
        facts = []
    if not facts:
        return _none("the NVIDIA driver shows no card: check nvidia-smi and CUDA_VISIBLE_DEVICES")

    usable = []
    left_out = []
    for number, fact in enumerate(facts):
        name = fact["name"].decode("ascii", "ignore")
        card = Card(number, name, fact["multiProcessorCount"], fact["sharedMemPerBlockOptin"])
        if (fact["major"], fact["minor"]) >= _OLDEST:
            usable.append(card)
        else:
            capability = f"compute capability {fact['major']}.{fact['minor']}"
            left_out.append(f"{card} has {capability}, and the kernels need 8.0 or later")
    return Survey(usable, left_out, "" if usable else no_card_left(left_out))


def no_card_left(reasons: Iterable[str]) -> str:
    return f"the gpu backend has no card that it can use: {'; '.join(reasons)}"


def names(cards: Iterable[Card]) -> str:
    """The cards in words, as in: 2 × NVIDIA H100."""
    counts = Counter(card.name for card in cards).items()
    return ", ".join(name if count == 1 else f"{count} × {name}" for name, count in counts)


def first_line(error: Exception) -> str:
    return cut(printable(str(error).strip().partition("\n")[0]), 200)


def _none(obstacle: str) -> Survey:
    return Survey([], [], obstacle)
