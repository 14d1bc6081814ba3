"""The words of a corpus, with how likely each is."""

import math
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path

from ..errors import InputError
from ..prosody.feet import WORD_ENDINGS
from ..resources import DATA
from ..script.lines import Line
from ..script.syllable import TSHEG
from .stems import stem_of

LEXICON_FILE = "words.txt"


class Lexicon:
    def __init__(self, log_probs: Mapping[str, float]) -> None:
        """By each word as it is written."""
        self.log_probs = log_probs

    @cached_property
    def _in_order(self) -> list[str]:
        return sorted(self.log_probs)

    def log_prob(self, word: Line, unknown: float = -math.inf) -> float:
        return self.log_probs.get(TSHEG.join(word), unknown)

    def is_bound(self, word: Line) -> bool:
        """Whether three syllables are one word, as རིན་པོ་ཆེ is, rather than a common phrase, as ཟླ་བ་ཤར is."""
        return self.log_prob(word) > max(self.log_prob(word[:2]), self.log_prob(word[1:]))

    def continuations(self, word: Line) -> list[str]:
        """Syllables that would make `word` the start of another word, as ཚོད does ཆུ."""
        first, last = (bisect_left(self._in_order, TSHEG.join(word) + end) for end in (TSHEG, chr(ord(TSHEG) + 1)))
        longer = (tuple(written.split(TSHEG)) for written in self._in_order[first:last])
        next_ones = (own[-1] for own in longer if own[:-1] == word and (len(own) < 3 or self.is_bound(own)))
        stems = [*WORD_ENDINGS, *next_ones]
        return [stem + affix for stem in stems for affix in ("", "འི", "འང", "ར", "ས") if stem_of(stem + affix) == stem]

    def save(self, path: Path) -> None:
        path.write_text("".join(f"{word} {self.log_probs[word]:.2f}\n" for word in self._in_order), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        try:
            rows = map(str.split, path.read_text(encoding="utf-8").splitlines())
            return cls({row[0]: float(row[1]) for row in rows})
        except (IndexError, ValueError):
            raise InputError(f"{path} is damaged: each row should have a word and its log probability") from None


@cache
def shipped_lexicon() -> Lexicon:
    return Lexicon.load(DATA / LEXICON_FILE)
