"""A network's weights as they are stored, and in the forms that its graphs read.

A large matrix may be in 8 bits, with a scale for each row under the same name and `.scale`.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

SCALE = ".scale"
Weights = Mapping[str, NDArray[Any]]


def as_floats(weights: Weights, name: str) -> NDArray[np.float32]:
    values = weights[name].astype(np.float32, copy=False)
    return values * weights[name + SCALE].astype(np.float32) if name + SCALE in weights else values


_FORMS: dict[str, Callable[[Weights, str], NDArray[Any]]] = {
    "floats": as_floats,
    "stored": lambda weights, name: weights[name],
    "column_scales": lambda weights, name: weights[name + SCALE].astype(np.float32).ravel(),
}


def in_form(weights: Weights, wanted: str) -> NDArray[Any]:
    """`wanted` is a weight's name, a colon and a form."""
    name, _, form = wanted.rpartition(":")
    return _FORMS[form](weights, name)
