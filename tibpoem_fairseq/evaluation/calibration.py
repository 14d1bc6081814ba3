"""Making a stanza model as sure as it deserves to be on verse that it has not seen.

Its table of syllable pairs half remembers the training stanzas, so training teaches it to trust that
table, and itself, too much. Two scales fitted on validation stanzas undo much of that.
"""

from collections.abc import Sequence

import torch

from ..composing.model import Model
from ..errors import InputError
from ..networks.decoder import networks_of
from ..prosody.stanza import Stanza
from .perplexity import paired_perplexities

_SCALED = ("from_pair.weight", "gain")
_STEP = 0.96
_MOST_STEPS = 30


@torch.no_grad()
def calibrate(model: Model, stanzas: Sequence[Stanza]) -> dict[str, float]:
    """Shrink each weight, in place, for as long as perplexity falls; return the scales."""
    if "stanza" not in model.decoders:
        raise InputError("only a whole-stanza model can be calibrated")
    scales = dict.fromkeys(_SCALED, 1.0)
    (best,) = paired_perplexities([model], stanzas)
    for name in _SCALED:
        weight = networks_of(model.decoders)["stanza"].get_parameter(name)
        for _ in range(_MOST_STEPS):
            weight.mul_(_STEP)
            (trial,) = paired_perplexities([model], stanzas)
            if trial >= best:
                weight.div_(_STEP)
                break
            best, scales[name] = trial, scales[name] * _STEP
    return scales
