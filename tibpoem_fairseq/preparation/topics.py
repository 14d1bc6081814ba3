"""Choosing what a stanza is about, among its own words."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..prosody.feet import WORD_ENDINGS
from ..prosody.stanza import Stanza
from ..script.lines import Line
from ..script.syllable import TSHEG
from ..vocabulary.lexicon import Lexicon
from ..vocabulary.rows import MOST_TOPICS
from ..vocabulary.stems import BREAK, stem_feet

# Pronouns, numerals and quantifiers.
_FUNCTION_WORDS = frozenset("ང བདག ཁྱོད ཁྱེད རང གཞན གཅིག གཉིས གསུམ བཞི ལྔ དྲུག མང མང་པོ མ་ལུས སྣ་ཚོགས ལྟ་བུ ཅན ལྡན".split())


def _can_be_topic(word: Line) -> bool:
    is_negated = word[0] in ("མ", "མི") and word[-1] not in WORD_ENDINGS
    return word[0] not in WORD_ENDINGS and TSHEG.join(word) not in _FUNCTION_WORDS and not is_negated


class TopicPicker:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.log_probs = {tuple(word.split(TSHEG)): log_prob for word, log_prob in lexicon.log_probs.items()}
        # Rarity counts only up to a point, past which words are accidents; nouns mostly have two syllables,
        # though those in པ and བ are as often verbs.
        self.salience = {
            word: min(-log_prob, 9.5) + (0.0 if len(word) != 2 else 0.5 if word[1] in ("པ", "བ") else 1.5)
            for word, log_prob in self.log_probs.items()
            if _can_be_topic(word)
        }

    def _words(self, line: Line) -> Iterator[Line]:
        """The word that opens each foot, or ends a long one; a verse line needs no better parser."""
        for foot in stem_feet(line):
            if len(foot) == 3 and foot in self.log_probs and self.lexicon.is_bound(foot):
                yield foot
            elif foot[1:2] == (BREAK,):
                yield foot[:1]
            elif len(foot) > 1:
                yield max(foot[:2], foot[-2:], key=lambda pair: self.log_probs.get(pair, -math.inf))

    def content_words(self, stanza: Stanza) -> list[list[Line]]:
        """For each line, the whole words that could be a topic."""
        return [[word for word in self._words(line) if word in self.salience] for line in stanza.lines]

    def _best(self, by_line: list[list[Line]]) -> list[Line]:
        score: dict[Line, float] = {}
        for words in by_line:
            for word in words:
                score[word] = score[word] + math.log(2) if word in score else self.salience[word]
        best = sorted(score, key=score.__getitem__, reverse=True)[:MOST_TOPICS]
        if by_line[0] and not any(word in by_line[0] for word in best):
            best[-1] = max(by_line[0], key=score.__getitem__)
        return best

    def of_stanza(self, stanza: Stanza) -> list[Line]:
        """The most salient words, best first; one is always from line 1, if that has any.

        A stanza that says what it was written on, or for, is believed.
        """
        if not stanza.topics and not stanza.occasion:
            return self._best(self.content_words(stanza))
        text = TSHEG + TSHEG.join(syllable for line in stanza.lines for syllable in line)
        return [topic for topic in stanza.topics if TSHEG + TSHEG.join(topic).removesuffix("འ") in text]

    def of_prose(self, clauses: Sequence[Line]) -> list[Line]:
        """Prose has no feet to show its words, so only known pairs that stand unaffixed are taken."""
        return self._best([[pair for clause in clauses for pair in pairwise(clause) if pair in self.salience]])
