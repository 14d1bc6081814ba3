"""How a line sounds, in the simplified phonetics of the Khyentse Vision Project."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from .lines import write_word
from .wylie import to_wylie


@cache
def _converter() -> Any:
    import bophono

    return bophono.UnicodeToApi(schema="KVP", options={"unknownSyllableMarker": True})


def _word(syllables: Sequence[str]) -> str:
    sound: str = _converter().get_api(write_word(syllables))
    if sound and "?" not in sound:
        return sound
    return (
        "".join(_word([syllable]) for syllable in syllables)
        if len(syllables) > 1
        else to_wylie(syllables).replace("+", "").lower()
    )


def pronounce(words: Iterable[Sequence[str]]) -> str:
    """bophono reads a word at a time."""
    return " ".join(map(_word, words))
