"""How often each style is seen in training."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..vocabulary.symbols import Vocabulary, style_symbol
from .store import Indices, StanzaStore

Passes = NDArray[np.float64]


def parse_weights(text: str, vocabulary: Vocabulary) -> NDArray[np.float64]:
    """A weight for each symbol id from "song=2,tantra=0.3"; styles not named weigh 1."""
    weights = np.ones(len(vocabulary))
    for item in filter(None, text.replace(" ", "").split(",")):
        style, _, weight = item.partition("=")
        if style not in vocabulary.styles:
            raise InputError(
                f"the data has no style {style!r}; it has: {', '.join(vocabulary.styles) or 'none'}. "
                "Name only those in style_weights and late_style_weights, or set both to ''"
            )
        if not weight.replace(".", "", 1).isdecimal():
            raise InputError(f"the weight of {style} must be a number, not {weight!r}")
        weights[vocabulary.ids[style_symbol(style)]] = float(weight)
    return weights


def draw(before: Passes, after: Passes, seed: int) -> Indices:
    """The rows that take each from `before` passes to `after`. None returns until its like have had their turn."""
    phase = np.random.default_rng(seed).random(len(after))
    return np.repeat(np.arange(len(after)), (np.floor(phase + after) - np.floor(phase + before)).astype(np.int64))


def draw_epoch(rates: Passes, epoch: int, seed: int) -> Indices:
    """The rows of one epoch, where each is seen at its rate in every one."""
    return draw((epoch - 1) * rates, epoch * rates, seed)


@dataclass
class Mix:
    early: Passes
    late: Passes
    late_epoch: int
    epoch_share: float

    def _passes(self, store: StanzaStore, epochs: int) -> Passes:
        late_epochs = max(epochs - self.late_epoch + 1, 0)
        by_style = self.epoch_share * ((epochs - late_epochs) * self.early + late_epochs * self.late)
        return by_style[store.styles] * store.weights

    def draw(self, store: StanzaStore, epoch: int, seed: int) -> Indices:
        return draw(self._passes(store, epoch - 1), self._passes(store, epoch), seed)
