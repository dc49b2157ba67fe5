"""What one solver's times say of other sizes. What they cannot support raises RecurlabError."""

import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from recurlab.bench.forecast import Curve, Forecast
from recurlab.bench.problem import Costs, Solver
from recurlab.bench.record import Climb, Race, number_in
from recurlab.errors import RecurlabError

SAMPLING_SECONDS = 8.0


@dataclass
class Outlook:
    race: Race
    climb: Climb
    costs: Costs
    budget: float

    @cached_property
    def curve(self) -> Curve:
        if not self.race.has_numbers:
            raise RecurlabError(f"the sizes of {self.race.title} are no numbers to forecast from")
        return Curve(self.climb, self.costs, self.budget)

    def at(self, size: float) -> Forecast:
        for label, case in self.climb.timed.items():
            if number_in(label) == size:
                return Forecast(case.seconds, case.seconds, case.seconds, "measured")
        return self.curve.at(size)

    def largest(self, seconds: float) -> float | str | None:
        climb, stop = self.climb, self.climb.ending
        if climb.failed:
            raise RecurlabError(f"{climb.solver} failed, so no size is reasonable for it")
        in_time = [size for size, case in climb.timed.items() if case.seconds <= seconds]
        might_go_on = stop and stop.is_out_of_time and seconds > self.budget
        if not in_time or not self.race.has_numbers:
            if stop and (might_go_on or stop.status == "untimed"):
                raise RecurlabError(f"{climb.solver} has no time at {stop.size}, and no forecast")
            return in_time[-1] if in_time else None
        best, limits = number_in(in_time[-1]) or 0, [climb.max_size or math.inf]
        limits += [n - 1 for size in climb.timed if (n := number_in(size) or 0) > best]
        if stop and not might_go_on:
            limits.append((number_in(stop.size) or 0) - 1 if stop.is_out_of_time else best)
        if min(limits) < best + 1:
            return best
        return max(best, self.curve.largest_within(seconds, math.floor(best), min(limits)))

    def each_size(self, solver: Solver | None) -> Iterator[tuple[int, Forecast]]:
        """A solver that can run a fair part of a size is sampled for as long as there is time.
        After that its curve is scaled to the last sample."""
        sizes, stop, scale = self.race.sizes, self.climb.ending, 1.0
        sample, deadline = solver and solver.sample, time.monotonic() + SAMPLING_SECONDS
        end = sizes.index(stop.size) if stop and stop.status == "declined" else None
        with suppress(RecurlabError):
            for size in map(int, sizes[sizes.index(next(iter(self.climb.timed))) : end]):
                seconds, low, high, method, growth = self.at(size)
                left = min(deadline - time.monotonic(), SAMPLING_SECONDS / 4)
                if method != "measured" and sample and left > 0:
                    if sampled := sample(size, left):
                        scale, method = sampled[0] / seconds, "sampled"
                        low, high = seconds / sampled[1], seconds * sampled[1]
                    else:
                        sample = None
                yield size, Forecast(scale * seconds, scale * low, scale * high, method, growth)
