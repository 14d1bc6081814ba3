#!/usr/bin/env python3
"""Build the fingerprint by which `tibpoem write` avoids the corpus's own lines.

It takes every line that stands near another of its length, so it also covers verse that `extract` drops.
"""

import argparse
from pathlib import Path

import numpy as np
from tqdm import tqdm

from tibpoem_fairseq.atomic import new_file
from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.extraction.runs import find_runs
from tibpoem_fairseq.script.lines import split_raw_lines, to_syllables
from tibpoem_fairseq.script.syllable import TSHEG
from tibpoem_fairseq.script.wylie import to_unicode
from tibpoem_fairseq.vocabulary.fingerprint import Fingerprint, Hashes, hash_lines

WRITTEN_METRES = (6, 7, 8, 9, 11, 13, 15)


def verse_line_hashes(path: Path) -> Hashes:
    raw_lines = split_raw_lines(to_unicode(path.read_text(encoding="utf-8")))
    lines = [line for run in find_runs([raw_lines]) for line in run.lines]
    counts = np.array([0, 0, *(line.count(TSHEG) + 1 for line in raw_lines), 0, 0])
    own = counts[2:-2]
    has_match = (own == counts[:-4]) | (own == counts[1:-3]) | (own == counts[3:-1]) | (own == counts[4:])
    lines += [to_syllables(raw_lines[at]) for at in np.flatnonzero(has_match & np.isin(own, WRITTEN_METRES))]
    return np.unique(hash_lines(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of UTF-8 .txt files")
    parser.add_argument("stanzas", type=Path, nargs="*", help="stanza files, such as what `extract` mended of its OCR")
    parser.add_argument("-o", "--output", type=Path, required=True)
    args = parser.parse_args()
    hashes = [verse_line_hashes(path) for path in tqdm(sorted(args.corpus.rglob("*.txt")), disable=None)]
    hashes += [hash_lines([line for stanza in read_stanzas(path) for line in stanza.lines]) for path in args.stanzas]
    fingerprint = Fingerprint.of(hashes)
    with new_file(args.output) as path:
        fingerprint.save(path)
    strangers = np.random.default_rng(0).integers(0, 2**64, 100_000, np.uint64)
    print(f"{len(np.unique(np.concatenate(hashes)))} lines; {fingerprint.holds(strangers).mean():.2%} false alarms")


if __name__ == "__main__":
    main()
