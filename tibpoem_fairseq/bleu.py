"""The paper's BLEU, which stops at pairs of syllables."""

from collections.abc import Sequence

from sacrebleu.metrics import BLEU


def bleu2(correct: Sequence[float], total: Sequence[float], written: float, true: float) -> float:
    counts = (list(map(int, correct[:2])), list(map(int, total[:2])), int(written), int(true))
    return BLEU.compute_bleu(*counts, smooth_method="exp", max_ngram_order=2).score
