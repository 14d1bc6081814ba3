"""What the glossary says of two syllables side by side."""

from functools import cache
from itertools import pairwise

from ..script.syllable import TSHEG
from ..words.glossary import senses_by_form
from ..words.segmenting import with_case


@cache
def _forms(syllable: str) -> list[str]:
    return [syllable, *filter(None, (with_case(syllable, case) for case in ("ར", "ས", "འི", "འོ", "འང")))]


@cache
def word_pairs() -> set[tuple[str, str]]:
    """The pairs that stand within a word, with or without a particle fused to the second."""
    pairs = (pair for word in senses_by_form() for pair in pairwise(word.split(TSHEG)))
    return {(first, form) for first, second in pairs for form in _forms(second)}


@cache
def two_syllable_words() -> set[tuple[str, str]]:
    """Likewise with or without a particle."""
    words = (word.split(TSHEG) for word in senses_by_form() if word.count(TSHEG) == 1)
    return {(first, form) for first, second in words for form in _forms(second)}
