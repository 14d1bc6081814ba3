"""Options and output that several commands share."""

import json
from argparse import ArgumentParser
from typing import Any


def add_model_option(parser: ArgumentParser, default: str = "default") -> None:
    parser.add_argument("--model", default=default, metavar="NAME|DIR", help="default, gtpm, or a folder (%(default)s)")


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a row")


def print_json(row: dict[str, Any]) -> None:
    print(json.dumps(row, ensure_ascii=False))
