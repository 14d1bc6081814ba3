"""A word, a line or some topics, as a person types them. All of the text is read, or it is refused."""

import re

from ..errors import InputError
from .ewts import convert
from .lines import PLAIN_LINE, Line, to_syllables
from .reader import written_lines
from .syllable import UNREADABLE, WORD_ENDINGS, has_tibetan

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


def split_topics(*texts: str) -> list[str]:
    """Each topic as typed. Commas and shads divide them; between words in Tibetan script, spaces do too."""
    topics: list[str] = []
    may_go_on = False
    for text in texts:
        marked = _SPACE_BETWEEN_TOPICS.sub(",", text) if _JOINED_SYLLABLES.search(text) else text
        parts = _BETWEEN_TOPICS.split(marked)
        found = [part.strip() for part in parts if part.strip().strip("་\u200b\ufeff")] or [text]
        is_ending = parts[0].strip() == found[0] and convert(found[0]).text.strip("་") in WORD_ENDINGS
        if may_go_on and (is_ending or parts[0].strip("་ ") in WORD_ENDINGS):  # zla ba, which a shell took apart
            topics[-1] += " " + found.pop(0)
        topics += found
        may_go_on = parts[-1].strip() == topics[-1] and len(topics[-1].replace("་", " ").split()) == 1
    return topics


def read_topics(*texts: str) -> list[Line]:
    return list(map(read_word, split_topics(*texts)))
