"""Words, learnt from verse with SentencePiece, and the choice of a stanza's topics among them."""

import io
import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..prosody.feet import LEANING
from ..script.lines import Line
from ..script.memo import per_syllable
from ..script.syllable import TSHEG, Spelling, spelling, without_affix
from .rows import MOST_TOPICS
from .stanza import Stanza

LEXICON_FILE = "words.txt"
WORD_ENDINGS = frozenset("པ བ པོ བོ མ མོ".split())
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
_LONGEST_WORD = 4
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


def learn_words(stanzas: Sequence[Stanza], seed: int) -> dict[Line, float]:
    """Words with their log probabilities, by SentencePiece's unigram model over syllables."""
    import sentencepiece

    lines = [line for stanza in stanzas for line in stanza.lines]
    lines = random.Random(seed).sample(lines, min(len(lines), _MOST_LINES))
    uses = Counter(stem for line in lines for stem in map(_stem, line) if stem != _BREAK)
    if not uses:
        return {}
    code_of = {stem: chr(_FIRST_CODE + rank) for rank, (stem, _) in enumerate(uses.most_common(_CODES))}
    stem_of = {code: stem for stem, code in code_of.items()}
    phrases = (phrase for line in lines for phrase in "".join(code_of.get(_stem(s), _BREAK) for s in line).split())
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=phrases,
        model_writer=model,
        vocab_size=len(code_of) + min(_MOST_WORDS, len(lines) // 4 + 8),
        hard_vocab_limit=False,
        character_coverage=1.0,
        max_sentencepiece_length=_LONGEST_WORD,
        add_dummy_prefix=False,
        normalization_rule_name="identity",
        num_threads=2,  # fixed, because the result depends on it
        minloglevel=2,
    )
    pieces = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    scored = ((pieces.id_to_piece(index), pieces.get_score(index)) for index in range(len(pieces)))
    return {tuple(stem_of[code] for code in piece): score for piece, score in scored if piece[0] in stem_of}


class Lexicon:
    def __init__(self, log_probs: dict[Line, float]) -> None:
        self.log_probs = log_probs
        self._salience = {word: self._salience_of(word) for word in log_probs if self._can_be_topic(word)}

    @staticmethod
    def _can_be_topic(word: Line) -> bool:
        is_negated = len(word) > 1 and word[0] in ("མ", "མི") and word[1] not in WORD_ENDINGS
        return word[0] not in WORD_ENDINGS and word not in _VAGUE and not is_negated and len(word) < _LONGEST_WORD

    def _salience_of(self, word: Line) -> float:
        # Rarity counts only up to a point, past which words are accidents; nouns mostly have two syllables,
        # though those in པ and བ are as often verbs.
        shape = 0.0 if len(word) != 2 else 0.5 if word[1] in ("པ", "བ") else 1.5
        return min(-self.log_probs[word], 9.5) + shape

    def _words(self, line: Line) -> Iterator[Line]:
        """The words that open a foot, taking the longest at each; a verse line needs no better parser."""
        stems = tuple(map(_stem, line))
        at = 1 if len(line) == 8 else 0
        while at < len(stems):
            size = 3 if at + 3 == len(stems) and stems[at:] in self.log_probs else 2
            if (word := stems[at : at + size]) in self.log_probs:
                yield word
            elif at + 1 < len(stems) and stems[at + 1] == _BREAK:
                yield stems[at : at + 1]
            elif at + 3 == len(stems) and stems[at + 1 :] in self.log_probs:
                yield stems[at + 1 :]
            at += 2 if at + 3 != len(stems) else 3

    def topics(self, stanza: Stanza) -> list[Line]:
        """The most salient whole words, best first; one is always from line 1, if that has any."""
        by_line = [[word for word in self._words(line) if word in self._salience] for line in stanza.lines]
        score: dict[Line, float] = {}
        for words in by_line:
            for word in words:
                score[word] = score[word] + math.log(2) if word in score else self._salience[word]
        best = sorted(score, key=score.__getitem__, reverse=True)[:MOST_TOPICS]
        if by_line[0] and not any(word in by_line[0] for word in best):
            best[-1] = max(by_line[0], key=score.__getitem__)
        return best

    def save(self, path: Path) -> None:
        rows = (f"{TSHEG.join(word)} {log_prob:.2f}\n" for word, log_prob in self.log_probs.items())
        path.write_text("".join(rows), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        rows = map(str.split, path.read_text(encoding="utf-8").splitlines())
        return cls({tuple(word.split(TSHEG)): float(log_prob) for word, log_prob in rows})
