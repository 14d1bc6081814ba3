"""Check poems: their metre, words, particles, spelling and punctuation. Exits 1 where it finds problems."""

import sys
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from .common import add_json_option, print_json

if TYPE_CHECKING:
    from ..prosody.scansion import Scansion
    from ..words.glossing import Gloss


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="text, Markdown, Word, EPUB, HTML or TEI; - for standard input",
    )
    parser.add_argument(
        "--metre", "--meter", type=int, metavar="N", help="the metre intended (each stanza's commonest)"
    )
    words = parser.add_mutually_exclusive_group()
    words.add_argument("--model", default="default", metavar="NAME|DIR", help="the model that finds wrong words")
    words.add_argument("--rules-only", action="store_true", help="look for no wrong words, and load no model")
    parser.add_argument("--gloss", action="store_true", help="add each word's meaning")
    parser.add_argument("--language", choices=("en", "zh"), default="en", help="of those meanings (%(default)s)")
    add_json_option(parser)


def _glosses(part: "Scansion") -> list[list["Gloss"]]:
    from ..words.glossing import gloss

    return [
        gloss(tuple(chain(*feet)), part.metre if count == part.metre else None)
        for feet, count in zip(part.feet, part.counts, strict=True)
    ]


def _show(part: "Scansion", gloss_in: str | None) -> None:
    what = f"metre {part.metre}" if part.metre else {"heading": "a heading"}.get(part.kind, part.kind)
    print(f"Lines {part.first_line}-{part.first_line + len(part.lines) - 1}: {what}")
    under: dict[int, list[str]] = defaultdict(list)
    if gloss_in:
        from ..words.glossing import write_glosses

        for number, words in enumerate(_glosses(part), 1):
            under[number] += [f"      {write_glosses(words, gloss_in)}"] * bool(words)
    for sign, found in (("!", part.problems), ("·", part.notes)):
        for remark in found:
            line = part.first_line + remark.line - 1
            kind = "" if remark.key == part.kind else f", {remark.kind}"
            under[remark.line].append(f"      {sign} line {line}{kind}: {remark.message}")
    for number, (text, count, feet) in enumerate(zip(part.lines, part.counts, part.feet, strict=True), 1):
        print(f"{count or '?':>4}  " + (" | ".join(map("་".join, feet)) or text), *under[number], sep="\n")
    print()


def _report(path: Path, parts: list["Scansion"], args: Namespace) -> None:
    is_one_of_several = len(args.files) > 1
    if is_one_of_several and not args.json:
        print(f"==> {path} <==")
    for part in parts:
        if not args.json:
            _show(part, args.language if args.gloss else None)
            continue
        row = part.to_dict() | ({"file": str(path)} if is_one_of_several else {})
        if args.gloss:
            row["gloss"] = [[word.to_dict() for word in line] for line in _glosses(part)]
        print_json(row)
    print(f"{path}: " * is_one_of_several + _summary(parts), file=sys.stderr)


def _counted(count: int, thing: str) -> str:
    return f"{count or 'No'} {thing}{'s' * (count != 1)}"


def _summary(parts: list["Scansion"]) -> str:
    problems = sum(len(part.problems) for part in parts)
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

    texts = [read_document(path, CHECKED_BYTES) for path in args.files]
    check, checked = _checker(args), []
    for path, text in zip(args.files, texts, strict=True):  # all before any report, so that a bad one leaves none
        try:
            checked.append(check(text, args.metre))
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    for path, parts in zip(args.files, checked, strict=True):
        _report(path, parts, args)
    return int(any(part.problems for parts in checked for part in parts))
