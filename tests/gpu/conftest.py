import shutil
import sys

import pytest

from recurlab.queens.engine.gpu import cards, device, meeting, startup
from tests.gpu.fake_cupy import Emulator, FakeCupy, guarded_room


@pytest.fixture(scope="session")
def emulator(tmp_path_factory):
    if sys.platform != "linux" or not shutil.which("g++"):
        pytest.skip("the emulator needs Linux and g++")
    started = Emulator(tmp_path_factory.mktemp("emulator"), device.source(), slices=8)
    with started.process:
        yield started


@pytest.fixture
def cupy(emulator, monkeypatch):
    """One emulated card. To save time its blocks are small, and so is its check before a count."""
    fake = FakeCupy(emulator)
    monkeypatch.setitem(sys.modules, "cupy", fake)
    monkeypatch.setattr(device, "Room", guarded_room(emulator))
    monkeypatch.setattr(startup, "TRIALS", [(6, 1)])
    monkeypatch.setattr(meeting, "THREADS_AT_ONCE", 128)
    yield fake
    device.kernels.cache_clear()
    startup._check.cache_clear()


@pytest.fixture(params=["emulated", "real"] if cards.survey().usable else ["emulated"])
def card(request):
    if request.param == "emulated":
        request.getfixturevalue("cupy")
    yield cards.survey().usable[0]
    device.kernels.cache_clear()
    startup._check.cache_clear()
