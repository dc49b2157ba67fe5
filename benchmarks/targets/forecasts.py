from benchmarks.targets.measuring import call, checked_count, side_by_side
from recurlab._durations import duration_text
from recurlab.bench.forecasting import estimates
from recurlab.queens.workers import usable_cores


def rows():
    """Forecasts as `reasonable` makes them with its default budget, each beside a real count."""
    for backend, sizes in ("bitboard", (16, 17)), ("join", (19, 20, 21)):
        found = estimates(backend, 60, usable_cores())
        for n in sizes:
            [real] = side_by_side(call(checked_count, n, backend=backend), rounds=1)
            forecast = found[n - 1]
            error = forecast.seconds / real - 1
            times = (
                f"{duration_text(forecast.seconds)} {forecast.method}, {duration_text(real)} real"
            )
            yield (
                f"`{backend}`, N = {n}",
                "within 25%",
                f"{error:+.0%} ({times})",
                abs(error) <= 0.25,
            )
