"""Words in Wylie (EWTS) or ACIP. One is converted only where all its letters survive and the result is Tibetan."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import pyewts
from pyewts.ACIP import ACIPtoEWTS

from .memo import per_syllable
from .syllable import LONGEST, TSHEG, UNREADABLE, Spelling, attested, normalise, spelling, without_affix

_CONVERTER = pyewts.pyewts()
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ´", "'"))
_PIECE = re.compile(
    r"('?[^\W\d_](?:[^\W\d_]|['+~`?&\u0300-\u036f]|\.(?=[yY])|-(?=[iI])|(?<=G)-(?=Y))*+)|([/;|!:,])|(_)"
)
_JOINERS = re.compile(r"[+.]|(?<=')a$")
# Spellings that neither English nor phonetics has.
_WYLIE_ONLY = re.compile(
    r"^(?:'[b-dgj-npt]|[bdgm][bcdgkmnpst]|[bgm]z|[lr][bcdgjkmnpt]|s[bdgr]|zl|g\.y)|[aeiou]'[iou]|\+|[aeiou]'$"
)
_SANSKRIT = re.compile(r"\+|.[A-Z]")


class Trust(IntEnum):
    NONE = 0
    POSSIBLE = 1
    KNOWN = 2


class _Word(NamedTuple):
    tibetan: str
    trust: Trust


@dataclass(slots=True)
class Conversion:
    text: str  # in Tibetan script, with UNREADABLE for each unread word
    unread: list[str]
    words: int
    known: int  # words that are syllables in use
    is_marked: bool  # whether it has a spelling or a line end that only a transliteration has


@per_syllable
def spell(syllable: str) -> str:
    return _CONVERTER.toWylie(syllable)


@cache
def _loans_without_plus() -> dict[str, str]:
    """padma for pad+ma, as nearly everyone types it."""
    spelt = sorted((spell(loan), loan) for loan in attested() if spelling(loan) == Spelling.LOAN)
    return {wylie.replace("+", "").lower(): loan for wylie, loan in spelt if "+" in wylie}


@per_syllable
def _exactly(word: str) -> _Word:
    try:
        tibetan = normalise(_CONVERTER.toUnicode(word)) if len(word) <= LONGEST and word.isascii() else UNREADABLE
    except IndexError:  # pyewts, on a sign such as M with no letter to stand on
        tibetan = UNREADABLE
    # The converter drops or moves what does not fit, silently: Mar gives ma, and lama lam.
    if tibetan != UNREADABLE and _JOINERS.sub("", spell(tibetan).lower()) == _JOINERS.sub("", word.lower()):
        if without_affix(tibetan) in attested() or tibetan in attested():
            return _Word(tibetan, Trust.KNOWN)
        # A capital makes any English name look like Sanskrit, so a loan needs more sign than that.
        if spelling(tibetan) == Spelling.NATIVE or (spelling(tibetan) == Spelling.LOAN and _SANSKRIT.search(word)):
            return _Word(tibetan, Trust.POSSIBLE)
    return _Word(UNREADABLE, Trust.NONE)


@per_syllable
def _as_typed(word: str) -> _Word:
    spellings = (word, word.lower().replace("v", "w"), word.strip("'"))
    best = max(map(_exactly, spellings), key=lambda found: found.trust)
    if not best.trust and (loan := _loans_without_plus().get(word.lower())):
        return _Word(loan, Trust.KNOWN)
    return best


@per_syllable
def _as_lower_case(word: str) -> _Word:
    lowered = _as_typed(word.lower())
    return lowered if lowered.trust == Trust.KNOWN and spelling(lowered.tibetan) == Spelling.NATIVE else _as_typed(word)


@per_syllable
def _as_acip(word: str) -> _Word:
    found = _exactly(ACIPtoEWTS(word)) if len(word) <= LONGEST and word.isascii() else _exactly(word)
    return found if found.trust else _as_typed(word.lower())


def _is_capitalised(word: str) -> bool:
    return word.lstrip("'").istitle() or word.lstrip("'").partition("'")[0].istitle()


def _read_words(words: list[str], is_acip: bool) -> list[_Word]:
    """A capital is a Sanskrit letter (ma Ni), except at the start, or among others that are only ornament."""
    if is_acip:
        return list(map(_as_acip, words))
    capitals = [word for word in words[1:] if not word.islower() and _is_capitalised(word)]
    are_ornament = len(capitals) == len(words) - 1 and all(map(_is_capitalised, words[:1]))
    are_ornament |= any(_exactly(word).trust != Trust.KNOWN for word in capitals)
    return [
        _as_lower_case(word) if (are_ornament or not at) and _is_capitalised(word) else _as_typed(word)
        for at, word in enumerate(words)
    ]


def is_acip(text: str) -> bool:
    sample = text[:: len(text) // 500 + 1]
    return sum(map(str.isupper, sample)) > 3 * sum(map(str.islower, sample)) + 1


def convert(line: str) -> Conversion:
    """One line, or a part of one, in Wylie or, where capitals prevail, ACIP. A shad becomes ༔, which no rule faults."""
    pieces = _PIECE.findall(line.translate(_APOSTROPHES))
    typed = [word.rstrip("?") for word, _, _ in pieces if word]
    capitals = is_acip(line)
    words = _read_words(typed, capitals)
    converted = iter(words)
    # In Wylie a space is a tsheg, so the one that stands for a shad after ག is written _.
    text = "".join(next(converted).tibetan + TSHEG if word else "༔" if mark else " " for word, mark, _ in pieces)
    known = [spelt.lower() for spelt, word in zip(typed, words, strict=True) if word.trust == Trust.KNOWN]
    is_closed = bool(known) and line.rstrip(" _").endswith(("/", "|", ",") if capitals else ("/", "|"))
    return Conversion(
        text.replace("་ ", " ").replace("་༔", "༔"),
        [spelt for spelt, word in zip(typed, words, strict=True) if not word.trust],
        len(words),
        len(known),
        is_closed or any(map(_WYLIE_ONLY.search, known)),
    )
