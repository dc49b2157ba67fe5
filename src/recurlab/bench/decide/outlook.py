"""What one solver's times say of other sizes. What they cannot support raises NoForecastError."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn

from recurlab.bench.decide.forecast import Curve, Forecast, NoForecastError
from recurlab.bench.decide.further import SHORTEST_TRUSTED
from recurlab.bench.problem import Costs
from recurlab.bench.record import Case, Climb, Race, number_in
from recurlab.text.durations import duration_text
from recurlab.text.phrases import cut


@dataclass
class Outlook:
    race: Race
    climb: Climb
    costs: Costs
    budget: float

    @cached_property
    def curve(self) -> Curve:
        if not self.race.has_numbers:
            self._refuse("has sizes that are no numbers to forecast from")
        cases = self.climb.timed_and_further.values()
        longest = max((case.seconds for case in cases), default=0) - self.climb.overhead
        if longest < SHORTEST_TRUSTED:
            said = f"is too quick to tell from, at {duration_text(max(longest, 0))}"
            self._refuse(f"{said}, and {self._why_no_further()}")
        return Curve(self.climb, self.costs, self.budget)

    def at(self, size: float) -> Forecast:
        for label, case in self.climb.timed.items():
            if number_in(label) == size:
                return Forecast(case.seconds, case.seconds, case.seconds, "measured")
        self._refuse_past_a_failure(size)
        return self.curve.at(size)

    def largest(self, seconds: float) -> float | str | None:
        """The largest size that it does in that time. See `limit` too."""
        climb = self.climb
        stop = self.climb.ending
        if climb.failed:
            self._refuse("failed, so no size is reasonable for it")
        if not self.race.is_ordered:
            self._refuse(
                "has sizes with no order", "if each takes longer than the last, say steady=True"
            )
        timed = climb.timed_and_further
        in_time = [size for size, case in timed.items() if case.seconds <= seconds]
        if not in_time or not self.race.has_numbers:
            if stop and (self._might_go_on(seconds) or stop.status == "untimed"):
                self._refuse(f"has no time at {stop.size}, and no forecast")
            return in_time[-1] if in_time else None
        best = number_in(in_time[-1]) or 0
        ceiling = self._ceiling(best, seconds)
        if ceiling < best + 1:
            return best
        largest = max(best, self.curve.largest_within(seconds, math.floor(best), ceiling))
        self._refuse_past_a_failure(largest)
        return largest

    def _might_go_on(self, seconds: float) -> bool:
        """Whether only the budget stopped it, and it now has more time than that."""
        stop = self.climb.ending
        return stop is not None and stop.is_out_of_time and seconds > self.budget

    def _ceiling(self, best: float, seconds: float) -> float:
        """The most that a forecast may say, where `best` is the last size that was in time."""
        climb = self.climb
        sizes = [number_in(size) or 0 for size in climb.timed_and_further]
        limits = [size - 1 for size in sizes if size > best]
        limits.append(climb.max_size or math.inf)
        if (stop := climb.ending) and not self._might_go_on(seconds):
            limits.append((number_in(stop.size) or 0) - 1 if stop.is_out_of_time else best)
        return min(limits)

    def limit(self, size: float | str | None) -> str:
        """If something other than time keeps it from a larger size than that: what."""
        stop = self.climb.ending
        last = [*self.climb.timed][-1:]
        is_the_last = size in last or any(size == number_in(label) for label in last)
        if stop and is_the_last and not stop.is_out_of_time:
            return f"then {stop.status}"
        if not stop and is_the_last and not self.race.has_numbers:
            return "the last listed"
        most = self.climb.max_size
        return "its limit" if most and isinstance(size, int | float) and size + 1 > most else ""

    @property
    def _stop_further(self) -> Case | None:
        stops = [case for case in self.climb.further if case.status != "ok"]
        return min(stops, key=lambda case: number_in(case.size) or 0, default=None)

    def _refuse_past_a_failure(self, size: float) -> None:
        """Give no forecast from the size where it crashed, as a deep recursion does."""
        stop = self._stop_further
        if stop and stop.status == "crashed" and size >= (number_in(stop.size) or 0):
            self._refuse(self._why_no_further())

    def _why_no_further(self) -> str:
        if stop := self._stop_further:
            if stop.status == "crashed":
                return f"crashes at {stop.size} ({cut(stop.detail.partition(':')[0], 50)})"
            why = stop.detail.rstrip(".").lower() if stop.status == "declined" else stop.status
            return f"stops at {stop.size} ({why})"
        if self.climb.further and not self.climb.max_size:
            return f"got no further than {self.climb.further[-1].size}"
        return "no larger size could be run"

    def _refuse(self, why: str, advice: str = "") -> NoReturn:
        raise NoForecastError(self.climb.solver, why, advice)
