"""BLEU-2 and ROUGE of written lines against the true ones. Tokens are syllables, unless told otherwise."""

import re
from collections.abc import Callable, Sequence

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU

from ..bleu import bleu2
from ..script.lines import Line, write_line
from .bootstrap import Estimate, Measure, Totals, estimate

METRICS = "BLEU-2 is sacrebleu's corpus score (tok:none, order:2, smooth:exp), ROUGE the mean F1"
PROTOCOL = (
    "each of lines 2-4 written from the true lines before it, against the true line; "
    f"tokens are syllables, no punctuation; {METRICS}"
)
TOKENS: dict[str, Callable[[Line], Sequence[str]]] = {
    "syllables": lambda line: line,
    "punctuation as tokens": lambda line: re.findall("[་།]|[^་། ]+", write_line(line)),
    "characters": lambda line: write_line(line).replace(" ", ""),
}
MEASURES: dict[str, Measure] = {
    "bleu_2": lambda total: bleu2(total[0:2].tolist(), total[2:4].tolist(), total[4], total[5]),
    "rouge_1": lambda total: 100 * total[6] / total[8],
    "rouge_2": lambda total: 100 * total[7] / total[8],
}


class _Spaces:
    """rouge-score's own tokenizer drops all Tibetan."""

    tokenize = staticmethod(str.split)


def statistics(written: Sequence[Line], true: Sequence[Line], tokens: str = "syllables") -> Totals:
    """A row for each line. `MEASURES` take any sum of rows."""
    bleu = BLEU(tokenize="none", max_ngram_order=2, effective_order=True)
    rouge = RougeScorer(["rouge1", "rouge2"], tokenizer=_Spaces())
    rows = []
    for pair in zip(written, true, strict=True):
        ours, theirs = (" ".join(TOKENS[tokens](line)) for line in pair)
        counts, rouges = bleu.sentence_score(ours, [theirs]), rouge.score(theirs, ours).values()
        rows.append([*counts.counts, *counts.totals, counts.sys_len, counts.ref_len, *(r.fmeasure for r in rouges), 1])
    return np.array(rows)


def overlap(written: Sequence[Sequence[Line]], true: Sequence[Sequence[Line]]) -> dict[str, Estimate]:
    """Both give each stanza's lines."""
    by_line = zip(zip(*written, strict=True), zip(*true, strict=True), strict=True)
    by_stanza = np.sum([statistics(ours, theirs) for ours, theirs in by_line], 0)
    return {name: estimate(by_stanza, measure) for name, measure in MEASURES.items()}
