"""The cost of `index` on a stanza file, and of `find` from a cold start, for rare words and for the commonest."""

import argparse
import resource
import statistics
from pathlib import Path

from measure import heading, measure, row

WORDS = ("butterfly", "moon", "莲花", "sun, moon", "ཆོས", "མི")


def processor_seconds(*arguments: object) -> float:
    """Not the time on the clock, so that other work on the machine does not count."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    measure("tibpoem", *arguments)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("--build-from", type=Path, metavar="STANZAS.jsonl", help="make the library first")
    args = parser.parse_args()
    if args.build_from:
        print(f"index: {processor_seconds('index', args.build_from, '-o', args.library):.0f} s")
    heading("Word", "Library, s", "Anthology, s")
    for word in WORDS:
        runs = (
            [processor_seconds("find", word, *where) for _ in range(3)] for where in (["--library", args.library], [])
        )
        row(word, *(f"{statistics.median(seconds):.2f}" for seconds in runs))


if __name__ == "__main__":
    main()
