"""Notes on rhythm that go by the glossary's words.

`words.segment` will not do: it trusts the feet, and so reads a split མེ་ཏོག as "fire" and "tip".
"""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from ..proofreading.known_words import two_syllable_words, word_pairs
from ..proofreading.ngrams import shipped_ngrams
from ..prosody.remarks import Remark, by_line, remark
from ..prosody.scansion import Scansion
from ..script.lines import write_word
from ..words.glossary import senses_of
from ..words.segmenting import has_kind

_SONG_METRE = 8
_LEAST_BOND = math.log(0.03)  # how often a word's first syllable leads to its second; below it, they may meet by chance


def _is_bound(pair: tuple[str, str]) -> bool:
    if has_kind(senses_of(pair[0]), "particle", "pronoun", "postposition"):
        return False
    ngrams = shipped_ngrams()
    return bool(ngrams.log_prob(*ngrams.encode(pair)[:, None])[0] > _LEAST_BOND)


def _split_words(feet: Sequence[Sequence[str]], metre: int) -> Iterator[int]:
    """Where each starts. Neither of its syllables may belong to another word."""
    pairs = [*pairwise(syllable for foot in feet for syllable in foot), ("", "")]
    for edge in accumulate(map(len, feet[:-1])):
        pair = pairs[edge - 1]
        if pair not in two_syllable_words() or (edge == 1 and metre == _SONG_METRE):  # whose first three are a phrase
            continue
        if _is_bound(pair) and word_pairs().isdisjoint((pairs[edge - 2], pairs[edge])):
            yield edge - 1


def _line_notes(number: int, feet: Sequence[Sequence[str]], metre: int, notes: list[Remark]) -> list[Remark]:
    line, split = [syllable for foot in feet for syllable in foot], list(_split_words(feet, metre))
    words = {at for at, pair in enumerate(pairwise(line)) if pair in two_syllable_words()}
    settled = {at for at in words if at - 1 not in words} | {start + 1 for start in split}
    kept = [note for note in notes if note.key != "leaning" or note.syllable not in settled]
    return kept + [remark(number, "split-word", at, word=write_word(line[at : at + 2])) for at in split]


def notes_by_words(scansion: Scansion) -> list[Remark]:
    """Its notes, with those on split words, and without those on a word that only starts like a particle."""
    notes = []
    lines = zip(scansion.feet, scansion.counts, by_line(scansion.notes, len(scansion.lines)), strict=True)
    for number, (feet, count, own) in enumerate(lines, 1):
        notes += _line_notes(number, feet, count, own) if count == scansion.metre else own
    return notes
