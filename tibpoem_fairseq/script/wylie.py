"""Wylie (EWTS) and ACIP, told apart from English by whether the result is Tibetan."""

import re
from collections.abc import Callable, Sequence

import pyewts
from pyewts.ACIP import ACIPtoEWTS

from .memo import per_syllable
from .syllable import LONGEST, TSHEG, UNREADABLE, Spelling, attested, normalise, spelling

_CONVERTER = pyewts.pyewts()
_TIBETAN = re.compile("[ༀཀ-ཬ]")
_SYLLABLE = re.compile("[^་། \n]+")
_SAMPLE = 6_000  # characters
# Folio and head marks bring their own shads into the middle of a line.
_PAGE_MARK = re.compile(r"@(?:#+[/_]*|\d+[abAB]?(?: \* //)?)\s*")
_ASIDE = re.compile(r"\[[^\[\]\n]{0,80}\]")
_PIECE = re.compile(r"([A-Za-z'’‘ʼ][A-Za-z'’‘ʼ+.~`?&-]*)|([/;|!:,])|(_)")
_LOANS_WITHOUT_PLUS = {"padma": "pad+ma", "padmo": "pad+mo", "pandi": "paN+Di"}


def _convert_word(word: str) -> str:
    if len(word) > LONGEST:
        return UNREADABLE
    word = re.sub("[’‘ʼ]", "'", word).rstrip(".?-")
    word = re.sub(r"-(?![iI])", " ", word)  # rdo-rje; -i is the reversed vowel
    for plain, stacked in _LOANS_WITHOUT_PLUS.items():
        word = word.replace(plain, stacked)
    return _CONVERTER.toUnicode(word)


@per_syllable
def _convert_token(token: str) -> str:
    if token == "\0":
        return "\n"
    pieces = (_convert_word(word) + TSHEG if word else "།" if mark else " " for word, mark, _ in _PIECE.findall(token))
    # In Wylie a space is a tsheg, so the one that stands for a shad after ག is written _.
    return "".join(pieces).replace("་ ", " ")


@per_syllable
def _convert_acip_token(token: str) -> str:
    return _convert_token(token if token == "\0" else ACIPtoEWTS(token[: 2 * LONGEST]))


def _convert(text: str, convert_token: Callable[[str], str]) -> str:
    text = _PAGE_MARK.sub("", _ASIDE.sub("", text)).replace("\r\n", "\n").replace("\r", "\n")
    return "".join(map(convert_token, text.replace("\n", " \0 ").split()))


def from_wylie(text: str) -> str:
    """Convert Wylie or, where capitals prevail, ACIP; the result is not validated."""
    sample = text[:: len(text) // 500 + 1]
    is_acip = sum(map(str.isupper, sample)) > 3 * sum(map(str.islower, sample)) and len(sample.strip()) > 1
    return _convert(text, _convert_acip_token if is_acip else _convert_token)


def has_tibetan(text: str) -> bool:
    return _TIBETAN.search(text) is not None


@per_syllable
def _realness(raw: str) -> float:
    syllable = normalise(raw)
    return 1.0 if syllable in attested() else 0.5 if spelling(syllable) == Spelling.NATIVE else 0.0


def _tibetan_share(converted: str) -> float:
    """The share of syllables that are real ones: near 1 for Wylie, about a third for English."""
    found = _SYLLABLE.findall(converted)
    return sum(map(_realness, found)) / len(found) if found else 0.0


def _tibetan_rows(converted: str) -> str:
    """Without the rows that were a translation, Sanskrit or phonetics."""
    return "\n".join(row for row in converted.split("\n") if not row.strip() or _tibetan_share(row) > 0.7)


def to_unicode(text: str) -> str:
    """A whole text in Tibetan script; empty where it is neither that nor a transliteration."""
    middle = max(0, len(text) - _SAMPLE) // 2
    sample = text[middle : middle + _SAMPLE]
    if not has_tibetan(sample):
        converted = from_wylie(sample)
        if _tibetan_share(converted) > 0.9:
            return from_wylie(text) if len(text) > len(sample) else converted
        if 4 * _tibetan_rows(converted).count(TSHEG) > converted.count(TSHEG):
            return _tibetan_rows(from_wylie(text))
    return text if has_tibetan(text) else ""


def to_wylie(line: Sequence[str]) -> str:
    return " ".join(map(_CONVERTER.toWylie, line))
