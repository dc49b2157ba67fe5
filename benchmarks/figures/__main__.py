"""Measure the tables of docs/figures.md, as Markdown: python -m benchmarks.figures [TOPIC]..."""

import sys
from importlib import import_module

TOPICS = (
    "counts",
    "core_hours",
    "gpu",
    "boards",
    "blocked",
    "forecasts",
    "growths",
    "harness",
    "mines",
    "inarow",
    "tutorial",
)


def main():
    if unknown := set(sys.argv[1:]).difference(TOPICS):
        sys.exit(f"There is no topic {min(unknown)}: choose from {', '.join(TOPICS)}.")
    for topic in sys.argv[1:] or TOPICS:
        print(f"\n## {topic}\n\n| What | Measured |\n|---|---|", flush=True)
        for what, measured in import_module(f"benchmarks.figures.{topic}").rows():
            print(f"| {what} | {measured} |", flush=True)


if __name__ == "__main__":
    main()
