"""What a writer may have meant by a syllable, and by what kind of slip."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from functools import cache
from operator import itemgetter

from ..prosody.particles import NO_SUFFIX, agreeing_form, agreement_class
from ..words.glossary import all_senses, senses_of
from ..words.segmenting import has_kind, with_case
from .known_words import two_syllable_words, word_pairs
from .letters import Letters, letters_of


class Kind(IntEnum):
    """Where two explain the same slip, the earlier is taken."""

    PARTICLE = 0  # a form that disagrees with the letter before, though it may be a word too
    ENDING_OF_NOUN = auto()  # the glossary has the word only with the other of པ and བ
    ENDING_BY_RULE = auto()  # བ after a letter that only པ follows
    ENDING = auto()  # པ for བ, or བ for པ
    AGENTIVE = auto()  # the genitive was written for it
    GENITIVE = auto()  # the agentive was written for it
    VERB_STEM = auto()
    LOST_PREFIX = auto()  # or superscript
    LOST_SUFFIX = auto()  # one that is not sounded
    SILENT_LETTER = auto()  # one too many, or the wrong one
    SOUND_ALIKE = auto()
    LOST_SOUND = auto()  # a vowel, a subscript or a sounded suffix
    LOOK_ALIKE = auto()


_ENDING = re.compile("([པབཝ])(ོ?(?:འི|འོ|འང|འམ|ར|ས)?)")
_ALSO_WORDS = ("བར", "པར", "བས", "བོར", "བོས")
_AGENTIVES = {genitive: genitive + "ས" for genitive in ("གི", "ཀྱི", "གྱི", "ཡི")}
_GENITIVES = {agentive: genitive for genitive, agentive in _AGENTIVES.items()}
# མ goes with the past, or with the present as a prohibition; མི with the present or the future.
_TENSES_AFTER = {"མ": ("past", "present"), "མི": ("present", "future")}
_SUFFIX = Letters._fields.index("suffix")
_KIND_OF_LOSS = {
    Letters._fields.index(part): kind
    for kind, parts in {
        Kind.LOST_PREFIX: "prefix superscript",
        Kind.LOST_SUFFIX: "wazur second_suffix",
        Kind.LOST_SOUND: "subscript vowel suffix",
    }.items()
    for part in parts.split()
}
_LOOK_ALIKES = {"ང": "ད", "ད": "ང", "པ": "བ", "བ": "པ", "ཅ": "ཙ", "ཆ": "ཚ", "ཇ": "ཛ"}


@cache
def _wrong_stems() -> dict[tuple[str, str], list[str]]:
    """By negation and stem, the stems that could stand there instead."""
    others: dict[tuple[str, str], list[str]] = defaultdict(list)
    for sense in all_senses():
        if sense.part_of_speech == "verb":
            stems = sense.stems or {"present": sense.word}
            for negation, tenses in _TENSES_AFTER.items():
                right = [stems[tense] for tense in tenses if tense in stems]
                for stem in stems.values():
                    if stem not in right:
                        others[negation, stem] += right
    return dict(others)


def _is_only_ending(previous: str, ending: str) -> bool:
    """A verb or an adjective may also take the ending that its last letter calls for."""
    other = {"པ": "བ", "བ": "པ"}[ending[0]] + ending[1:]
    is_listed = (previous, ending) in two_syllable_words() and (previous, other) not in word_pairs()
    return is_listed and not has_kind(senses_of(previous), "verb", "adjective")


def by_grammar(previous: str, syllable: str) -> Iterator[tuple[str, Kind]]:
    """The slips that depend on the syllable before."""
    if (form := agreeing_form(previous, syllable)) != syllable and syllable != "ལོ":  # "they say", after any letter
        yield form, Kind.PARTICLE
    if ending := _ENDING.fullmatch(syllable):
        takes_only_pa = agreement_class(previous) not in ("", "ང", "ར", "ལ", NO_SUFFIX)
        right = ("པ" if ending[1] == "བ" else "བ") + ending[2]  # ཝ is how བ sounds
        if _is_only_ending(previous, right) and syllable not in _ALSO_WORDS:
            yield right, Kind.ENDING_OF_NOUN
        elif ending[1] == "བ" or not takes_only_pa:
            yield right, Kind.ENDING_BY_RULE if takes_only_pa else Kind.ENDING
    if previous in _TENSES_AFTER:
        yield from ((stem, Kind.VERB_STEM) for stem in _wrong_stems().get((previous, syllable), ()))


def _other_case(syllable: str, letters: Letters) -> Iterator[tuple[str, Kind]]:
    if syllable in _AGENTIVES:
        yield _AGENTIVES[syllable], Kind.AGENTIVE
    elif syllable in _GENITIVES:
        yield _GENITIVES[syllable], Kind.GENITIVE
    elif letters.affix == "འི":
        yield with_case(syllable.removesuffix("ི"), "ས"), Kind.AGENTIVE
    elif letters.suffix == "ས" and not letters.second_suffix:
        yield syllable[:-1] + "འི", Kind.GENITIVE


def _skeleton(letters: Letters) -> list[str]:
    """འ only marks the root of a syllable with a prefix, so it comes and goes with that."""
    return [*letters[:_SUFFIX], letters.suffix.strip("འ"), *letters[_SUFFIX + 1 :]]


def _losses(letters: Letters) -> Iterator[tuple[tuple[str, ...], Kind]]:
    """The skeleton that is left of a syllable when a letter is lost."""
    parts = _skeleton(letters)
    for at, kind in _KIND_OF_LOSS.items():
        if letters[at]:
            is_unsounded = at == _SUFFIX and letters.suffix in "འདས"
            yield (*parts[:at], "", *parts[at + 1 :]), Kind.LOST_SUFFIX if is_unsounded else kind


def _sounded(letters: Letters) -> tuple[str, ...]:
    return letters.root, letters.subscript, letters.vowel, letters.suffix.strip("འ"), letters.affix


class Confusions:
    def __init__(self, syllables: Iterable[str]) -> None:
        """`syllables` are those that may be suggested."""
        self._known = {syllable: letters for syllable in sorted(syllables) if (letters := letters_of(syllable))}
        self._by_sound, self._by_exact_sound = defaultdict(list), defaultdict(set)
        self._by_sounded, self._by_loss = defaultdict(list), defaultdict(list)
        for syllable, letters in self._known.items():
            self._by_sound[letters.sound].append((syllable, Kind.SOUND_ALIKE))
            self._by_exact_sound[letters.exact_sound].add(syllable)
            self._by_sounded[_sounded(letters)].append((syllable, Kind.SILENT_LETTER))
            for left, kind in _losses(letters):
                self._by_loss[left].append((syllable, kind))

    def homophones(self, syllable: str) -> set[str]:
        letters = letters_of(syllable)
        return self._by_exact_sound.get(letters.exact_sound, set()) if letters else set()

    def of(self, syllable: str) -> dict[str, Kind]:
        """The slips that do not depend on the syllable before."""
        found = [
            (syllable[:at] + _LOOK_ALIKES[letter] + syllable[at + 1 :], Kind.LOOK_ALIKE)
            for at, letter in enumerate(syllable)
            if letter in _LOOK_ALIKES
        ]
        if letters := letters_of(syllable):
            found += [*_other_case(syllable, letters), *self._by_loss.get(tuple(_skeleton(letters)), ())]
            found += [*self._by_sound.get(letters.sound, ()), *self._by_sounded.get(_sounded(letters), ())]
        found.sort(key=itemgetter(1), reverse=True)
        return {right: kind for right, kind in found if right != syllable and right in self._known}
