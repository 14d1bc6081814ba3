"""BLEU-2 and ROUGE of written lines against the true ones. Tokens are syllables, with no punctuation."""

from collections.abc import Sequence

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU

from ..bleu import bleu2
from ..script.lines import Line
from .bootstrap import Estimate, Totals, estimate

PROTOCOL = (
    "each of lines 2-4 written from the true lines before it, against the true line; tokens are syllables, no punctuation; "
    "BLEU-2 is sacrebleu's corpus score (tok:none, order:2, smooth:exp), ROUGE the mean F1"
)
_ROUGES = ("rouge1", "rouge2")


class _Spaces:
    """rouge-score's own tokenizer drops all Tibetan."""

    tokenize = staticmethod(str.split)


def overlap(written: Sequence[Sequence[Line]], true: Sequence[Sequence[Line]]) -> dict[str, Estimate]:
    """Both give each stanza's lines."""
    bleu, rouge = (
        BLEU(tokenize="none", max_ngram_order=2, effective_order=True),
        RougeScorer(list(_ROUGES), tokenizer=_Spaces()),
    )

    def line_statistics(hypothesis: str, reference: str) -> list[float]:
        counts, scores = bleu.sentence_score(hypothesis, [reference]), rouge.score(reference, hypothesis)
        return [
            *counts.counts,
            *counts.totals,
            counts.sys_len,
            counts.ref_len,
            *(scores[name].fmeasure for name in _ROUGES),
            1,
        ]

    statistics: Totals = np.array(
        [
            np.sum([line_statistics(" ".join(ours), " ".join(theirs)) for ours, theirs in zip(*pair, strict=True)], 0)
            for pair in zip(written, true, strict=True)
        ]
    )
    return {
        "bleu_2": estimate(
            statistics, lambda total: bleu2(total[0:2].tolist(), total[2:4].tolist(), total[4], total[5])
        ),
        "rouge_1": estimate(statistics, lambda total: 100 * total[6] / total[8]),
        "rouge_2": estimate(statistics, lambda total: 100 * total[7] / total[8]),
    }
