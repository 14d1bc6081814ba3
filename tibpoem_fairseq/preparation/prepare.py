"""From stanzas to the text files, dictionary, lexicon and vectors of a data-bin folder."""

import logging
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ..errors import InputError
from ..vocabulary.fingerprint import FINGERPRINT_FILE, Fingerprint, hash_lines
from ..vocabulary.lexicon import LEXICON_FILE, Lexicon
from ..vocabulary.rows import PROSE_FILE, WEIGHTS_FILE, to_prose_row, to_row
from ..vocabulary.symbols import DICTIONARY_FILE, Vocabulary
from .prose import Passage, find_prose
from .split import Splits
from .styles import StyleRule, assign_styles
from .topics import TopicPicker
from .vectors import VECTORS_FILE, train_vectors
from .words import learn_words
from .worth import Worth

logger = logging.getLogger(__name__)
_PROSE_DISCOUNT = 3


@dataclass
class Options:
    style_rules: list[StyleRule]
    most_syllables: int = 6000
    vectors: bool = True
    seed: int = 1
    prose: Sequence[Path] = ()
    worth: Worth | None = None


def _prose_rows(passages: Iterable[Passage], picker: TopicPicker) -> tuple[list[str], NDArray[np.int32]]:
    """The symbols that the prose has, and its rows as positions among them: the vocabulary is not settled yet."""
    numbers: defaultdict[str, int] = defaultdict(count().__next__)
    rows = array("i")
    for passage in passages:
        rows.extend(map(numbers.__getitem__, [*to_prose_row(passage, picker.of_prose(passage)), "</s>"]))
    return list(numbers), np.asarray(rows)


def write_text_files(
    splits: Splits, folder: Path, options: Options, base: tuple[Vocabulary, Lexicon] | None = None
) -> None:
    """Write each split as `NAME.jsonl` and as rows in `NAME.txt`, with all that binarising and training need.

    With a `base`, its lexicon is kept and its vocabulary extended.
    """
    logger.info("choosing topics")
    vocabulary, lexicon = base or (Vocabulary.empty(), Lexicon(learn_words(splits["train"], options.seed)))
    picker = TopicPicker(lexicon)
    uses: Counter[str] = Counter()
    for name, stanzas in splits.items():
        assign_styles(stanzas, options.style_rules)
        with (
            (folder / f"{name}.txt").open("w", encoding="utf-8") as rows,
            (folder / f"{name}.jsonl").open("wb") as records,
        ):
            for stanza in tqdm(stanzas, name, unit=" stanzas", disable=None):
                row = to_row(stanza, picker.of_stanza(stanza))
                if name == "train":
                    uses.update(row)
                rows.write(" ".join(row) + "\n")
                records.write(stanza.to_json())
    lexicon.save(folder / LEXICON_FILE)
    Fingerprint.of(
        hash_lines([line for stanza in stanzas for line in stanza.lines]) for stanzas in splits.values()
    ).save(folder / FINGERPRINT_FILE)
    if options.prose:
        held_out = (stanza for name, stanzas in splits.items() if name != "train" for stanza in stanzas)
        passages = list(find_prose(options.prose, splits["train"], held_out))
        if not passages:
            raise InputError("no passage of prose was found")
        symbols, prose = _prose_rows(passages, picker)
        # Verse is what will be written, so its syllables come first.
        uses.update(dict(zip(symbols, (np.bincount(prose) // _PROSE_DISCOUNT).tolist(), strict=True)))
    vocabulary = vocabulary.extended(+uses, options.most_syllables)
    if options.prose:
        ids = np.array(vocabulary.encode(symbols), np.min_scalar_type(len(vocabulary)))
        np.save(folder / PROSE_FILE, ids[prose])
    if options.worth:
        np.save(
            folder / WEIGHTS_FILE.format("train"), options.worth.weights(stanza.lines for stanza in splits["train"])
        )
    if options.worth and options.prose:
        np.save(folder / WEIGHTS_FILE.format("prose"), options.worth.weights(passages, are_stanzas=False))
    vocabulary.save(folder / DICTIONARY_FILE)
    if options.vectors:
        np.save(folder / VECTORS_FILE, train_vectors(splits["train"], vocabulary.symbols, options.seed))
