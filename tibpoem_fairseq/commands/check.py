"""Check a poem: its metre, words, particles, spelling and punctuation. Exits 1 where it finds problems."""

import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable
from functools import partial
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
    words = parser.add_mutually_exclusive_group()
    words.add_argument("--model", default="default", metavar="NAME|DIR", help="the model that finds wrong words")
    words.add_argument("--rules-only", action="store_true", help="look for no wrong words, and load no model")
    add_json_option(parser)


def _show(part: "Scansion") -> None:
    what = f"metre {part.metre}" if part.metre else {"heading": "a heading"}.get(part.kind, part.kind)
    print(f"Lines {part.first_line}-{part.first_line + len(part.lines) - 1}: {what}")
    remarks = defaultdict(list)
    for sign, found in (("!", part.problems), ("·", part.notes)):
        for remark in found:
            remarks[remark.line].append(f"      {sign} line {remark.line}, {remark.kind}: {remark.message}")
    for number, (line, count, feet) in enumerate(zip(part.lines, part.counts, part.feet, strict=True), 1):
        print(f"{count or '?':>4}  " + (" | ".join(map("་".join, feet)) or line), *remarks[number], sep="\n")
    print()


def _counted(count: int, thing: str) -> str:
    return f"{count or 'No'} {thing}{'s' * (count != 1)}"


def _summary(parts: list["Scansion"], problems: int) -> str:
    left = {
        "prose line": sum(len(part.lines) for part in parts if part.kind == "prose"),
        "heading line": sum(len(part.lines) for part in parts if part.kind == "heading"),
        "other row": len(
            {note.arguments["row"] for part in parts for note in part.notes if note.key == "other-language"}
        ),
    }
    stanzas = _counted(sum(bool(part.metre) for part in parts), "stanza").lower()
    others = ", ".join(_counted(count, thing) for thing, count in left.items() if count)
    return f"{_counted(problems, 'problem')} in {stanzas}." + f" Not taken as verse: {others}." * bool(others)


def _checker(args: Namespace) -> Callable[[str, int | None], list["Scansion"]]:
    if args.rules_only:
        from ..prosody.scansion import scan

        return scan
    from ..checking.checker import check
    from ..composing.folder import load_model

    return partial(check, model=load_model(args.model))


def run(args: Namespace) -> int:
    from ..documents.limits import CHECKED_BYTES
    from ..documents.text import read_document

    text = read_document(args.file, CHECKED_BYTES)
    check = _checker(args)
    try:
        stanzas = check(text, args.metre)
    except InputError as error:
        raise InputError(f"{args.file}: {error}") from None
    for stanza in stanzas:
        print_json(stanza.to_dict()) if args.json else _show(stanza)
    problems = sum(len(stanza.problems) for stanza in stanzas)
    print(_summary(stanzas, problems), file=sys.stderr)
    return int(problems > 0)
