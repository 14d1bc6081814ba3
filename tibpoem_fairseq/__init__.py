"""Tibetan metrical verse: a poet to call from Python, and a fairseq plugin to train one."""

import importlib
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .composing.poet import Poem, Poet

__version__ = "0.1.0"
__all__ = ["InputError", "Poem", "Poet"]


def __getattr__(name: str) -> Any:
    if name in ("Poem", "Poet"):  # on demand, so that `check` need not import NumPy
        return getattr(importlib.import_module(f"{__name__}.composing.poet"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
