"""Find the stanzas in files, folders and archives. Exits 1 where some file could not be read."""

import logging
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError

logger = logging.getLogger(__name__)
_NAMED = 5  # files that are listed by name when many are passed over


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="STANZAS.jsonl")
    parser.add_argument("--workers", type=int, metavar="N", help="processes to use (every core)")


def _report(metres: dict[str, Counter[int]], dropped: Counter[str], passed_over: dict[str, list[str]]) -> None:
    total = sum(metres.values(), Counter())
    for source, counts in [*metres.items(), ("all", total)] if len(metres) > 1 else metres.items():
        by_metre = ", ".join(f"{metre}: {count:,}" for metre, count in sorted(counts.items()))
        logger.info("%s: %s stanzas%s", source, f"{counts.total():,}", f" (by metre, {by_metre})" * bool(counts))
    for reason, lines in (+dropped).most_common():
        logger.info("dropped %s lines: %s", f"{lines:,}", reason)
    for reason, sources in passed_over.items():
        logger.info(
            "passed over %d %s: %s%s",
            len(sources),
            reason,
            ", ".join(sources[:_NAMED]),
            ", …" * (len(sources) > _NAMED),
        )


def extract(paths: Sequence[Path], output: Path, workers: int | None = None) -> int:
    """Write the stanzas and report on them; return how many files could not be read."""
    from tqdm import tqdm

    from ..atomic import new_file
    from ..cores import usable_cores
    from ..documents.entries import Failure
    from ..documents.library import entries, list_files
    from ..extraction.harvest import Harvest, harvest

    if workers is not None and workers < 1:
        raise InputError("--workers must be at least 1")
    files = list_files(paths)
    metres: dict[str, Counter[int]] = defaultdict(Counter)
    dropped: Counter[str] = Counter()
    passed_over = defaultdict(list)
    failures = 0
    with new_file(output, (path for _, path in files if path)) as partial, partial.open("wb") as rows:
        found = (entry for file in files for entry in entries(*file))
        for outcome in tqdm(
            harvest(found, workers or usable_cores()), "extract", unit=" documents", disable=None, leave=False
        ):
            if isinstance(outcome, Failure):
                failures += 1
                logger.error("cannot read %s: %s", outcome.source, outcome.cause)
            elif not isinstance(outcome, Harvest):
                passed_over["of no known format"].append(outcome.source)
            elif not outcome.has_tibetan:
                passed_over["with neither Tibetan nor Wylie (a pre-Unicode font must be converted first)"].append(
                    outcome.source
                )
            else:
                rows.write(outcome.rows)
                metres[outcome.source.partition("/")[0]].update(outcome.metres)
                dropped.update(outcome.dropped)
        _report(metres, dropped, passed_over)
        if not metres:
            raise InputError("no Tibetan text could be read, so nothing was written")
    return failures


def run(args: Namespace) -> int:
    return int(extract(args.paths, args.output, args.workers) > 0)
