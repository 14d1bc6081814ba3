"""A word, a line or some topics, as a person types them. All of the text is read, or it is refused."""

import re

from ..errors import InputError
from .ewts import convert
from .lines import PLAIN_LINE, Line, to_syllables
from .reader import written_lines
from .syllable import UNREADABLE, has_tibetan

_BETWEEN_TOPICS = re.compile("[,;，；、།༎༔/|\t\n()（）༼༽]")
_SPACE_BETWEEN_TOPICS = re.compile(r"\s(?<=[ཀ-\u0f7e\u0f80-\u0fbc་]\s)\s*+(?=[ཀ-ཬ])(?!འི)")
_JOINED_SYLLABLES = re.compile("[་༌]\u200b?[ཀ-ཬ]")


def read_lines(text: str, keep_brackets: bool = False) -> list[Line]:
    """English and other scripts are refused rather than transliterated. Text in brackets is left out, or refused."""
    lines = written_lines(text)
    others = [piece for line in lines for piece in line.beside if piece.kind != "aside"]
    if not lines or (not has_tibetan(text) and (others or any(line.is_unread for line in lines))):
        unread = convert(text).unread
        cause = f": {unread[0]!r} is no syllable" if unread and unread != [text.strip()] else ""
        raise InputError(f"{text!r} is neither Tibetan nor Wylie{cause}")
    if others or any(line.is_unread or UNREADABLE in "".join(line.syllables) for line in lines):
        raise InputError(f"{text!r} mixes Tibetan with another script, or has a broken syllable")
    if keep_brackets and any(line.beside for line in lines):
        raise InputError(f"{text!r} has words in brackets; take out the brackets or the words")
    return [line.syllables for line in lines]


def read_line(text: str, keep_brackets: bool = False) -> Line:
    if plain := PLAIN_LINE.fullmatch(text):  # as we write them; millions are read back
        return to_syllables(plain[1])
    return tuple(syllable for line in read_lines(text, keep_brackets) for syllable in line)


def read_word(text: str) -> Line:
    """Like `read_line`, for text that must appear in a poem as typed, so nothing may be left out."""
    return read_line(text, keep_brackets=True)


def read_topics(text: str) -> list[Line]:
    """One topic, or several with commas or shads between them; between words in Tibetan script, spaces too."""
    if _JOINED_SYLLABLES.search(text):  # otherwise the spaces are between syllables
        text = _SPACE_BETWEEN_TOPICS.sub(",", text)
    parts = [part for part in _BETWEEN_TOPICS.split(text) if part.strip().strip("་\u200b\ufeff")]
    return [read_word(part) for part in parts or [text]]
