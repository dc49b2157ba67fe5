import os
import time
from contextlib import closing

import pytest

from recurlab.isolate.child import Child
from recurlab.isolate.function import Worker
from recurlab.isolate.worker import timed


@pytest.fixture
def late_output(monkeypatch):
    """What is printed is read long after the reply, as it can be on a busy machine."""
    collect = Child._collect

    class Slow:
        def __init__(self, pipe):
            self.pipe = pipe

        def read(self, size):
            data = self.pipe.read(size)
            time.sleep(0.05)
            return data

    def collect_late(child, pipe, collected):
        collect(child, Slow(pipe) if collected is child.stderr else pipe, collected)

    monkeypatch.setattr(Child, "_collect", collect_late)


def test_each_call_comes_with_all_that_it_printed_and_no_more(late_output):
    worker = Worker(lambda text: timed(lambda: print(end=text)).value)
    texts = ["one\n", "", "no line end", "long " * 30_000, "é"]
    try:
        assert [worker.run([text], 30).stdout for text in texts] == texts
    finally:
        worker.close()


def test_a_function_that_closes_its_output_still_gives_its_answer():
    def closes():
        os.close(1)
        os.close(2)
        return 7

    with closing(Worker(lambda: timed(closes).value)) as worker:
        assert worker.run([], 30).value == 7
