"""Planting slips in sound verse, to measure `check` and to fit it.

What sounds alike is what bophono pronounces alike, so that this does not lean on the proofreader's own notion of it.
"""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import NamedTuple

from ..prosody.metre import optional_beats
from ..prosody.particles import agreeing_form
from ..prosody.stanza import Stanza
from ..script.pronunciation import pronounce
from ..script.syllable import Spelling, attested, root_index, spelling, without_affix
from ..words.glossary import all_senses

MAIN_KINDS = ("sound-alike", "lost prefix", "lost suffix", "པ and བ", "genitive for agentive", "verb stem", "particle")
_PARTICLES = "གི ཀྱི གྱི གིས ཀྱིས གྱིས ཏུ དུ སུ ཀྱང ཡང ཏེ སྟེ ཅིང ཞིང ཤིང ཅིག ཞིག ཤིག གོ ངོ དོ ནོ སོ རོ གམ ངམ དམ ནམ སམ".split()
_ENDING = re.compile("[པབ]ོ?(འི|འོ|ར|ས)?")
_GENITIVES = {case + "ས": case for case in ("གི", "ཀྱི", "གྱི", "ཡི")}
_GENITIVES |= {ending + "ས": ending + "འི" for ending in ("པ", "བ", "མ", "པོ", "བོ", "མོ")}
_WRONG_TENSES = {"མ": ("future", "imperative"), "མི": ("past", "imperative")}


class Planted(NamedTuple):
    stanza: Stanza  # with the slip in it
    line: int
    syllable: int
    right: str


def _alike(syllables: Iterable[str], sound_of: Callable[[str], str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for syllable in syllables:
        groups[sound_of(syllable)].append(syllable)
    return {syllable: group if sound else [] for sound, group in groups.items() for syllable in group}


def _lost_prefix(previous: str, right: str) -> list[str]:
    return [right[1:], right[1:].removesuffix("འ")] if root_index(without_affix(right)) else []


def _lost_suffix(previous: str, right: str) -> list[str]:
    return [right[:-1]] if re.search(".[གངབམ]ས$", right) else []


def _other_ending(previous: str, right: str) -> list[str]:
    return [right.translate(str.maketrans("པབ", "བཔ"))] if previous and _ENDING.fullmatch(right) else []


def _genitive(previous: str, right: str) -> list[str]:
    return [_GENITIVES[right]] if previous and right in _GENITIVES else []


def _agentive(previous: str, right: str) -> list[str]:
    return [agentive for agentive, genitive in _GENITIVES.items() if previous and genitive == right]


def _mistyped(previous: str, right: str) -> list[str]:
    return [re.sub("[ིེོུ]", "", right), re.sub("[ྱྲླ]", "", right), re.sub("ད$", "ང", right)]


def _other_particle(previous: str, right: str) -> list[str]:
    return (
        [form for form in _PARTICLES if agreeing_form(previous, form) == right]
        if previous and right in _PARTICLES
        else []
    )


@cache
def _other_stem(previous: str, right: str) -> list[str]:
    if previous not in _WRONG_TENSES:
        return []
    wrong = []
    for stems in (sense.stems for sense in all_senses() if right in sense.written_stems):
        allowed = [stem for tense, stem in stems.items() if tense not in _WRONG_TENSES[previous]]
        wrong += [stem for stem in stems.values() if right in allowed and stem not in allowed]
    return wrong


class Planter:
    def __init__(self, uses: Mapping[str, int], seed: int = 0) -> None:
        """Every slip is a real syllable, and one of `uses`."""
        import bophono

        self.uses = {
            one: count for one, count in uses.items() if one in attested() and spelling(one) == Spelling.NATIVE
        }
        self.chance = random.Random(seed)
        rough = _alike(self.uses, lambda syllable: pronounce([[syllable]]))
        exact = _alike(self.uses, bophono.UnicodeToApi(schema="MST", options={}).get_api)
        # For each kind, what might be written for a syllable, given the one before.
        self.kinds: dict[str, Callable[[str, str], list[str]]] = {
            "sound-alike": lambda _, right: exact[right],
            "lost prefix": _lost_prefix,
            "lost suffix": _lost_suffix,
            "པ and བ": _other_ending,
            "genitive for agentive": _genitive,
            "verb stem": _other_stem,
            "particle": _other_particle,
            "like sound, but for breath, voice or tone": lambda _, right: [
                one for one in rough[right] if one not in exact[right]
            ],
            "agentive for genitive": _agentive,
            "lost vowel or subscript, ང for ད": _mistyped,
        }

    def _wrong(self, kind: str, previous: str, right: str) -> list[str]:
        real = (one for one in self.kinds[kind](previous, right) if one != right and one in self.uses)
        return [one for one in real if optional_beats(one) == optional_beats(right)]

    def plant_all(
        self,
        stanzas: Iterable[Stanza],
        most: int | None = None,
        kinds: Collection[str] = MAIN_KINDS,
        by_use: bool = False,
    ) -> list[Planted]:
        return list(islice(filter(None, (self.plant(stanza, kinds, by_use) for stanza in stanzas)), most))

    def plant(self, stanza: Stanza, kinds: Collection[str] = MAIN_KINDS, by_use: bool = False) -> Planted | None:
        """Any one of the slips of those kinds that the stanza has room for, or None.

        `by_use` draws a common wrong syllable more often, which is much harder to notice.
        """
        choices = [
            (number, at, wrong)
            for number, line in enumerate(stanza.lines)
            for at, right in enumerate(line)
            for kind in kinds
            if right in self.uses and (wrong := self._wrong(kind, line[at - 1] if at else "", right))
        ]
        if not choices:
            return None
        number, at, wrong = self.chance.choice(choices)
        (written,) = self.chance.choices(wrong, [self.uses[one] for one in wrong] if by_use else None)
        lines = list(stanza.lines)
        lines[number] = (*lines[number][:at], written, *lines[number][at + 1 :])
        return Planted(replace(stanza, lines=tuple(lines)), number, at, stanza.lines[number][at])
