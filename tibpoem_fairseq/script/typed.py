"""A word or a line as a person types it, in Tibetan script or a transliteration."""

import re

from ..errors import InputError
from .lines import Line, syllables
from .syllable import UNREADABLE, Spelling, attested, spelling
from .wylie import from_wylie, has_tibetan

_FOREIGN = re.compile(r"[^\W\d_\u0f00-\u0fff]")
_NOT_WYLIE = re.compile(r"[^\W\d_A-Za-zʼ]|[qxQX]")


def _is_wylie_syllable(syllable: str) -> bool:
    # Capitals make any English name look like Sanskrit, so a loan must be one we know.
    return spelling(syllable) == Spelling.NATIVE or syllable in attested()


def read_line(text: str) -> Line:
    """The syllables of `text`; English and other scripts are refused rather than transliterated."""
    if has_tibetan(text):
        found = syllables(text)
    else:
        found = syllables(from_wylie(text))
        if _NOT_WYLIE.search(text) or not all(map(_is_wylie_syllable, found)):
            found = ()
    if not found:
        raise InputError(f"{text!r} is neither Tibetan nor Wylie")
    return found


def read_word(text: str) -> Line:
    """Like `read_line`, for text that must appear in a poem as typed, so nothing may be left out."""
    found = read_line(text)
    if has_tibetan(text) and (_FOREIGN.search(text) or any(UNREADABLE in syllable for syllable in found)):
        raise InputError(f"{text!r} mixes Tibetan with another script")
    return found
