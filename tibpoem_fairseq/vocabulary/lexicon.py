"""The words of a corpus, and the choice of a stanza's topics among them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from ..prosody.feet import WORD_ENDINGS
from ..prosody.stanza import Stanza
from ..script.lines import Line
from ..script.syllable import TSHEG
from .rows import MOST_TOPICS
from .stems import BREAK, stem_feet, stem_of

LEXICON_FILE = "words.txt"
_VAGUE = frozenset(
    tuple(word.split(TSHEG))
    for word in "རབ རྣམ ཡོངས རྟག ལྡན ཅན མི ཆེན ཆེན་པོ མ་ལུས སྣ་ཚོགས མཐའ་ཡས ལྟ་བུ ལྟ རང བདག ཁྱོད ང གཞན ཕྱི ནང"
    " གཅིག གཉིས གསུམ བཞི ལྔ དྲུག མང མང་པོ རྗེས མངོན མཆོག མཛད བཅས ངེས ལེགས ལེགས་པ ཅིས ཐོག་མར ཉེ ཕྱིན".split()
)


def _can_be_topic(word: Line) -> bool:
    is_negated = len(word) > 1 and word[0] in ("མ", "མི") and word[1] not in WORD_ENDINGS
    return word[0] not in WORD_ENDINGS and word not in _VAGUE and not is_negated


class Lexicon:
    def __init__(self, log_probs: dict[Line, float], related: Mapping[Line, Sequence[int | str]] | None = None) -> None:
        """`related` gives positions in `log_probs`; as read from a file they stay text until asked for."""
        self.log_probs = log_probs
        self.words = list(log_probs)
        self.related = related or {}

    @cached_property
    def _salience(self) -> dict[Line, float]:
        # Rarity counts only up to a point, past which words are accidents; nouns mostly have two syllables,
        # though those in པ and བ are as often verbs.
        return {
            word: min(-log_prob, 9.5) + (0.0 if len(word) != 2 else 0.5 if word[1] in ("པ", "བ") else 1.5)
            for word, log_prob in self.log_probs.items()
            if _can_be_topic(word)
        }

    def _is_bound(self, word: Line) -> bool:
        """Whether three syllables are one word, as རིན་པོ་ཆེ is, rather than a common phrase, as ཟླ་བ་ཤར is."""
        return word in self.log_probs and all(
            self.log_probs[word] > self.log_probs.get(pair, -math.inf) for pair in (word[:2], word[1:])
        )

    def _words(self, line: Line) -> Iterator[Line]:
        """The word that opens each foot, or ends a long one; a verse line needs no better parser."""
        for foot in stem_feet(line):
            if len(foot) == 3 and self._is_bound(foot):
                yield foot
            elif foot[1:2] == (BREAK,):
                yield foot[:1]
            elif len(foot) > 1:
                yield max(foot[:2], foot[-2:], key=lambda pair: self.log_probs.get(pair, -math.inf))

    def content_words(self, stanza: Stanza) -> list[list[Line]]:
        """For each line, the whole words that could be a topic."""
        salience = self._salience
        return [[word for word in self._words(line) if word in salience] for line in stanza.lines]

    def topics(self, by_line: list[list[Line]]) -> list[Line]:
        """The most salient of `content_words`, best first; one is always from line 1, if that has any."""
        score: dict[Line, float] = {}
        for words in by_line:
            for word in words:
                score[word] = score[word] + math.log(2) if word in score else self._salience[word]
        best = sorted(score, key=score.__getitem__, reverse=True)[:MOST_TOPICS]
        if by_line[0] and not any(word in by_line[0] for word in best):
            best[-1] = max(by_line[0], key=score.__getitem__)
        return best

    def prose_topics(self, clauses: Sequence[Line]) -> list[Line]:
        """Prose has no feet to show its words, so only known pairs that stand unaffixed are taken."""
        salience = self._salience
        return self.topics([[pair for clause in clauses for pair in pairwise(clause) if pair in salience]])

    def related_to(self, word: Line) -> list[Line]:
        """Closest first. A phrase that the lexicon lacks borrows from its longest known word."""
        parts = (word[at : at + size] for size in (len(word), 3, 2) for at in range(len(word) - size + 1))
        found = next(
            (self.related[stems] for part in parts if (stems := tuple(map(stem_of, part))) in self.related), ()
        )
        return [self.words[int(index)] for index in found]

    @cached_property
    def _continuations(self) -> dict[Line, list[str]]:
        found: dict[Line, list[str]] = {}
        for word in self.words:
            if len(word) < 3 or self._is_bound(word):
                found.setdefault(word[:-1], []).append(word[-1])
        return found

    def continuations(self, word: Line) -> list[str]:
        """Syllables that would make `word` the start of another word, as ཚོད does ཆུ."""
        stems = [*WORD_ENDINGS, *self._continuations.get(word, ())]
        return [stem + affix for stem in stems for affix in ("", "འི", "འང", "ར", "ས") if stem_of(stem + affix) == stem]

    def split(self, name: Line) -> list[Line]:
        """A name's words. Names are made of pairs; the lexicon only decides where an odd syllable goes."""
        pairs = [name[at : at + 2] for at in range(0, len(name), 2)]
        if len(name) % 2 == 0 or len(name) == 1:
            return pairs
        readings = [
            [
                *pairs[: at // 2],
                name[at : at + size],
                *(name[rest : rest + 2] for rest in range(at + size, len(name), 2)),
            ]
            for size in (3, 1)
            for at in range(0, len(name) - size + 1, 2)
        ]
        return max(readings, key=lambda words: sum(self.log_probs.get(word, -8.0 * len(word)) for word in words))

    def save(self, path: Path) -> None:
        rows = (
            " ".join([TSHEG.join(word), f"{log_prob:.2f}", *map(str, self.related.get(word, ()))]) + "\n"
            for word, log_prob in self.log_probs.items()
        )
        path.write_text("".join(rows), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        log_probs, related = {}, {}
        for row in path.read_text(encoding="utf-8").splitlines():
            written, log_prob, *others = row.split()
            word = tuple(written.split(TSHEG))
            log_probs[word] = float(log_prob)
            if others:
                related[word] = others
        return cls(log_probs, related)
