#!/usr/bin/env python3
"""Rebuild the benchmark's valid.jsonl and test.jsonl from the files that `fetch_corpus.py --only-held-out` fetches."""

import argparse
import hashlib
import sys
from pathlib import Path

from tibpoem_fairseq.atomic import new_folder
from tibpoem_fairseq.commands.main import exit_status
from tibpoem_fairseq.errors import InputError
from tibpoem_fairseq.evaluation.benchmark import read_places, rebuild

PLACES = Path(__file__).resolve().parents[1] / "examples" / "benchmark"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--places", type=Path, default=PLACES, metavar="DIR", help="the lists, and their SHA256SUMS")
    args = parser.parse_args()
    checksums = (args.places / "SHA256SUMS").read_text(encoding="utf-8").split()
    with new_folder(args.output, [args.sources, args.places]) as folder:
        for split in ("valid", "test"):
            places = read_places(args.places / f"{split}.tsv")
            content = rebuild(places, args.sources)
            if hashlib.sha256(content).hexdigest() not in checksums:
                raise InputError(f"{split}.jsonl came out with a checksum that {args.places / 'SHA256SUMS'} lacks")
            (folder / f"{split}.jsonl").write_bytes(content)
            print(f"{split}.jsonl: {len(places)} stanzas, with the right checksum")


if __name__ == "__main__":
    sys.exit(exit_status(main))
