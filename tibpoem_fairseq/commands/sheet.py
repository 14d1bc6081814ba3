"""Make a sheet of poems for a reader to mark blind, and its key."""

import json
import random
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError

if TYPE_CHECKING:
    from ..composing.poet import Poet
    from ..composing.request import Request

SHEET_FILE, KEY_FILE = "sheet.txt", "key.jsonl"


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "requests",
        type=Path,
        nargs="+",
        metavar="REQUESTS.jsonl",
        help='rows such as {"topics": ["ཟླ་བ"], "group": "sky"}',
    )
    add("-o", "--output", type=Path, required=True, metavar="DIR", help=f"for {SHEET_FILE} and {KEY_FILE}")
    add("--model", action="append", metavar="NAME|DIR", help="may be given several times (default)")
    add("--controls", type=Path, metavar="STANZAS.jsonl", help="real stanzas, to mix in whole and scrambled")
    add("--control-count", type=int, default=20, metavar="N", help="of each kind (%(default)s)")
    add("--seed", type=int, default=1, metavar="N")


def _requests(paths: list[Path], seed: int, poet: "Poet") -> list[tuple[str, "Request"]]:
    from ..composing.request import Request
    from ..documents.text import read_rows

    requests: list[tuple[str, Request]] = []
    for path in paths:
        for number, row in enumerate(read_rows(path), 1):
            try:
                if row.strip():
                    fields = {"seed": seed + len(requests), "group": path.stem} | json.loads(row)
                    requests.append((str(fields.pop("group")), Request(**fields)))
                    poet.read(requests[-1][1])
            except (ValueError, TypeError, RecursionError) as error:
                raise InputError(f"{path}, row {number}, for the model {poet.name}: {error}") from None
    return requests


def run(args: Namespace) -> None:
    from ..atomic import new_folder
    from ..composing.poet import Poet
    from ..evaluation.reading import controls, first_answers, sheet
    from ..preparation.regular import load_regular

    chance = random.Random(args.seed)
    entries = list(controls(load_regular(args.controls), max(args.control_count, 0), chance)) if args.controls else []
    for poet in map(Poet, args.model or ["default"]):
        entries += first_answers(poet, _requests(args.requests, args.seed, poet))
    chance.shuffle(entries)
    with new_folder(args.output, filter(None, [*args.requests, args.controls])) as folder:
        (folder / SHEET_FILE).write_text(sheet(entries), encoding="utf-8")
        rows = (json.dumps(entry, ensure_ascii=False) + "\n" for entry in entries)
        (folder / KEY_FILE).write_text("".join(rows), encoding="utf-8")
