"""Measure a model on held-out stanzas, and its poems beside real ones."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from ..errors import InputError
from .common import add_json_option, add_model_option, print_json


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("stanzas", type=Path, metavar="STANZAS.jsonl")
    add_model_option(parser)
    parser.add_argument(
        "--poems", type=int, default=200, metavar="N", help="how many to write (%(default)s); 0 for none"
    )
    parser.add_argument(
        "--corpus",
        type=Path,
        nargs="+",
        default=[],
        metavar="STANZAS.jsonl",
        help="the training stanzas, to count near-copies",
    )
    add_json_option(parser)


def run(args: Namespace) -> None:
    from ..composing.poet import Poet
    from ..evaluation.report import tables
    from ..preparation.regular import load_regular

    if args.poems < 0:
        raise InputError("--poems cannot be negative")
    if missing := [path for path in args.corpus if not path.is_file()]:
        raise InputError(f"{missing[0]} does not exist")
    poet = Poet(args.model, args.device)
    for table in tables(poet, load_regular(args.stanzas), args.poems, args.corpus):
        print_json(asdict(table) | {"model": poet.name}) if args.json else print(table.text(), flush=True)
