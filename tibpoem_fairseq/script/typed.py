"""A word or a line as a person types it, in Tibetan script or a transliteration."""

import re

from ..errors import InputError
from .lines import Line, split_lines, syllables
from .syllable import UNREADABLE, Spelling, attested, spelling
from .wylie import from_wylie, has_tibetan

_FOREIGN = re.compile(r"[^\W\d_\u0f00-\u0fff]")
_NOT_WYLIE = re.compile(r"[^\W\d_A-Za-zʼ]|[qxQX]")
_INITIAL = re.compile(r"\b[A-Z](?=[a-z])")
_BETWEEN_TOPICS = re.compile("[,;，、།༎༔/\t\n]")
_SPACE_BETWEEN_TOPICS = re.compile(r"(?<=[ཀ-\u0f7e\u0f80-\u0fbc])\s+(?=[ཀ-ཬ])(?!འི)")


def _is_wylie_syllable(syllable: str) -> bool:
    # Capitals make any English name look like Sanskrit, so a loan must be one we know.
    return spelling(syllable) == Spelling.NATIVE or syllable in attested()


def _transliterated(text: str) -> str:
    """Empty unless all of it is Tibetan. A capital that a keyboard added is tried in lower case too."""
    for spelt in () if _NOT_WYLIE.search(text) else (text, _INITIAL.sub(lambda match: match[0].lower(), text)):
        if all(map(_is_wylie_syllable, syllables(converted := from_wylie(spelt)))):
            return converted
    return ""


def read_line(text: str) -> Line:
    """The syllables of `text`; English and other scripts are refused rather than transliterated."""
    found = syllables(text) if has_tibetan(text) else syllables(_transliterated(text))
    if not found:
        raise InputError(f"{text!r} is neither Tibetan nor Wylie")
    return found


def read_lines(text: str) -> list[Line]:
    read_line(text)
    return split_lines(text if has_tibetan(text) else _transliterated(text))


def read_word(text: str) -> Line:
    """Like `read_line`, for text that must appear in a poem as typed, so nothing may be left out."""
    found = read_line(text)
    if has_tibetan(text) and (_FOREIGN.search(text) or any(UNREADABLE in syllable for syllable in found)):
        raise InputError(f"{text!r} mixes Tibetan with another script")
    return found


def read_topics(text: str) -> list[Line]:
    """One topic, or several with commas or shads between them; in Tibetan script, spaces too."""
    if "་" in text:  # otherwise the spaces are between syllables
        text = _SPACE_BETWEEN_TOPICS.sub(",", text)
    parts = [part for part in _BETWEEN_TOPICS.split(text) if part.strip(" ་\u200b\ufeff\xa0")]
    return [read_word(part) for part in parts or [text]]
