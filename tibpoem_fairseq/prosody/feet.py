"""Feet, and the rhythm that tells verse from prose that happens to count evenly."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate

from .metre import BEAT
from .particles import starts_word

Feet = tuple[int, ...]

# The particles by which rhythm is measured: none of them is also a word.
PARTICLES = frozenset("ཀྱི གྱི གི ཀྱིས གྱིས གིས ཏུ ཀྱང ནི".split())
# Whatever leans on the syllable before it, and so can hardly open a foot.
LEANING = PARTICLES | frozenset("པ བ པོ པའི བའི པོའི པས བས པར པོར པོས བོ བོའི བོར བོས མོ དུ ནས ཅིང སྟེ ཏེ ཅད ཡི ཡིས པའོ བའོ".split())
WORD_ENDINGS = frozenset("པ བ པོ བོ མ མོ".split())
_CASE_PARTICLES = PARTICLES | frozenset("ལ དུ སུ རུ ནས ལས དང ཡི ཡིས ཡང ཅིང ཞིང སྟེ ཏེ".split())
_WEAK = LEANING | WORD_ENDINGS | _CASE_PARTICLES
# Words in their own right, as they must be where nothing stands before them.
_ALSO_WORDS = frozenset("བ མོ ནས བོར བོས དུ པར".split())
PAIRED_EIGHT = (2, 2, 2, 2)  # as in translated praises


@cache
def feet(metre: int) -> tuple[int, ...]:
    """Foot lengths: 2+2+…+3 in odd metres, 1+2+2+3 in the 8 of songs, pairs in other even ones."""
    if metre == 8:
        return (1, 2, 2, 3)
    if metre < 4:
        return (metre,)
    return (2,) * (metre // 2 - 1) + (2 + metre % 2,)


@cache
def foot_starts(metre: int) -> tuple[int, ...]:
    return _starts(feet(metre))


@cache
def strong_places(metre: int) -> tuple[int, ...]:
    starts = foot_starts(metre)
    return (0, *starts[2:]) if metre == 8 else starts  # the 8's first three syllables are often one phrase


def _starts(lengths: Feet) -> tuple[int, ...]:
    return tuple(accumulate(lengths[:-1], initial=0))


def best_feet(metre: int, lines: Sequence[Sequence[str]], usual: Feet | None = None) -> Feet:
    """Eight syllables have two patterns: take the one in which fewer feet open weakly, leaning to the `usual`."""
    if metre != sum(PAIRED_EIGHT):
        return feet(metre)

    def weakness(lengths: Feet) -> float:
        openers = [line[start] for line in lines for start in _starts(lengths)[1:]]
        return sum((opener in _WEAK) + (opener in LEANING) for opener in openers) - 1.5 * (lengths == usual)

    return min(feet(metre), PAIRED_EIGHT, key=weakness)


def stumbles(beats: Sequence[str], lengths: Feet | None = None) -> list[int]:
    """The places where a foot opens with a syllable that leans backwards."""
    is_paired = (lengths or best_feet(len(beats), [beats])) == PAIRED_EIGHT
    places = _starts(PAIRED_EIGHT) if is_paired else strong_places(len(beats))
    return [
        place
        for place in places
        if beats[place] in LEANING
        and not (place == 0 and beats[place] in _ALSO_WORDS)
        and not starts_word(beats[place], next(iter(beats[place + 1 :]), None))
    ]


def in_feet(beats: Sequence[str], lengths: Feet | None = None) -> list[list[str]]:
    """The line's syllables, foot by foot."""
    lengths = lengths or best_feet(len(beats), [beats])
    grouped = (beats[start : start + size] for start, size in zip(_starts(lengths), lengths, strict=True))
    return [[beat for beat in foot if beat != BEAT] for foot in grouped]


def in_words(beats: Sequence[str]) -> Iterator[list[str]]:
    """Roughly the line's words: pairs within a foot, with case particles by themselves."""
    for foot in in_feet(beats):
        word: list[str] = []
        for at, syllable in enumerate(foot):
            leans_on_next = len(foot) == 3 and at == 1 and foot[2] in WORD_ENDINGS
            if word and (len(word) == 2 or leans_on_next or not _CASE_PARTICLES.isdisjoint((word[0], syllable))):
                yield word
                word = []
            word.append(syllable)
        if word:
            yield word
