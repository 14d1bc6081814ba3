"""Make a searchable library of the verse in some books. Exits 1 where some file could not be read."""

import logging
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from .extract import extract

if TYPE_CHECKING:
    from ..prosody.stanza import Stanza

logger = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        type=Path,
        nargs="+",
        metavar="PATH",
        help="books, folders or archives, as for extract; or stanza files",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="LIBRARY")
    parser.add_argument("--workers", type=int, metavar="N", help="processes to read books with (every core)")


def _stanzas(files: Sequence[Path]) -> Iterator["Stanza"]:
    from ..documents.stanza_file import read_stanzas

    for file in files:
        for stanza in read_stanzas(file):
            stanza.source = stanza.source or file.name
            yield stanza


def index(paths: Sequence[str | Path] | str | Path, output: str | Path, workers: int | None = None) -> int:
    """Write the library and report on it; return how many files could not be read."""
    from tqdm import tqdm

    from ..atomic import scratch_beside
    from ..documents.library import list_files
    from ..library.database import build_library, check_replaceable

    given, output = list(map(Path, [paths] if isinstance(paths, str | Path) else paths)), Path(output)
    list_files(given)  # both of these fail now rather than after every book is read
    check_replaceable(output)
    stanza_files = [path for path in given if path.suffix.lower() == ".jsonl" and not path.is_dir()]
    books = [path for path in given if path not in stanza_files]
    with scratch_beside(output) as scratch:  # /tmp may be too small
        extracted = Path(scratch, "stanzas.jsonl")
        failures = extract(books, extracted, workers) if books else 0
        stanzas = _stanzas([extracted] * bool(books) + stanza_files)
        count = build_library(tqdm(stanzas, "index", unit=" stanzas", disable=None, leave=False), output)
    logger.info("%s: a library of %s stanzas", output, f"{count:,}")
    return failures


def run(args: Namespace) -> int:
    return int(index(args.paths, args.output, args.workers) > 0)
