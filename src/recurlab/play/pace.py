"""The speed of an animation, and the keys that every animation shares."""

from collections.abc import Iterator

_FASTEST = 1e-4
_SLOWEST = 10.0
_LONGEST_TICK = 0.1  # so that a stall is not made up for in one jump


class Pace:
    def __init__(self, delay: float) -> None:
        self.delay = max(delay, _FASTEST)
        self._paused = False
        self._due = 0.0

    def keys(self) -> list[tuple[str, str]]:
        pause = "go on" if self._paused else "pause"
        return [("Space", pause), ("→", "step"), ("↑", "faster"), ("↓", "slower")]

    def press(self, key: str) -> None:
        if key == " ":
            self._paused = not self._paused
        elif key == "right":
            self._paused, self._due = True, int(self._due) + 1
        elif key in ("up", "+", "="):
            self.delay = max(self.delay / 2, _FASTEST)
        elif key in ("down", "-"):
            self.delay = min(self.delay * 2, max(self.delay, _SLOWEST))

    def pause(self) -> None:
        self._paused = True
        self._due = 0

    def steps(self, seconds: float) -> int:
        """How many steps fall due as that much time passes."""
        if not self._paused:
            self._due += min(seconds, _LONGEST_TICK) / self.delay
        steps, self._due = divmod(self._due, 1)
        return int(steps)


def strides(total: int, most_frames: int) -> Iterator[int]:
    """The steps to take before each frame, so that `total` of them fit a film."""
    stride = max(1, -(-total // max(1, most_frames)))
    return (min(stride, total - done) for done in range(0, total, stride))
