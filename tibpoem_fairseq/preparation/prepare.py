"""From stanzas to the text files, dictionary, lexicon and vectors of a data-bin folder."""

import logging
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ..errors import InputError
from ..prosody.stanza import Stanza
from ..script.lines import Line, write_word
from ..vocabulary.fingerprint import FINGERPRINT_FILE, Fingerprint, hash_lines
from ..vocabulary.lexicon import LEXICON_FILE, Lexicon
from ..vocabulary.rows import PROSE_FILE, to_prose_row, to_row
from ..vocabulary.symbols import DICTIONARY_FILE, Vocabulary
from .associations import Associations
from .prose import find_prose
from .split import Splits
from .styles import StyleRule, assign_styles
from .vectors import VECTORS_FILE, train_vectors
from .words import learn_words

logger = logging.getLogger(__name__)
_PROSE_DISCOUNT = 3


@dataclass
class Options:
    style_rules: list[StyleRule]
    most_syllables: int = 6000
    vectors: bool = True
    seed: int = 1
    prose: Sequence[Path] = ()


def _topics(stanza: Stanza, found: list[Line]) -> Sequence[Line]:
    """A stanza that says what it was written on, or for, is believed."""
    if not stanza.topics and not stanza.occasion:
        return found
    text = write_word([syllable for line in stanza.lines for syllable in line])
    return [topic for topic in stanza.topics if write_word(topic).removesuffix("འ") in text]


def _prose_rows(splits: Splits, lexicon: Lexicon, paths: Sequence[Path]) -> tuple[list[str], NDArray[np.int32]]:
    """The symbols that the prose has, and its rows as positions among them: the vocabulary is not settled yet."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    rows = array("i")
    held_out = (stanza for name, stanzas in splits.items() if name != "train" for stanza in stanzas)
    for passage in find_prose(paths, splits["train"], held_out):
        rows.extend(map(numbers.__getitem__, [*to_prose_row(passage, lexicon.prose_topics(passage)), "</s>"]))
    if not rows:
        raise InputError("no passage of prose was found")
    return list(numbers), np.asarray(rows)


def write_text_files(
    splits: Splits, folder: Path, options: Options, base: tuple[Vocabulary, Lexicon] | None = None
) -> None:
    """Write each split as `NAME.jsonl` and as rows in `NAME.txt`, with all that binarising and training need.

    With a `base`, its lexicon is kept and its vocabulary extended.
    """
    logger.info("choosing topics")
    vocabulary, lexicon = base or (Vocabulary.empty(), Lexicon(learn_words(splits["train"], options.seed)))
    associations = Associations(lexicon.words)
    uses: Counter[str] = Counter()
    for name, stanzas in splits.items():
        assign_styles(stanzas, options.style_rules)
        with (
            (folder / f"{name}.txt").open("w", encoding="utf-8") as rows,
            (folder / f"{name}.jsonl").open("wb") as records,
        ):
            for stanza in tqdm(stanzas, name, unit=" stanzas", disable=None):
                words = lexicon.content_words(stanza)
                row = to_row(stanza, _topics(stanza, lexicon.topics(words)))
                if name == "train":
                    uses.update(row)
                    associations.add(chain.from_iterable(words))
                rows.write(" ".join(row) + "\n")
                records.write(stanza.to_json())
    lexicon.related = lexicon.related or associations.related([stanza.style for stanza in splits["train"]])
    lexicon.save(folder / LEXICON_FILE)
    Fingerprint.of(
        hash_lines([line for stanza in stanzas for line in stanza.lines]) for stanzas in splits.values()
    ).save(folder / FINGERPRINT_FILE)
    if options.prose:
        symbols, prose = _prose_rows(splits, lexicon, options.prose)
        # Verse is what will be written, so its syllables come first.
        uses.update(dict(zip(symbols, (np.bincount(prose) // _PROSE_DISCOUNT).tolist(), strict=True)))
    vocabulary = vocabulary.extended(+uses, options.most_syllables)
    if options.prose:
        ids = np.array(vocabulary.encode(symbols), np.min_scalar_type(len(vocabulary)))
        np.save(folder / PROSE_FILE, ids[prose])
    vocabulary.save(folder / DICTIONARY_FILE)
    if options.vectors:
        np.save(folder / VECTORS_FILE, train_vectors(splits["train"], vocabulary.symbols, options.seed))
