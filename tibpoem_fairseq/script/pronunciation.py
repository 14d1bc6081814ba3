"""How a line sounds, in the simplified phonetics of the Khyentse Vision Project."""

import re
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from .lines import write_word
from .memo import per_syllable
from .syllable import Spelling, spelling
from .wylie import to_wylie

# Neither is sounded, and bophono misreads both: a second suffix after a wazur or after ིབ.
_SILENT = re.compile("(?<=\u0fad[གངབམ])ས$|(?<=ིབ)ས$")


@cache
def _converter() -> Any:
    import bophono

    # It prints what it cannot read. Redirecting standard output instead would catch other threads' too.
    vars(sys.modules["bophono.UnicodeToApi"])["print"] = lambda *_: None
    return bophono.UnicodeToApi(schema="KVP")


def _respelt(syllable: str) -> str:
    return _SILENT.sub("", syllable).replace("\u0fad", "") if _SILENT.search(syllable) else syllable


@per_syllable
def _is_readable(syllable: str) -> bool:
    return spelling(syllable) == Spelling.NATIVE and bool(_converter().get_api(_respelt(syllable)))


def _word(syllables: Sequence[str]) -> str:
    """bophono stops at a syllable that it cannot read, so those are left in plain Wylie."""
    return "".join(
        _converter().get_api(write_word(list(map(_respelt, part))))
        if is_readable
        else re.sub("[^a-z]", "", to_wylie(list(part)).lower())
        for is_readable, part in groupby(syllables, _is_readable)
    )


def pronounce(words: Iterable[Sequence[str]]) -> str:
    """bophono reads a word at a time."""
    return " ".join(map(_word, words))
