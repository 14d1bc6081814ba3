"""Find stanzas on a subject, with their sources. Exits 1 where there are none."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

from .common import add_json_option, add_language_option, print_json, show_readings

logger = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="WORD", help="in Tibetan, Wylie, English or Chinese")
    parser.add_argument("--library", type=Path, metavar="LIBRARY", help="made by index (the model-written anthology)")
    parser.add_argument("-n", type=int, default=5, metavar="N", help="how many stanzas (%(default)s)")
    add_language_option(parser)
    add_json_option(parser)


def run(args: Namespace) -> int:
    from ..library.search import find_read
    from ..words.reading import read_topics

    readings = read_topics(args.words, args.language)
    stanzas = find_read(readings, args.library, args.n)
    show_readings(readings)
    if not args.library:
        logger.info("Searched the anthology, which is model-written. For real verse, use --library; see `index`.")
    if not stanzas:
        logger.info("No stanza has %s.", " and ".join(reading.word for reading in readings))
    for number, found in enumerate(stanzas):
        if args.json:
            print_json(found.to_dict())
        else:
            print("\n" * (number > 0) + "\n".join(found.lines))
            print(f"  — {', '.join(filter(None, (found.source, found.work)))} [{', '.join(found.words)}]")
    return int(not stanzas)
