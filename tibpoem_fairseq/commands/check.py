"""Scan a poem: its metre, particles, spelling and punctuation. Exits 1 where it finds problems."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from .common import add_json_option, print_json

if TYPE_CHECKING:
    from ..prosody.scansion import Scansion


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", type=Path, metavar="FILE", help="text, Markdown, Word, EPUB, HTML or TEI; - for standard input"
    )
    parser.add_argument(
        "--metre", "--meter", type=int, metavar="N", help="the metre intended (each stanza's commonest)"
    )
    add_json_option(parser)


def _show(stanza: "Scansion") -> None:
    last_line = stanza.first_line + len(stanza.lines) - 1
    print(
        f"Lines {stanza.first_line}-{last_line}: " + (f"metre {stanza.metre}" if stanza.metre else "a heading or prose")
    )
    for number, (count, feet) in enumerate(zip(stanza.counts, stanza.feet, strict=True), 1):
        print(f"{count:4}  " + " | ".join(map("་".join, feet)))
        for sign, remarks in (("!", stanza.problems), ("·", stanza.notes if stanza.metre else [])):
            for remark in remarks:
                if remark.line == number:
                    print(f"      {sign} line {number}, {remark.kind}: {remark.message}")
    print()


def run(args: Namespace) -> int:
    from ..documents.limits import CHECKED_BYTES
    from ..documents.text import read_document
    from ..prosody.scansion import scan

    text = read_document(args.file, CHECKED_BYTES)
    try:
        stanzas = scan(text, args.metre)
    except InputError as error:
        raise InputError(f"{args.file}: {error}") from None
    for stanza in stanzas:
        print_json(stanza.to_dict()) if args.json else _show(stanza)
    problems, verse = sum(len(stanza.problems) for stanza in stanzas), sum(bool(stanza.metre) for stanza in stanzas)
    print(f"{problems or 'No'} problem{'s' * (problems != 1)} in {verse} stanza{'s' * (verse != 1)}.", file=sys.stderr)
    return int(problems > 0)
