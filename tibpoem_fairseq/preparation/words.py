"""Learning a corpus's words with SentencePiece."""

import io
import random
import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

from ..prosody.stanza import Stanza
from ..script.lines import write_word
from ..vocabulary.stems import BREAK, stem_feet, stem_of

_LONGEST_WORD = 3
_MOST_WORDS = 24_000
_MOST_LINES = 400_000
_FIRST_CODE, _CODES = 0x20000, 40_000  # one ideograph a syllable, so that no piece cuts one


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


def learn_words(stanzas: Sequence[Stanza], seed: int) -> dict[str, float]:
    """Words with their log probabilities, by SentencePiece's unigram model over syllables."""
    lines = [line for stanza in stanzas for line in stanza.lines]
    lines = random.Random(seed).sample(lines, min(len(lines), _MOST_LINES))
    uses = Counter(stem for line in lines for stem in map(stem_of, line) if stem != BREAK)
    if not uses:
        return {}
    code_of = {stem: chr(_FIRST_CODE + rank) for rank, (stem, _) in enumerate(uses.most_common(_CODES))}
    by_code = {code: stem for stem, code in code_of.items()}
    feet = ("".join(code_of.get(stem, BREAK) for stem in foot) for line in lines for foot in stem_feet(line))
    phrases = Counter(phrase for foot in feet for phrase in foot.split())
    pieces = _unigram_model(phrases, len(code_of) + min(_MOST_WORDS, len(lines) // 2 + 8))
    scored = ((pieces.id_to_piece(index), pieces.get_score(index)) for index in range(len(pieces)))
    return {write_word([by_code[code] for code in piece]): score for piece, score in scored if piece[0] in by_code}
