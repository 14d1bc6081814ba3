"""How likely a line is to make sense after those before it. The weights are fitted to blind marks."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from ..decoding.decoder import Floats, Ids
from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA


@dataclass
class NewLines:
    """The latest line of each of several stanzas, as their model sees it."""

    beats: Ids  # (N, lines, metre): the stanza as far as that line
    log_probs: Floats  # (N, metre)
    hidden: Floats  # (N, D): the network's vector at the line's last place


def each_line(beats: Ids, log_probs: Floats, hidden: Floats) -> Iterator[NewLines]:
    """Of finished stanzas (N, T), whose `hidden` is (N, T, D)."""
    metre = beats.shape[1] // LINES_IN_STANZA
    for end in range(metre, beats.shape[1] + 1, metre):
        yield NewLines(
            beats[:, :end].reshape(len(beats), -1, metre), log_probs[:, end - metre : end], hidden[:, end - 1]
        )


def _repeats(items: Ids) -> Floats:
    """How many in the last line (N, lines, K) have come before."""
    running, size = items.reshape(len(items), -1), items.shape[2]
    is_earlier = np.arange(running.shape[1]) < np.arange(running.shape[1])[-size:, None]
    return ((items[:, -1, :, None] == running[:, None]) & is_earlier).any(2).sum(1, dtype=np.float32)


FEATURES: dict[str, Callable[[NewLines], Floats]] = {
    "log_prob": lambda lines: lines.log_probs.mean(1),
    "least_likely_syllable": lambda lines: lines.log_probs.min(1),
    "first_foot": lambda lines: lines.log_probs[:, :2].mean(1),
    "last_syllable": lambda lines: lines.log_probs[:, -1],
    "repeated_syllables": lambda lines: _repeats(lines.beats),
    "repeated_pairs": lambda lines: _repeats(lines.beats[..., :-1] << 32 | lines.beats[..., 1:]),
    "repeated_ending": lambda lines: _repeats(lines.beats[..., -1:]),
}


@dataclass(frozen=True)
class Ranker:
    """Logistic regression. Until it is fitted, it prefers likely lines that do not repeat themselves."""

    weights: dict[str, float] = field(default_factory=lambda: {"log_prob": 1.0, "repeated_syllables": -0.3})
    hidden_weights: list[float] = field(default_factory=list)
    biases: list[float] = field(default_factory=lambda: [0.0] * LINES_IN_STANZA)

    def __post_init__(self) -> None:
        if (
            self.weights.keys() - FEATURES.keys()
            or len(self.biases) != LINES_IN_STANZA
            or not np.isfinite([*self.weights.values(), *self.hidden_weights, *self.biases]).all()
        ):
            raise InputError(f"a ranker needs a bias for each line, and weights for some of {', '.join(FEATURES)}")

    def log_chances(self, lines: NewLines) -> Floats:
        """That a reader would pass each. A stanza's score is the sum over its lines."""
        logits = np.full(len(lines.beats), self.biases[lines.beats.shape[1] - 1], float)
        for name, weight in self.weights.items():
            logits += weight * FEATURES[name](lines)
        if self.hidden_weights:
            logits += (lines.hidden * self.hidden_weights).sum(1)
        return -np.logaddexp(0, -logits).astype(np.float32)
