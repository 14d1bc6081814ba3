"""How likely a line is to make sense after those before it. The weights are fitted to blind marks."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..decoding.decoder import Floats, Ids
from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA
from ..vocabulary.fingerprint import Hashes
from ..vocabulary.symbols import FAILED_ID, PASSED_ID
from .precedents import PATTERNS, Precedents


@dataclass
class NewLines:
    """The latest line of each of several stanzas, as their model sees it."""

    beats: Ids  # (N, lines, metre): the stanza as far as that line
    log_probs: Floats  # (N, metre)
    verdicts: Floats  # (N,): the network's own log odds that a reader would pass the line
    subjects: Hashes  # (N,)
    precedents: Precedents | None

    @cached_property
    def precedented(self) -> dict[str, Floats]:
        if not self.precedents:
            return dict.fromkeys(PATTERNS, np.zeros(len(self.beats), np.float32))
        return self.precedents.shares(self.beats[:, -1], self.subjects)


def verdicts_of(log_probs: Floats) -> Floats:
    """From what a network predicts (..., V) after a line's last beat."""
    return log_probs[..., PASSED_ID] - log_probs[..., FAILED_ID]


def _repeats(items: Ids) -> Floats:
    """How many in the last line (N, lines, K) have come before."""
    running, size = items.reshape(len(items), -1), items.shape[2]
    is_earlier = np.arange(running.shape[1]) < np.arange(running.shape[1])[-size:, None]
    return ((items[:, -1, :, None] == running[:, None]) & is_earlier).any(2).sum(1, dtype=np.float32)


def _precedented(pattern: str) -> Callable[[NewLines], Floats]:
    return lambda lines: lines.precedented[pattern]


FEATURES: dict[str, Callable[[NewLines], Floats]] = {
    "log_prob": lambda lines: lines.log_probs.mean(1),
    "first_foot": lambda lines: lines.log_probs[:, :2].mean(1),
    "last_syllable": lambda lines: lines.log_probs[:, -1],
    "verdict": lambda lines: lines.verdicts,
    "repeated_syllables": lambda lines: _repeats(lines.beats),
    "repeated_pairs": lambda lines: _repeats(lines.beats[..., :-1] << 32 | lines.beats[..., 1:]),
    **{pattern: _precedented(pattern) for pattern in PATTERNS},
}


@dataclass(frozen=True)
class Ranker:
    """Logistic regression. Until it is fitted, it prefers likely lines that do not repeat themselves."""

    weights: dict[str, float] = field(default_factory=lambda: {"log_prob": 1.0, "repeated_syllables": -0.3})
    biases: list[float] = field(default_factory=lambda: [0.0] * LINES_IN_STANZA)

    def __post_init__(self) -> None:
        if (
            self.weights.keys() - FEATURES.keys()
            or len(self.biases) != LINES_IN_STANZA
            or not np.isfinite([*self.weights.values(), *self.biases]).all()
        ):
            raise InputError(f"a ranker needs a bias for each line, and weights for some of {', '.join(FEATURES)}")

    def log_chances(self, lines: NewLines) -> Floats:
        """That a reader would pass each. A stanza's score is the sum over its lines."""
        logits = np.full(len(lines.beats), self.biases[lines.beats.shape[1] - 1], float)
        for name, weight in self.weights.items():
            logits += weight * FEATURES[name](lines)
        return -np.logaddexp(0, -logits).astype(np.float32)
