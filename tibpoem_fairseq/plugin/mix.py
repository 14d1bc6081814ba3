"""How often each style is seen in training."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..vocabulary.symbols import Vocabulary, style_symbol
from .store import Indices, StanzaStore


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


@dataclass
class Mix:
    early: NDArray[np.float64]
    late: NDArray[np.float64]
    late_epoch: int
    epoch_share: float

    def _passes(self, epochs: int) -> NDArray[np.float64]:
        late_epochs = max(epochs - self.late_epoch + 1, 0)
        return self.epoch_share * ((epochs - late_epochs) * self.early + late_epochs * self.late)

    def draw(self, store: StanzaStore, epoch: int, seed: int) -> Indices:
        """The rows of one epoch. No row returns until every other of its style has had its turn."""
        phase = np.random.default_rng(seed).random(len(store))
        before, after = (np.floor(phase + self._passes(epochs)[store.styles]) for epochs in (epoch - 1, epoch))
        return np.repeat(np.arange(len(store)), (after - before).astype(np.int64))
