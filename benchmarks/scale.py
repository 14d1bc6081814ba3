"""`extract` and `prepare` beside their alternatives, at one tenth and at full size. Run it on an idle machine."""

import argparse
import re
import tempfile
import time
from itertools import groupby
from pathlib import Path

from measure import Cost, heading, measure, row

from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.vocabulary.rows import CONTEXT_LINES

LINE_END = re.compile("[།༎༑༔/]+")
SYLLABLE = re.compile("[ཀ-ྼ]+|[a-zA-Z'+.]+")


def bare_count(files: list[Path]) -> int:
    """The least that finds stanzas: count each line's syllables, and take runs of four equal counts."""
    stanzas = 0
    for path in files:
        lines = LINE_END.split(path.read_text(encoding="utf-8"))
        counts = filter(None, (len(SYLLABLE.findall(line)) for line in lines))
        stanzas += sum(len(list(run)) // 4 for _, run in groupby(counts))
    return stanzas


def report(name: str, size: str, cost: Cost) -> None:
    row(name, size, f"{cost.seconds:.1f} s", f"{cost.megabytes:,.0f} MB" if cost.megabytes else "")


def time_extract(files: list[Path], scratch: Path, stanzas: Path) -> None:
    size = f"{sum(path.stat().st_size for path in files) / 1e6:,.0f} MB"
    report(f"extract, {len(files):,} files", size, measure("tibpoem", "extract", *files, "-o", stanzas))
    with (scratch / "huge.txt").open("wb") as huge:
        for path in files:
            huge.write(path.read_bytes())
    report("extract, one file", size, measure("tibpoem", "extract", huge.name, "-o", scratch / "huge.jsonl"))
    start = time.perf_counter()
    bare_count(files)
    report("bare count, one core", size, Cost(time.perf_counter() - start, 0))


def time_parallel_corpora(prepared: Path, scratch: Path) -> Cost:
    """Only the binarising of the three modules' pairs, with the dictionary given."""
    stanzas = [list(map(" ".join, stanza.lines)) for stanza in read_stanzas(prepared / "train.jsonl")]
    costs = []
    for module, context in CONTEXT_LINES.items():
        targets = range(context, 4) if context else [0]
        pairs = [
            (" ".join(lines[at - context : at] or lines[0].split()[:2]), lines[at])
            for lines in stanzas
            for at in targets
        ]
        for side, texts in zip(("src", "tgt"), zip(*pairs, strict=True), strict=True):
            (scratch / f"{module}.{side}").write_text("\n".join(texts) + "\n", encoding="utf-8")
        options = ["--joined-dictionary", "--srcdict", prepared / "dict.txt", "--workers", 2, "-s", "src", "-t", "tgt"]
        costs.append(
            measure(
                "fairseq-preprocess", *options, "--trainpref", scratch / module, "--destdir", scratch / f"{module}-bin"
            )
        )
    return Cost(sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of UTF-8 .txt files")
    parser.add_argument("--baseline-in-full", action="store_true", help="binarise parallel corpora at full size too")
    args = parser.parse_args()
    files = sorted(args.corpus.rglob("*.txt"))
    heading("Work", "Input", "Time", "Memory")
    for share in (files[::10], files):
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            stanzas = scratch / "stanzas.jsonl"
            time_extract(share, scratch, stanzas)
            size = f"{stanzas.read_bytes().count(10):,} stanzas"
            report(
                "prepare, without Word2Vec",
                size,
                measure("tibpoem", "prepare", stanzas, "--no-vectors", "-o", scratch / "bin"),
            )
            if share is not files or args.baseline_in_full:
                report(
                    "fairseq-preprocess, three parallel corpora", size, time_parallel_corpora(scratch / "bin", scratch)
                )


if __name__ == "__main__":
    main()
