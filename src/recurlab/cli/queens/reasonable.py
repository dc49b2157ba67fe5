"""`recurlab queens reasonable`."""

import click

from recurlab._durations import duration_text
from recurlab.cli.options import TIME, json_flag, threads_option
from recurlab.cli.output import plural, print_result


@click.command()
@click.option("--budget", type=TIME, default="1m", help="How long you would wait, as in 30s or 2h.")
@threads_option
@json_flag
def reasonable(budget: float, threads: int | None, as_json: bool) -> None:
    """Say how large an N each backend counts within a budget. It takes about 20 seconds."""
    from recurlab.bench.forecasting import estimates, largest_within
    from recurlab.queens.counting import BACKENDS
    from recurlab.queens.workers import checked_threads, usable_cores

    threads = min(checked_threads(threads), usable_cores())
    lines = [f"Within {duration_text(budget)}, on {plural(threads, 'thread')}:"]
    backends = {}
    for backend in BACKENDS:
        click.echo(f"Timing {backend}…", err=True)
        found = estimates(backend, budget, threads)
        best = largest_within(found, budget)
        largest = best.n if best else 0
        backends[backend] = {"largest_n": largest, "times": [each._asdict() for each in found]}
        doubt = ", though it may run over" if best and best.high > budget else ""
        lines.append(
            f"\n{backend} counts up to N = {largest}{doubt}"
            if best
            else f"\n{backend} counts nothing"
        )
        for n, seconds, low, high, method in found[max(0, largest - 2) : largest + 3]:
            how = f"forecast: {duration_text(low)} to {duration_text(high)}, {method}"
            lines.append(
                f"  N = {n:<2} {duration_text(seconds):>12}   {method if low == high else how}"
            )
    data = {"budget": budget, "threads": threads, "backends": backends}
    print_result(as_json, data, "\n".join(lines))
