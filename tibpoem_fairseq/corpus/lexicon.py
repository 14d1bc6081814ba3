"""Words, learnt from verse with SentencePiece, and the choice of a stanza's topics among them."""

import io
import math
import random
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from pathlib import Path
from typing import Any

from ..prosody.feet import LEANING, WORD_ENDINGS, foot_starts
from ..script.lines import Line
from ..script.memo import per_syllable
from ..script.syllable import TSHEG, Spelling, spelling, without_affix
from .rows import MOST_TOPICS
from .stanza import Stanza

LEXICON_FILE = "words.txt"
_FUSED_CASE = {ending + case: ending for ending in WORD_ENDINGS for case in "རས"} | {"བུར": "བུ", "བུས": "བུ"}
del _FUSED_CASE["མར"]  # butter
_GRAMMAR = (LEANING - WORD_ENDINGS - set(_FUSED_CASE)) | frozenset(
    "དང ལ ན ལས སུ རུ ཡང ཞིང ཞེས ཅེས ཅིག ཞིག ཤིག དེ འདི དེར དེས འདིར འདིས གང ཅི ཇི རྣམས དག ཀུན ཐམས ཉིད ཡིན མིན ཡོད མེད"
    " ལྟར བཞིན ཕྱིར སོགས ཙམ འགྱུར གྱུར བྱེད བྱ བྱས ཤོག སོ ནོ ངོ དོ ཏོ ཨང རེ འདྲ ཤིན འམ ཀྱེ".split()
)
_VAGUE = frozenset(
    tuple(word.split(TSHEG))
    for word in "རབ རྣམ ཡོངས རྟག ལྡན ཅན མི ཆེན ཆེན་པོ མ་ལུས སྣ་ཚོགས མཐའ་ཡས ལྟ་བུ ལྟ རང བདག ཁྱོད ང གཞན ཕྱི ནང"
    " གཅིག གཉིས གསུམ བཞི ལྔ དྲུག མང མང་པོ རྗེས མངོན མཆོག མཛད བཅས ངེས ལེགས ལེགས་པ ཅིས ཐོག་མར ཉེ ཕྱིན".split()
)
_LONGEST_WORD = 3
_MOST_WORDS = 24_000
_MOST_LINES = 400_000
_FIRST_CODE, _CODES = 0x20000, 40_000  # one ideograph a syllable, so that no piece cuts one
_BREAK = " "


@per_syllable
def _stem(syllable: str) -> str:
    """The syllable without a fused particle, or a break where it is grammar rather than a word."""
    stem = without_affix(syllable)
    stem = _FUSED_CASE.get(stem, stem)
    return _BREAK if stem in _GRAMMAR or spelling(stem) == Spelling.WRONG else stem


def _stem_feet(line: Line) -> list[Line]:
    """Words seldom cross a foot's edge, which is what lets a few stanzas teach them."""
    stems = tuple(map(_stem, line))
    return [stems[start:end] for start, end in pairwise((*foot_starts(len(stems)), len(stems)))]


def _unigram_model(phrases: Counter[str], size: int) -> Any:
    import sentencepiece

    # Left to itself, SentencePiece considers only pieces that occur in two different phrases.
    seeds: Counter[str] = Counter()
    for phrase, count in phrases.items():
        for start, end in combinations(range(len(phrase) + 1), 2):
            seeds[phrase[start:end]] += count
    model = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder:
        seed_file = Path(folder, "seeds.tsv")
        rows = (f"{piece}\t{count}\n" for piece, count in seeds.items() if count > 1 and len(piece) > 1)
        seed_file.write_text("".join(rows), encoding="utf-8")
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=phrases.elements(),
            seed_sentencepieces_file=str(seed_file),
            model_writer=model,
            vocab_size=size,
            hard_vocab_limit=False,
            character_coverage=1.0,
            max_sentencepiece_length=_LONGEST_WORD,
            add_dummy_prefix=False,
            normalization_rule_name="identity",
            num_threads=2,  # fixed, because the result depends on it
            minloglevel=2,
        )
    return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())


def learn_words(stanzas: Sequence[Stanza], seed: int) -> dict[Line, float]:
    """Words with their log probabilities, by SentencePiece's unigram model over syllables."""
    lines = [line for stanza in stanzas for line in stanza.lines]
    lines = random.Random(seed).sample(lines, min(len(lines), _MOST_LINES))
    uses = Counter(stem for line in lines for stem in map(_stem, line) if stem != _BREAK)
    if not uses:
        return {}
    code_of = {stem: chr(_FIRST_CODE + rank) for rank, (stem, _) in enumerate(uses.most_common(_CODES))}
    stem_of = {code: stem for stem, code in code_of.items()}
    feet = ("".join(code_of.get(stem, _BREAK) for stem in foot) for line in lines for foot in _stem_feet(line))
    phrases = Counter(phrase for foot in feet for phrase in foot.split())
    pieces = _unigram_model(phrases, len(code_of) + min(_MOST_WORDS, len(lines) // 2 + 8))
    scored = ((pieces.id_to_piece(index), pieces.get_score(index)) for index in range(len(pieces)))
    return {tuple(stem_of[code] for code in piece): score for piece, score in scored if piece[0] in stem_of}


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
        for foot in _stem_feet(line):
            if len(foot) == 3 and self._is_bound(foot):
                yield foot
            elif foot[1:2] == (_BREAK,):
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

    def related_to(self, word: Line) -> list[Line]:
        """Closest first. A phrase that the lexicon lacks borrows from its longest known word."""
        parts = (word[at : at + size] for size in (len(word), 3, 2) for at in range(len(word) - size + 1))
        found = next((self.related[stems] for part in parts if (stems := tuple(map(_stem, part))) in self.related), ())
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
        return [stem + affix for stem in stems for affix in ("", "འི", "འང", "ར", "ས") if _stem(stem + affix) == stem]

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
