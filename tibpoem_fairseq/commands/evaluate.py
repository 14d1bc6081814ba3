"""Measure a model on held-out stanzas, and its poems beside real ones."""

import textwrap
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from .common import add_json_option, add_model_option, print_json

if TYPE_CHECKING:
    from ..evaluation.report import Cell, Table


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("stanzas", type=Path, metavar="STANZAS.jsonl")
    add_model_option(parser)
    parser.add_argument(
        "--poems", type=int, default=200, metavar="N", help="how many to write (%(default)s); 0 for none"
    )
    parser.add_argument(
        "--corpus", type=Path, metavar="STANZAS.jsonl", help="the training stanzas, to count near-copies"
    )
    add_json_option(parser)


def _cell(value: "Cell") -> str:
    return "-" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)


def _show(table: "Table") -> None:
    measures = list(next(iter(table.rows.values())))
    grid = [["", *(measure.replace("_", " ") for measure in measures)]]
    grid += [[name, *map(_cell, row.values())] for name, row in table.rows.items()]
    if len(measures) > len(table.rows):
        grid = list(map(list, zip(*grid, strict=True)))
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    print(table.name.capitalize(), textwrap.fill(f"Protocol: {table.protocol}.", 110), sep="\n")
    for name, *cells in grid:
        print(
            " ", name.ljust(widths[0]), *(cell.rjust(width + 2) for cell, width in zip(cells, widths[1:], strict=True))
        )
    print(flush=True)


def run(args: Namespace) -> None:
    from ..composing.poet import Poet
    from ..corpus.prepare import load_regular
    from ..evaluation.report import tables

    if args.poems < 0:
        raise InputError("--poems cannot be negative")
    if args.corpus and not args.corpus.is_file():
        raise InputError(f"{args.corpus} does not exist")
    poet = Poet(args.model)
    for table in tables(poet, load_regular(args.stanzas), args.poems, args.corpus):
        print_json(asdict(table) | {"model": poet.name}) if args.json else _show(table)
