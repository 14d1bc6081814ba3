"""Whether a stanza really holds a word, and how good an example it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..prosody.feet import stumbles
from ..prosody.metre import LINES_IN_STANZA, to_beats
from ..script.lines import Line, syllables, write_word
from ..script.syllable import Spelling, spelling, without_affix
from ..words.glossary import senses_of
from ..words.glossing import Gloss, gloss
from ..words.segmenting import segment, with_case

# What a stanza's score is made of. These are judgement, not fitted.
_FOR_THE_WORD, _FOR_A_SYNONYM = 3.0, 2.5
_FOR_A_SECOND_LINE = 1.0  # a third adds nothing: that is a litany
_FOR_AN_EARLY_LINE = 0.3  # for each line that follows the first mention
_FOR_ITS_TOPIC = 3.0
_FOR_KNOWN_WORDS = 3.0  # times their share, which OCR, mantras and lists of names lower
_PER_LONG_LINE_SYLLABLE = 0.2  # past 9; in very long lines a word is seldom the subject
_PER_FAULT = 1.5  # a misspelt syllable, a stumble, a line off the metre or missing, a repeated opening


class Candidate(NamedTuple):
    lines: list[str]
    metre: int
    source: str
    work: str = ""
    topics: Sequence[str] = ()


@dataclass(frozen=True)
class Subject:
    word: str
    synonyms: Sequence[str]

    @property
    def words(self) -> list[str]:
        return [self.word, *self.synonyms]


def case_forms(word: Line) -> list[Line]:
    """The word, and the word with ར or ས fused to it unless that makes another word, as མར is not མ."""
    fused = [(*word[:-1], last) for case in "རས" if (last := with_case(word[-1], case))]
    return [word, *(form for form in fused if len(form) > 1 or not senses_of(write_word(form)))]


def _places(line: Line, forms: Sequence[Line]) -> list[int]:
    size = len(forms[0])
    spans = ((at, line[at : at + size]) for at in range(len(line) - size + 1))
    return [at for at, span in spans if span in forms or (*span[:-1], without_affix(span[-1])) in forms]


def _stands_as_a_word(glosses: Sequence[Gloss], at: int, size: int) -> bool:
    """རི is in རི་མོ "picture" and མི in མི་ཤེས "does not know", but not as words."""
    start = 0
    for word in glosses:
        end = start + len(word.syllables)
        if start <= at < end:
            if size == 1:
                is_particle = bool(word.senses) and word.senses[0].part_of_speech == "particle"
                return not word.senses or (len(word.syllables) == 1 and not is_particle)
            return start == at or end >= at + size or not word.senses
        start = end
    return False


def _faults(lines: Sequence[Line], metre: int) -> int:
    beats = [to_beats(line, metre) for line in lines]
    return (
        sum(spelling(syllable) == Spelling.WRONG for line in lines for syllable in line)
        + sum(len(stumbles(line)) + (len(line) != metre) for line in beats)
        + abs(len(lines) - LINES_IN_STANZA)
        + (len(lines) - len({line[:2] for line in lines}))
    )


class Matcher:
    def __init__(self, subjects: Sequence[Subject]) -> None:
        self.subjects = subjects
        self.forms = {word: case_forms(syllables(word)) for subject in subjects for word in subject.words}

    def _lines_with(self, word: str, candidate: Candidate, lines: Sequence[Line]) -> set[int]:
        forms = self.forms[word]
        return {
            number
            for number, line in enumerate(lines)
            if word.removesuffix("འ") in candidate.lines[number]
            for at in _places(line, forms)
            if _stands_as_a_word(gloss(line, candidate.metre), at, len(forms[0]))
        }

    def match(self, candidate: Candidate) -> tuple[float, list[str]] | None:
        """The stanza's score and the words found in it; None unless it has one for every subject."""
        lines = list(map(syllables, candidate.lines))
        score = 0.0
        words: list[str] = []
        for subject in self.subjects:
            found = {word: at for word in subject.words if (at := self._lines_with(word, candidate, lines))}
            if not found:
                return None
            mentions = set().union(*found.values())
            score += _FOR_THE_WORD if subject.word in found else _FOR_A_SYNONYM
            score += _FOR_A_SECOND_LINE * (len(mentions) > 1) + _FOR_AN_EARLY_LINE * (len(lines) - 1 - min(mentions))
            score += _FOR_ITS_TOPIC * any(word in candidate.topics for word in found)
            words.extend(found)
        known = [bool(piece.senses) for line in lines for piece in segment(line, candidate.metre)]
        score += _FOR_KNOWN_WORDS * sum(known) / len(known) - _PER_LONG_LINE_SYLLABLE * max(candidate.metre - 9, 0)
        return score - _PER_FAULT * _faults(lines, candidate.metre), words
