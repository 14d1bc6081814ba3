"""Perplexity per syllable."""

import math
from collections.abc import Sequence

import numpy as np

from ..composing.model import Model
from ..composing.scoring import LineScores, score_stanzas
from ..corpus.stanza import Stanza
from ..errors import InputError
from .bootstrap import Estimate, estimate

PROTOCOL = (
    "per syllable, over lines 2-4, given the metre and the true text before; no topic or style; line ends not scored"
)


def perplexity(scores: Sequence[Sequence[LineScores]], lines: slice = slice(1, 4)) -> Estimate | None:
    """Of the lines that were scored; None where none was."""
    by_stanza = ([value for line in stanza[lines] for value in line or ()] for stanza in scores)
    statistics = np.array([(sum(values), len(values)) for values in by_stanza if values])
    return estimate(statistics, lambda total: math.exp(-total[0] / total[1])) if len(statistics) else None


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
