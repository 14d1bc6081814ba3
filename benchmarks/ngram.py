#!/usr/bin/env python3
"""The perplexity of a Kneser-Ney n-gram model, by the benchmark's protocol."""

import argparse
import gc
import sys
from pathlib import Path

from tibpoem_fairseq.commands.main import exit_status
from tibpoem_fairseq.errors import InputError
from tibpoem_fairseq.evaluation.ngram import score_stanzas
from tibpoem_fairseq.evaluation.perplexity import perplexity
from tibpoem_fairseq.preparation.regular import load_regular


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training", type=Path, metavar="STANZAS.jsonl")
    parser.add_argument("test", type=Path, metavar="TEST.jsonl")
    parser.add_argument("--order", type=int, choices=range(2, 10), default=5)
    args = parser.parse_args()
    gc.disable()  # millions of tuples and no cycles
    test = load_regular(args.test)
    held_out = {line for stanza in test for line in stanza.lines}
    distinct = {stanza.lines: stanza for stanza in load_regular(args.training) if held_out.isdisjoint(stanza.lines)}
    if not distinct:
        raise InputError(f"every stanza of {args.training} shares a line with {args.test}")
    scores = score_stanzas(distinct.values(), test, args.order)
    unscored = sum(line is None for stanza in scores for line in stanza[1:])
    print(f"{args.order}-gram on {len(distinct):,} distinct stanzas; {unscored} lines have a syllable that they lack")
    for group in dict.fromkeys(["", *(stanza.group for stanza in test)]):
        if found := perplexity([own for own, stanza in zip(scores, test, strict=True) if group in ("", stanza.group)]):
            print(f"{group or 'all'}\t{found.value:.1f} [{found.low:.1f}, {found.high:.1f}]")


if __name__ == "__main__":
    sys.exit(exit_status(main))
