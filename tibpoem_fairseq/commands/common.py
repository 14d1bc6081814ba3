"""Options and output that several commands share."""

import json
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from ..errors import InputError

PACKAGE = Path(__file__).parents[1]


def add_model_option(parser: ArgumentParser, default: str = "default") -> None:
    parser.add_argument("--model", default=default, metavar="NAME|DIR", help="default, gtpm, or a folder (%(default)s)")


def add_json_option(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a row")


def print_json(row: dict[str, Any]) -> None:
    print(json.dumps(row, ensure_ascii=False))


def run_fairseq(command: str, *arguments: object) -> None:
    """Run fairseq-COMMAND on our task, passing on its progress but not the pages of settings that it prints."""
    call = [
        sys.executable,
        "-W",
        "ignore",
        "-m",
        f"fairseq_cli.{command}",
        "--user-dir",
        PACKAGE,
        "--task",
        "tibetan_poem",
    ]
    tail: list[str] = []
    with subprocess.Popen(
        list(map(str, [*call, *arguments])),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            for row in process.stdout or ():
                tail = [*tail[-4:], row]
                if any(sign in row for sign in (" sents, ", "| train_inner |", "| valid |")):
                    print(row, end="", file=sys.stderr)
        except BaseException:
            process.terminate()
            raise
    if process.returncode:
        raise InputError(f"fairseq-{command} failed:\n{''.join(tail)}")


def binarise(folder: Path, splits: list[str], workers: int) -> None:
    prefixes = [part for split in splits for part in (f"--{split}pref", folder / f"{split}.txt")]
    run_fairseq(
        "preprocess",
        "--only-source",
        "--srcdict",
        folder / "dict.txt",
        *prefixes,
        "--destdir",
        folder,
        "--workers",
        workers,
    )
