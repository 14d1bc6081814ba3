"""From stanzas to the text files, dictionary, lexicon and vectors of a data-bin folder."""

import logging
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ..vocabulary.fingerprint import FINGERPRINT_FILE, Fingerprint, hash_lines
from ..vocabulary.lexicon import LEXICON_FILE, Lexicon
from ..vocabulary.rows import to_row
from ..vocabulary.symbols import DICTIONARY_FILE, Vocabulary
from .associations import Associations
from .split import Splits
from .styles import StyleRule, assign_styles
from .vectors import VECTORS_FILE, train_vectors
from .words import learn_words

logger = logging.getLogger(__name__)


@dataclass
class Options:
    style_rules: list[StyleRule]
    most_syllables: int = 6000
    vectors: bool = True
    seed: int = 1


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
                row = to_row(stanza, lexicon.topics(words))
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
    vocabulary = vocabulary.extended(uses, options.most_syllables)
    vocabulary.save(folder / DICTIONARY_FILE)
    if options.vectors:
        np.save(folder / VECTORS_FILE, train_vectors(splits["train"], vocabulary.symbols, options.seed))
