"""Add up the checkpoints of a count's shards."""

from collections.abc import Sequence
from pathlib import Path

from recurlab.errors import CheckError, RecurlabError
from recurlab.queens import checkpoint
from recurlab.queens.plan import Plan, Shard

_MOST_NAMED = 20


def merge(paths: Sequence[Path]) -> tuple[int, int]:
    """N and its count. Raises CheckError unless the parts are all there, finished, and agreed."""
    files = [(path, *checkpoint.read(path)) for path in paths]
    first_path, first_plan, _ = files[0]
    n, shards = first_plan.n, first_plan.shard.of
    counts: dict[int, int] = {}
    for path, plan, stored in files:
        if (plan.n, plan.shard.of) != (n, shards):
            raise RecurlabError(
                f"the parts disagree: {first_path} is shard {first_plan.shard} of N = {n}, "
                f"but {path} is shard {plan.shard} of N = {plan.n}"
            )
        for number, count in stored.items():
            if counts.setdefault(number, count) != count:
                other = next(other for other, _, held in files if number in held)
                raise CheckError(
                    f"the parts disagree: range {number} has {counts[number]} solutions "
                    f"in {other}, but {count} in {path}"
                )

    given = {plan.shard: path for path, plan, _ in files}
    gaps = []
    for shard in (Shard(number, shards) for number in range(1, shards + 1)):
        ranges = Plan(n, shard).ranges()
        done = sum(number in counts for number in ranges)
        if shard not in given:
            gaps.append(f"shard {shard} is missing")
        elif done < len(ranges):
            gaps.append(
                f"shard {shard} is unfinished: {given[shard]} has {done} of {len(ranges)} ranges"
            )
    if gaps:
        more = [f"and {len(gaps) - _MOST_NAMED} more"] if len(gaps) > _MOST_NAMED else []
        raise CheckError("\n  ".join([f"no total for N = {n}:", *gaps[:_MOST_NAMED], *more]))
    return n, sum(counts.values())
