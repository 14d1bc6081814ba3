"""Tally a reader's marks for a sheet."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from ..errors import InputError
from .common import add_json_option, print_json
from .sheet import KEY_FILE


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="made by `tibpoem sheet`")
    parser.add_argument("marks", type=Path, metavar="MARKS.txt")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="the marked poems, for `export --marks`")
    add_json_option(parser)


def run(args: Namespace) -> None:
    from ..atomic import new_file
    from ..documents.text import read_rows
    from ..evaluation.reading import REAL, SCRAMBLED, tally, with_marks

    key = args.folder / KEY_FILE
    try:
        entries = [json.loads(row) | {} for row in read_rows(key)]
    except (json.JSONDecodeError, TypeError):
        raise InputError(f"{key} is damaged") from None
    entries = with_marks(entries, read_rows(args.marks))
    if args.output:
        poems = (entry for entry in entries if entry["system"] not in (REAL, SCRAMBLED))
        with new_file(args.output, [key, args.marks]) as path:
            path.write_text("".join(json.dumps(poem, ensure_ascii=False) + "\n" for poem in poems), encoding="utf-8")
    table = tally(entries)
    print_json(asdict(table)) if args.json else print(table.markdown())
