"""Perplexity per syllable."""

import math
from collections.abc import Sequence

import numpy as np

from ..composing.model import Model
from ..composing.scoring import LineScores, score_stanzas
from ..errors import InputError
from ..prosody.stanza import Stanza
from .bootstrap import Estimate, Totals, estimate

PROTOCOL = (
    "per syllable, over lines 2-4, given the metre and the true text before; no topic or style; line ends not scored"
)


def statistics(lines: Sequence[LineScores]) -> Totals:
    """A row for each line: its log probability, and the syllables scored."""
    return np.array([(sum(line or ()), len(line or ())) for line in lines], float).reshape(-1, 2)


def measure(total: Totals) -> float:
    return math.exp(-total[0] / total[1]) if total[1] else math.nan


def perplexity(scores: Sequence[Sequence[LineScores]]) -> Estimate | None:
    """Of those of lines 2 to 4 that were scored; None where none was."""
    totals = statistics([[value for line in stanza[1:4] for value in line or ()] for stanza in scores])
    return estimate(totals[totals[:, 1] > 0], measure) if totals[:, 1].any() else None


def paired_perplexities(models: Sequence[Model], stanzas: Sequence[Stanza]) -> list[float]:
    """Each model's, on the lines that all of them can score."""
    scores = [score_stanzas(model, stanzas) for model in models]
    for versions in zip(*scores, strict=True):
        for line in range(len(versions[0])):
            if not all(version[line] for version in versions):
                for version in versions:
                    version[line] = None
    results = [result.value for result in map(perplexity, scores) if result]
    if not results:
        raise InputError("no held-out line is within the model's vocabulary")
    return results
