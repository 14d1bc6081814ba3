#!/usr/bin/env python3
"""Train the topic and style judges that `tibpoem evaluate` uses."""

import argparse
from pathlib import Path

from tibpoem_fairseq.atomic import new_file
from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.evaluation.judges import Judges


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stanzas", type=Path, help="train.jsonl of a data-bin folder prepared with --styles")
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()
    with new_file(args.output, [args.stanzas]) as path:
        Judges.train(list(read_stanzas(args.stanzas))).save(path)


if __name__ == "__main__":
    main()
