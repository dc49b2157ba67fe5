"""`recurlab queens count`."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from recurlab.cli.options import FILE, json_flag, threads_option
from recurlab.cli.output import print_result, progress_bar
from recurlab.cli.queens.puzzles import board_arguments, typed_puzzle
from recurlab.text.durations import duration_text
from recurlab.text.phrases import plural

if TYPE_CHECKING:
    from recurlab.queens.longrun.plan import Shard
    from recurlab.queens.puzzle import Puzzle

_MAY_BE_LONG_FROM = 18


def _shard(_context: object, _option: object, text: str | None) -> Shard | None:
    if text is None:
        return None
    from recurlab.queens.longrun.plan import MAX_SHARDS, Shard

    typed = re.fullmatch(r"\s*([0-9]{1,9})\s*/\s*([0-9]{1,9})\s*", text)
    if not typed or not 1 <= int(typed[1]) <= int(typed[2]) <= MAX_SHARDS:
        raise click.BadParameter(
            f"write it as 3/100, numbered from 1, with at most {MAX_SHARDS:,} parts; got {text!r}"
        )
    return Shard(int(typed[1]), int(typed[2]))


@click.command()
@board_arguments
@click.option("--backend", default="auto", help="auto, reference, bitboard, join, colours or gpu.")
@threads_option
@click.option("--unique", is_flag=True, help="Count up to rotation and reflection.")
@click.option("--checkpoint", type=FILE, help="Keep finished work here, and carry on from it.")
@click.option("--shard", callback=_shard, metavar="I/K", help="Count the I-th of K parts.")
@click.option("--scheduler", metavar="ADDRESS", help="Count on this Dask scheduler's workers.")
@json_flag
def count(
    board: str,
    placed: Sequence[str],
    blocked: Sequence[str],
    backend: str,
    threads: int | None,
    unique: bool,
    checkpoint: Path | None,
    shard: Shard | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Count the solutions, and check the count against the published one.

    FILE holds rows of Q (a queen), x (blocked) and dots. Give - to read standard input.

    A count that will take over ten minutes keeps a checkpoint even if you name none.
    """
    from recurlab.queens import counts
    from recurlab.queens.engine import choice, engines, workers
    from recurlab.queens.puzzle import checked_puzzle

    puzzle = checked_puzzle(*typed_puzzle(board, placed, blocked), plain_limit=engines.MAX_N)
    _refuse_options_that_clash(puzzle.is_plain, unique, shard, checkpoint, scheduler, threads)
    n = puzzle.n
    named = engines.named(backend)
    may_be_long = puzzle.like_n >= _MAY_BE_LONG_FROM and (not named or named.scheme)

    started = time.perf_counter()
    with progress_bar(f"N = {n}") as progress:
        if checkpoint or scheduler or may_be_long:
            from recurlab.queens.longrun import keeping, plan
            from recurlab.queens.longrun.shard import LongCount

            named = plan.long_engine(backend)
            long = LongCount(puzzle, shard or plan.Shard(), named, threads, scheduler=scheduler)
            keeper = None if checkpoint else keeping.Keeper(puzzle, named, _say)
            total, engine = long.run(checkpoint, progress, keeper)
        else:
            engine = choice.engine_for(puzzle, named)
            total = workers.count_whole(engine, puzzle, threads, progress)
    if unique:
        total = counts.unique_among(n, total)
    seconds = time.perf_counter() - started

    data: dict[str, object] = {"backend": engine.name, "seconds": seconds, "unique": unique}
    text = f"{plural(total, 'unique solution' if unique else 'solution')} "
    text += f"in {duration_text(seconds)} ({engine.name})."
    if shard and shard.of > 1:
        data |= {"n": n, "shard": str(shard), "shard_count": total}
        print_result(as_json, data, f"N = {n}, shard {shard} only: {text}")
    else:
        print_checked(as_json, puzzle, total, data, text, unique=unique)


def _say(words: str) -> None:
    click.echo(words, err=True)


def print_checked(
    as_json: bool,
    puzzle: Puzzle,
    total: int,
    data: dict[str, object],
    text: str,
    *,
    unique: bool = False,
) -> None:
    from recurlab.queens.oeis import check_total, known_count, source_of

    n = puzzle.n
    if not puzzle.is_plain:
        print_result(as_json, {"n": n, "count": total, **data}, f"N = {n}: {text}")
        return
    known = known_count(n, unique=unique)
    agrees = None if known is None else known == total
    source = source_of(n)
    verdict = {
        None: "No count has been published yet.",
        True: f"{source} agrees.",
        False: f"{source} DIFFERS.",
    }
    data = {"n": n, "count": total, "oeis": known, "agrees": agrees, **data}
    print_result(as_json, data, f"N = {n}: {text} {verdict[agrees]}")
    check_total(n, total, unique=unique)


def _refuse_options_that_clash(
    is_plain: bool,
    unique: bool,
    shard: Shard | None,
    checkpoint: Path | None,
    scheduler: str | None,
    threads: int | None,
) -> None:
    if unique and (shard or not is_plain):
        raise click.UsageError("--unique needs a whole board, with nothing placed or blocked")
    if shard and not checkpoint:
        raise click.UsageError("--shard needs --checkpoint, to keep the part for merging")
    if scheduler and threads is not None:
        raise click.UsageError("with --scheduler, the workers set the threads: drop --threads")
    if str(checkpoint) == "-":
        raise click.UsageError("--checkpoint must name a file")
