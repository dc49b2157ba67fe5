import os
import subprocess
import sys

import pytest

from recurlab.isolate.child import run
from recurlab.isolate.clock import Counters, usage


@pytest.mark.parametrize(
    ("counted", "seconds"),
    [
        (Counters(1, 9, main_cpu=1, main_waited=2), 1),
        (Counters(1, 300, main_cpu=1, main_waited=0.5), 2.5),
        (Counters(0, 0, main_cpu=0, main_waited=0), 3),
        (Counters(1, 700, main_cpu=0.1, main_waited=0.8), 3),
        (Counters(6, 700, main_cpu=0, main_waited=0), 3),
        (Counters(1, 700), 3),
    ],
    ids=["works", "works and sleeps", "sleeps", "its own threads", "on two cores", "cannot tell"],
)
def test_of_three_seconds_only_the_wait_for_a_core_is_left_out(counted, seconds):
    assert usage(3, counted).wall == seconds


@pytest.mark.skipif(
    sys.platform != "linux" or not os.access("/proc/self/schedstat", os.R_OK), reason="needs Linux"
)
def test_a_program_that_shares_its_core_keeps_its_time_and_its_limit():
    one_core = f"import os, time; os.sched_setaffinity(0, [{min(os.sched_getaffinity(0))}])\n"
    spins = one_core + "while time.process_time() < {}: pass\n"
    rivals = [subprocess.Popen([sys.executable, "-c", spins.format(9)]) for _ in range(2)]
    try:
        wall, cpu, _ = run([sys.executable, "-c", spins.format(0.3) + "time.sleep(0.1)"], 0.8).usage
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert cpu + 0.05 < wall < 2 * cpu + 0.1
