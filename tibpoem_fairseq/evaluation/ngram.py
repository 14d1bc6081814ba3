"""The n-gram baseline: interpolated Kneser-Ney over whole stanzas, on NLTK."""

import math
from collections.abc import Iterable, Sequence

from nltk.lm import AbsoluteDiscountingInterpolated, Vocabulary
from nltk.util import ngrams

from ..composing.scoring import LineScores
from ..prosody.stanza import Stanza
from ..vocabulary.symbols import LINE_BREAK

DISCOUNT = 0.95  # the best on the validation set
Tokens = tuple[str, ...]


def tokens(stanza: Stanza, order: int) -> Tokens:
    return ("<s>",) * (order - 1) + tuple(token for line in stanza.lines for token in (*line, LINE_BREAK))


def fit(training: Sequence[Tokens], test: Iterable[Tokens], order: int) -> AbsoluteDiscountingInterpolated:
    """A model that is exact for the contexts in `test`. NLTK could not hold all the others.

    Kneser-Ney is absolute discounting in which a shorter n-gram counts once for each token that it follows. Counting
    so here spares NLTK's `KneserNeyInterpolated` a pass over all its n-grams for each probability.
    """
    contexts = {(), *(context for row in test for size in range(1, order) for context in ngrams(row, size))}
    model = AbsoluteDiscountingInterpolated(order, DISCOUNT, vocabulary=Vocabulary(t for row in training for t in row))
    model.counts.update((gram for gram in ngrams(row, order) if gram[:-1] in contexts) for row in training)
    for size in range(2, order + 1):
        longer = {gram for row in training for gram in ngrams(row, size) if gram[1:-1] in contexts}
        model.counts.update([(gram[1:] for gram in longer)])
    return model


def score_stanzas(training: Iterable[Stanza], test: Sequence[Stanza], order: int) -> list[list[LineScores]]:
    """Log probabilities, given that a syllable comes next, as the metre tells. A line with an unseen one has None."""
    model = fit([tokens(stanza, order) for stanza in training], (tokens(stanza, order) for stanza in test), order)
    scores: list[list[LineScores]] = []
    for stanza in test:
        grams = ngrams(tokens(stanza, order), order)
        scores.append([])
        for line in stanza.lines:
            *own, _ = (next(grams) for _ in range(len(line) + 1))
            chances = [
                model.unmasked_score(gram[-1], gram[:-1]) / (1 - model.unmasked_score(LINE_BREAK, gram[:-1]))
                for gram in own
            ]
            scores[-1].append(list(map(math.log, chances)) if all(chances) else None)
    return scores
