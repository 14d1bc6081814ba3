"""Options and output that several commands share."""

import json
import sys
from argparse import ArgumentParser
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..words.reading import Reading


def add_model_option(parser: ArgumentParser, default: str = "default", with_device: bool = True) -> None:
    parser.add_argument("--model", default=default, metavar="NAME|DIR", help="default, gtpm, or a folder (%(default)s)")
    if with_device:
        parser.add_argument(
            "--device", metavar="NAME", help="cuda, for example, to run the model there with torch (cpu)"
        )


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a row")


def add_language_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--language", choices=("bo", "en", "zh"), help="read words as Wylie (bo) or English (en); zh glosses in Chinese"
    )


def show_readings(readings: Iterable["Reading"]) -> None:
    """On standard error, so that a pipe gets only the verse."""
    for reading in readings:
        if reading.is_converted:
            print(reading, file=sys.stderr)


def print_json(row: dict[str, Any]) -> None:
    print(json.dumps(row, ensure_ascii=False))
