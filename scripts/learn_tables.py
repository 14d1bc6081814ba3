#!/usr/bin/env python3
"""Rebuild the two small tables that the extractor and the checker rely on.

Give one folder a source, and only carefully typed sources: the tables define what is spelt right.
"""

import argparse
import json
import math
from collections import Counter, defaultdict
from pathlib import Path

from tqdm import tqdm

from tibpoem_fairseq.extraction.runs import find_runs
from tibpoem_fairseq.prosody.metre import LINES_IN_STANZA
from tibpoem_fairseq.script.lines import split_raw_lines
from tibpoem_fairseq.script.syllable import TSHEG, UNREADABLE, Spelling, normalise, spelling

LEAST_SOURCES = 3
LEAST_USES = {Spelling.NATIVE: 10, Spelling.LOAN: 30, Spelling.WRONG: 100}
LEAST_EDGE_USES = 40
SMOOTHING = 5


def log_odds(by_place: list[int]) -> list[float]:
    expected = sum(by_place) / LINES_IN_STANZA + SMOOTHING
    return [round(math.log((count + SMOOTHING) / expected), 2) for count in by_place]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path, nargs="+")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the package's data folder")
    args = parser.parse_args()

    uses: Counter[str] = Counter()
    sources: Counter[str] = Counter()
    edges: dict[str, dict[str, list[int]]] = {side: defaultdict(lambda: [0] * 4) for side in ("first", "last")}
    for source in args.sources:
        raw: Counter[str] = Counter()
        for path in tqdm(sorted(source.rglob("*.txt")), desc=source.name, disable=None):
            lines = split_raw_lines(path.read_text(encoding="utf-8"))
            raw.update(TSHEG.join(lines).split(TSHEG))
            for run in find_runs([lines]):
                # A short run of whole stanzas shows where they start.
                if run.metre in (7, 9) and not run.irregular and len(run.lines) in (4, 8, 12):
                    for place, line in enumerate(run.lines):
                        edges["first"][line[0]][place % LINES_IN_STANZA] += 1
                        edges["last"][line[-1]][place % LINES_IN_STANZA] += 1
        for syllable, count in raw.items():
            uses[normalise(syllable)] += count
        sources.update(
            {normalise(syllable) for syllable in raw if syllable[:1].isalpha() and UNREADABLE not in syllable}
        )

    attested = [s for s, seen in sources.items() if seen >= LEAST_SOURCES and uses[s] >= LEAST_USES[spelling(s)]]
    (args.output / "attested_syllables.txt").write_text("\n".join(sorted(attested)) + "\n", encoding="utf-8")
    tables = {
        side: {
            syllable: log_odds(counts) for syllable, counts in sorted(table.items()) if sum(counts) >= LEAST_EDGE_USES
        }
        for side, table in edges.items()
    }
    (args.output / "stanza_edges.json").write_text(json.dumps(tables, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
