"""Count the colour split's units on one card, for one thread."""

import math
from collections.abc import Sequence

from recurlab.queens import _colours
from recurlab.queens.engine.base import Stop
from recurlab.queens.engine.gpu import quarters, shapes, tuning
from recurlab.queens.engine.gpu.cards import Card
from recurlab.queens.engine.gpu.device import Device, on
from recurlab.queens.engine.gpu.meeting import Matrix, meet

_WHOLE = [range(2**16)] * 4


class CardCounter:
    """Counts units on a card. It has the calls of the CPU's counter, and gives the same counts."""

    def __init__(self, n: int, card: Card, room: int, stop: Stop) -> None:
        self._units = _colours.Counter(n, 0, 0, stop)  # it only describes them
        with on(card):
            self._device = Device(card, room, stop)

    def count(self, first: int, end: int) -> int:
        return sum(self.count_part(number, _WHOLE) for number in range(first, end))

    def work(self, number: int) -> float:
        return self._units.work(number)

    def count_part(self, number: int, part: Sequence[range]) -> int:
        """Tally the light colour's pairs, weigh the tallies, and price the heavy colour's pairs."""
        if not (unit := quarters.described(self._units, number, part)):
            return 0
        device = self._device
        members, odd_sets = unit.row_shares.shape
        lane_cells = len(unit.heavy.lanes.cells)
        stream_cells = len(unit.heavy.stream.cells)
        stride = math.ceil(stream_cells / 16) * 16  # so that each row begins a sector of the cache
        odd_step = lane_cells * stride
        member_step = odd_sets * odd_step
        with on(device.card), device.room.borrowed():
            address = device.zeros(4 * members * member_step)
            brief = device.room.take(2 * members * member_step)
            light = Matrix(address, brief, odd_step, member_step, stride)
            meet(device, unit.light, light, tuning.for_light(unit.light))
            weighing = shapes.Weighing(
                matrix=address,
                brief=brief,
                row_count=members * odd_sets * lane_cells,
                stride=stride,
                odd_sets=odd_sets,
                lane_cells=lane_cells,
                stream_cells=stream_cells,
                row_shares=device.put(unit.row_shares, "u1"),
                lane_shares=device.put(unit.lane_shares, "u1"),
                stream_shares=device.put(unit.stream_shares, "u1"),
            )
            device.launch("weigh", weighing, blocks=math.ceil(weighing.row_count / 8), threads=256)
            heavy = Matrix(address, brief, member_step, odd_step, stride)
            return meet(device, unit.heavy, heavy, tuning.for_heavy(unit.heavy, unit.light.queens))
