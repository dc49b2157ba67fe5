"""Measure the speed targets, and print them as Markdown: python -m benchmarks.targets [TOPIC]..."""

import sys
from importlib import import_module

TOPICS = (
    "counts",
    "boards",
    "long_counts",
    "forecasts",
    "core_hours",
    "mines",
    "inarow",
    "drawing",
    "start_up",
)


def main():
    if unknown := set(sys.argv[1:]).difference(TOPICS):
        sys.exit(f"There is no topic {min(unknown)}: choose from {', '.join(TOPICS)}.")
    for topic in sys.argv[1:] or TOPICS:
        print(f"\n## {topic}\n\n| What | Target | Measured | |\n|---|---|---|---|", flush=True)
        for what, target, measured, met in import_module(f"benchmarks.targets.{topic}").rows():
            verdict = "" if met is None else "met" if met else "MISSED"
            print(f"| {what} | {target} | {measured} | {verdict} |", flush=True)


if __name__ == "__main__":
    main()
