"""Counts that take hours or months: plan them, run them in shards, watch, merge and audit them."""

from recurlab.queens.longrun.cost import Cost, forecast
from recurlab.queens.longrun.recount import Audit, audit
from recurlab.queens.longrun.shard import count_shard
from recurlab.queens.longrun.totals import Merged, Status, merge, status

__all__ = [
    "Audit",
    "Cost",
    "Merged",
    "Status",
    "audit",
    "count_shard",
    "forecast",
    "merge",
    "status",
]
