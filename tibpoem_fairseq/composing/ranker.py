"""Which of several finished stanzas is likeliest to make sense. The weights are fitted to blind marks."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ..decoding.decoder import Floats, Ids
from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA


@dataclass
class Candidates:
    """Stanzas of one metre, as their model sees them."""

    beats: Ids  # (N, T)
    log_probs: Floats  # (N, T)
    hidden: Floats  # (N, D): the mean of its hidden vectors


def _by_line(stanzas: Candidates) -> Floats:
    return stanzas.log_probs.reshape(len(stanzas.beats), LINES_IN_STANZA, -1).mean(2)


def _repeats(stanzas: Candidates) -> Floats:
    return (np.diff(np.sort(stanzas.beats, 1)) == 0).mean(1)


FEATURES: dict[str, Callable[[Candidates], Floats]] = {
    "log_prob": lambda stanzas: stanzas.log_probs.mean(1),
    "least_likely_line": lambda stanzas: _by_line(stanzas).min(1),
    "least_likely_syllable": lambda stanzas: stanzas.log_probs.min(1),
    "repeated_syllables": _repeats,
}


@dataclass(frozen=True)
class Ranker:
    """A linear score. Until it is fitted, it prefers the likeliest stanza."""

    weights: dict[str, float] = field(default_factory=lambda: {"log_prob": 1.0})
    hidden_weights: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        if (
            self.weights.keys() - FEATURES.keys()
            or not np.isfinite([*self.weights.values(), *self.hidden_weights]).all()
        ):
            raise InputError(f"a ranker's weights must be numbers, for some of {', '.join(FEATURES)}")

    def scores(self, stanzas: Candidates) -> Floats:
        total = np.zeros(len(stanzas.beats))
        for name, weight in self.weights.items():
            total += weight * FEATURES[name](stanzas)
        if self.hidden_weights:
            total += (stanzas.hidden * self.hidden_weights).sum(1)
        return total.astype(np.float32)
