"""Tibetan metrical verse: a poet to call from Python, and a fairseq plugin to train one."""

import importlib
from typing import TYPE_CHECKING, Any

from wrapt import register_post_import_hook

from .errors import InputError

if TYPE_CHECKING:
    from .composing.poet import Poem, Poet

__version__ = "0.1.0"
__all__ = ["InputError", "Poem", "Poet"]

# Writing a poem must not pay for importing fairseq, and fairseq does not look into a
# `--user-dir` that is already imported. So register whenever fairseq arrives, or now if it has.
register_post_import_hook(lambda _fairseq: importlib.import_module(f"{__name__}.plugin"), "fairseq")


def __getattr__(name: str) -> Any:
    if name in ("Poem", "Poet"):  # on demand, because they import torch
        return getattr(importlib.import_module(f"{__name__}.composing.poet"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
