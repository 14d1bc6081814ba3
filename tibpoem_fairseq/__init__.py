"""Tibetan metrical verse: a poet to call from Python, and a fairseq plugin to train one."""

import importlib
from typing import TYPE_CHECKING, Any

from .errors import InputError

if TYPE_CHECKING:
    from .checking.checker import check
    from .commands.index import index
    from .composing.poet import Poem, Poet
    from .library.search import find
    from .words.glossing import gloss
    from .words.reading import read_name, read_topics
    from .words.synonyms import look_up

__version__ = "0.1.0"
__all__ = ["InputError", "Poem", "Poet", "check", "find", "gloss", "index", "look_up", "read_name", "read_topics"]

_MODULES = {
    "Poem": "composing.poet",
    "Poet": "composing.poet",
    "check": "checking.checker",
    "find": "library.search",
    "gloss": "words.glossing",
    "index": "commands.index",
    "look_up": "words.synonyms",
    "read_name": "words.reading",
    "read_topics": "words.reading",
}


def __getattr__(name: str) -> Any:
    if name in _MODULES:  # on demand, so that a command imports only what it uses
        return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
