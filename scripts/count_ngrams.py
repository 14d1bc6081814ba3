#!/usr/bin/env python3
"""Rebuild the tables of pairs and triples of syllables on which `check` tries corrections."""

import argparse
from itertools import chain
from pathlib import Path

from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.proofreading.ngrams import NGRAMS_FILE, Ngrams
from tibpoem_fairseq.script.syllable import attested


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stanzas", type=Path, nargs="+", help="stanza files or folders; name one twice to double it")
    parser.add_argument("--without", type=Path, nargs="+", default=[], help="stanzas whose lines are kept for tests")
    parser.add_argument("-o", "--output", type=Path, default=NGRAMS_FILE)
    args = parser.parse_args()
    held_out = {line for path in args.without for stanza in read_stanzas(path) for line in stanza.lines}
    stanzas = chain.from_iterable(map(read_stanzas, args.stanzas))
    lines = (line for stanza in stanzas if held_out.isdisjoint(stanza.lines) for line in stanza.lines)
    Ngrams.count(lines, sorted(attested())).save(args.output)


if __name__ == "__main__":
    main()
