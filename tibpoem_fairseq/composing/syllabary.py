"""What the rules need to know of each symbol, as arrays indexed by id."""

from collections import Counter
from collections.abc import Iterable, Sequence
from copy import copy

import numpy as np

from ..prosody.edges import may_close_sentence
from ..prosody.feet import LEANING, PARTICLES
from ..prosody.metre import optional_beats
from ..prosody.particles import CHECKED_PARTICLES, NO_SUFFIX, agreement_class, form_after_class
from ..script.syllable import LETTERS, SUFFIXES, Spelling, attested, bare_root, spelling
from ..vocabulary.fingerprint import syllable_code
from ..vocabulary.symbols import Vocabulary, is_syllable

_STRAY_AFFIXES = ("འི", "འང", "འུ", "འམ")
_FREQUENT = 1 / 20_000  # of a model's own verse; a syllable so common there needs no other witness
_CHECKED = sorted(CHECKED_PARTICLES)
_CLASSES = ("", NO_SUFFIX, *SUFFIXES)
# Row: the agreement class of the syllable before. Column: the particle, or 0 for any other symbol.
DISAGREES = np.array([[False, *(form_after_class(before, form) != form for form in _CHECKED)] for before in _CLASSES])
_TRAITS = np.dtype(
    [
        ("sound", bool),  # rightly spelt, and one beat beyond doubt
        ("particle", bool),
        ("leaning", bool),
        ("closes", bool),
        ("agreement", np.int8),
        ("checked", np.int8),
        ("root", np.int8),
        ("code", np.uint64),
    ]
)


def _traits(symbol: str, is_trusted: bool) -> tuple[object, ...]:
    if not is_syllable(symbol):
        return (False, False, False, False, 0, 0, -1, 0)
    is_right = spelling(symbol) == Spelling.NATIVE and (is_trusted or symbol in attested())
    return (
        is_right and not optional_beats(symbol) and symbol not in _STRAY_AFFIXES,
        symbol in PARTICLES,
        symbol in LEANING,
        may_close_sentence(symbol) and symbol != "འོ",  # the particle is written fused to its word
        _CLASSES.index(agreement_class(symbol)),
        _CHECKED.index(symbol) + 1 if symbol in CHECKED_PARTICLES else 0,
        LETTERS.find(bare_root(symbol) or "-"),
        syllable_code(symbol),
    )


class Syllabary:
    def __init__(self, vocabulary: Vocabulary, trusted: Iterable[str] = ()) -> None:
        self.symbols, self.ids = vocabulary.symbols, vocabulary.ids
        least = _FREQUENT * sum(vocabulary.counts.values())
        trusted = {*trusted, *(symbol for symbol, count in vocabulary.counts.items() if count >= least)}
        self.traits = np.array([_traits(symbol, symbol in trusted) for symbol in self.symbols], _TRAITS)

    def with_own(self, symbols: Iterable[str]) -> "Syllabary":
        """A copy that also has ids for the user's syllables that the model has never seen."""
        unseen = sorted(set(symbols) - self.ids.keys())
        if not unseen:
            return self
        wider = copy(self)
        wider.symbols = self.symbols + unseen
        wider.ids = self.ids | {symbol: len(self.symbols) + at for at, symbol in enumerate(unseen)}
        wider.traits = np.concatenate([self.traits, np.array([_traits(symbol, False) for symbol in unseen], _TRAITS)])
        return wider

    def encode(self, symbols: Sequence[str]) -> list[int]:
        return [self.ids[symbol] for symbol in symbols]

    def can_write(self, word: Sequence[str]) -> bool:
        """Whether the rules would let the model write the word by itself, wherever a foot starts."""
        if not all(syllable in self.ids for syllable in word):
            return False
        traits = self.traits[self.encode(word)]
        return bool(traits["sound"].all() and not traits["checked"].any() and not traits["leaning"][0])

    def mask(self, symbols: Iterable[str]) -> np.ndarray:
        chosen = np.zeros(len(self.symbols), bool)
        chosen[[self.ids[symbol] for symbol in symbols if symbol in self.ids]] = True
        return chosen


def repeated_syllables(lines: Iterable[Sequence[str]]) -> list[str]:
    """Those of a trusted text that `attested` lacks, and that are used too often to be slips."""
    uses = Counter(syllable for line in lines for syllable in line)
    return sorted(syllable for syllable, count in uses.items() if count > 1 and syllable not in attested())
