"""The colour split on NVIDIA cards, as an engine."""

import threading

from recurlab.errors import RecurlabError
from recurlab.host.cores import checked_threads
from recurlab.queens.engine.base import Worker
from recurlab.queens.engine.colours import ColourCounter, Colours
from recurlab.queens.engine.gpu import cards
from recurlab.queens.puzzle import Puzzle


class GpuColours(Colours):
    name = "gpu"
    threads_pay_from = 0
    batch_seconds = 0.25
    task_seconds = 60.0
    turn = threading.Lock()  # one task takes every card

    def obstacle(self) -> str:
        return cards.survey().obstacle

    def about(self, threads: int) -> str:
        return f"the colour split in CUDA, on {cards.names(cards.survey().usable)}"

    def instruction_sets(self) -> list[str]:
        return []

    def workers(
        self, puzzle: Puzzle, threads: object, isa: str | None = None
    ) -> list[Worker[ColourCounter]]:
        """The cards set the number of threads."""
        checked_threads(threads)
        if not puzzle.is_plain:
            raise RecurlabError("the gpu backend takes no placed or blocked squares: use auto")
        if isa is not None:
            raise RecurlabError("isa names an instruction set of a CPU: give none with a GPU")
        if obstacle := self.obstacle():
            raise RecurlabError(obstacle)
        from recurlab.queens.engine.gpu.startup import checked_workers  # it loads NumPy

        return checked_workers(puzzle.n)
