"""A line cut into words: the fewest that the glossary has, keeping to the feet."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..prosody.feet import PARTICLES, WORD_ENDINGS, foot_starts
from ..prosody.metre import BEAT, to_beats
from ..script.lines import Line, write_word
from ..script.syllable import Spelling, final_letter, spelling, without_affix
from .glossary import Sense, senses_of

NEGATIONS = ("མ", "མི")
_LONGEST_WORD = 5  # syllables
_AFFIX = re.compile("འི|འོ|འང|འམ")
_NOMINALISERS = ("པ", "བ")
_CASES = ("ལ", "ན", "ནས", "ལས", "དུ", "སུ")
_TAKES_A_CASE = ("noun", "name", "pronoun", "number", "postposition")

# A way to cut a line costs 1 a word, and these besides.
_FUSED_CASE = 0.25  # ལས is a word before it is ལ with ས
_DERIVED = 0.1  # དགའ་བ is the glossary's "joy" before it is the verb with an ending
_ACROSS_FEET = 1.2  # more than a further word costs
_ENDING_ACROSS_FEET = 0.6  # less: ཞྭ་མོ is "hat", whatever the rhythm, and not "hat" and "she"
_LIKE_A_CASE = 1.2  # for starting inside a foot as a case particle does: སྤང་ལ་རྩེ has no ལ་རྩེ, "top of a pass"
_UNKNOWN = 2.0
_FOR_USE = 0.01  # off, for each unit of a word's log frequency; this only breaks ties


class Piece(NamedTuple):
    """One word of a line, with every sense that it might have."""

    syllables: Line  # as they stand in the line
    senses: tuple[Sense, ...]  # empty where the word is not known
    base: str  # the word without a fused particle
    fused: str  # that particle: འི, ར, ས, འོ, འང or འམ
    opens_foot: bool = False


def with_case(syllable: str, case: str) -> str:
    """An open syllable with ར or ས fused to it, as in ཆུར and མཁས; empty for a closed one."""
    return "" if final_letter(syllable) else (syllable[:-1] if syllable[1:].endswith("འ") else syllable) + case


def _unfused(syllable: str) -> Iterator[tuple[str, str]]:
    yield syllable, ""
    if (bare := without_affix(syllable)) != syllable and (affix := _AFFIX.search(syllable, 1)):
        yield bare, affix[0]
    elif len(syllable) > 1 and (case := syllable[-1]) in "རས":
        for bare in (syllable[:-1], syllable[:-1] + "འ"):
            if spelling(bare) != Spelling.WRONG and with_case(bare, case) == syllable:
                yield bare, case


def _derived(word: Line) -> list[Sense]:
    """The senses of a verb or an adjective with an ending: མཐོང་བ, སྙན་མོ."""
    if len(word) < 2 or word[-1] not in WORD_ENDINGS or word[-1] == "མ":
        return []
    kinds = ("verb", "adjective") if word[-1] in _NOMINALISERS else ("adjective", "number")
    return [sense for sense in senses_of(write_word(word[:-1])) if sense.part_of_speech in kinds]


@lru_cache(maxsize=1 << 16)
def _known(span: Line) -> tuple[float, Piece] | None:
    readings = []
    for last, fused in _unfused(span[-1]):
        word = (*span[:-1], last)
        listed, derived = senses_of(write_word(word)), _derived(word)
        if fused in ("ར", "ས") and len(word) == 1:
            listed = [sense for sense in listed if sense.part_of_speech in _TAKES_A_CASE]
        elif listed and word[-1] in _NOMINALISERS:  # ཤེས་པ may be a noun, and is still a form of the verb
            meanings = {meaning for sense in listed for meaning in sense.meanings("zh")}
            derived = [
                sense
                for sense in derived
                if sense.part_of_speech == "verb" and meanings.isdisjoint(sense.meanings("zh"))
            ]
        elif listed:
            derived = []
        if senses := (*listed, *derived):
            cost = 1 + _FUSED_CASE * (fused in ("ར", "ས")) + _DERIVED * (not listed)
            cost -= _FOR_USE * math.log1p(senses[0].uses) * (len(span) > 1)
            readings.append((cost, Piece(span, senses, write_word(word), fused)))
    return min(readings, key=lambda reading: reading[0], default=None)


def has_kind(senses: Sequence[Sense], *kinds: str) -> bool:
    return any(sense.part_of_speech in kinds for sense in senses)


def _is_ending(line: Line, at: int) -> bool:
    """Whether the syllable there only ends a word. མ may instead negate the next, and མར and མས are words."""
    if line[at] == "མ":
        following = _known(line[at + 1 : at + 2]) if at + 1 < len(line) else None
        return not (following and has_kind(following[1].senses, "verb", "adjective"))
    return any(bare in WORD_ENDINGS and (bare != "མ" or fused == "འི") for bare, fused in _unfused(line[at]))


def _choices(line: Line, start: int, feet: frozenset[int]) -> Iterator[tuple[float, Piece]]:
    is_stray_ending = start not in feet and _is_ending(line, start)
    for end in range(start + 1, min(start + _LONGEST_WORD, len(line)) + 1):
        if (known := _known(line[start:end])) and not (is_stray_ending and end == start + 1):
            crosses = any(start < edge < end for edge in feet) and (start not in feet or end - start < 3)
            cost = known[0] + _LIKE_A_CASE * (line[start] in _CASES and start not in feet and end > start + 1)
            yield cost + crosses * (_ENDING_ACROSS_FEET if _is_ending(line, end - 1) else _ACROSS_FEET), known[1]
    yield 1 + _UNKNOWN, Piece(line[start : start + 1], (), line[start], "")
    if start + 1 < len(line) and start + 1 not in feet:
        # An unknown word whose first or last syllable is a word too. To gloss that syllable would mislead.
        pair = line[start : start + 2]
        known_parts = [part[1] for syllable in pair if (part := _known((syllable,)))]
        is_compound = start in feet and len(known_parts) < 2 and not any(_is_grammar(part) for part in known_parts)
        if pair[0] not in PARTICLES and (_is_ending(line, start + 1) or is_compound):
            yield 1.5 + _UNKNOWN, Piece(pair, (), write_word(pair), "")


def _is_grammar(piece: Piece) -> bool:
    return has_kind(piece.senses, "particle", "pronoun", "number")


def _foot_starts(line: Line, metre: int | None) -> frozenset[int]:
    beats = to_beats(line, metre)
    return frozenset(start - beats[:start].count(BEAT) for start in foot_starts(len(beats)))


def _cheapest(line: Line, feet: frozenset[int]) -> tuple[float, list[Piece]]:
    costs = [0.0] + [math.inf] * len(line)
    last: dict[int, Piece] = {}
    for start in range(len(line)):
        for cost, piece in _choices(line, start, feet):
            if costs[start] + cost < costs[end := start + len(piece.syllables)]:
                costs[end], last[end] = costs[start] + cost, piece
    pieces, end = [], len(line)
    while end:
        piece = last[end]
        end -= len(piece.syllables)
        pieces.append(piece._replace(opens_foot=end in feet))
    return costs[-1], pieces[::-1]


def segment(line: Line, metre: int | None = None) -> list[Piece]:
    """The line's words, in order; together they hold each of its syllables once."""
    if not line:
        return []
    rhythms = [_foot_starts(line, metre)]
    if len(line) == 8:  # songs have 1+2+2+3, and translated praises 2+2+2+2
        rhythms.append(frozenset((0, 2, 4, 6)))
    return min((_cheapest(line, feet) for feet in rhythms), key=lambda way: way[0])[1]
