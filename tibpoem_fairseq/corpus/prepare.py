"""From stanzas to the text files, dictionary, lexicon and vectors of a data-bin folder."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA, beat_range
from .associations import Associations
from .duplicates import distinct
from .fingerprint import FINGERPRINT_FILE, Fingerprint, hash_lines
from .lexicon import LEXICON_FILE, Lexicon, learn_words
from .rows import to_row
from .split import hold_out, without_lines_of
from .stanza import Stanza, read_stanzas
from .styles import STYLE_NAME, StyleRule, assign_styles
from .vectors import VECTORS_FILE, train_vectors
from .vocabulary import DICTIONARY_FILE, METRES, Vocabulary

logger = logging.getLogger(__name__)
Splits = dict[str, list[Stanza]]
_FEWEST_STANZAS = 3


@dataclass
class Options:
    style_rules: list[StyleRule]
    most_syllables: int = 6000
    vectors: bool = True
    seed: int = 1


def _is_regular(stanza: Stanza) -> bool:
    metre = stanza.metre
    fits = all(len(line) == metre or metre in beat_range(line) for line in stanza.lines)
    return fits and len(stanza.lines) == LINES_IN_STANZA and metre in METRES


def regular_only(stanzas: Iterable[Stanza], origin: object) -> list[Stanza]:
    kept = []
    kept_previous = False
    total = 0
    for stanza in stanzas:
        total += 1
        stanza.follows &= kept_previous
        if stanza.style and not STYLE_NAME.fullmatch(stanza.style):
            raise InputError(f"{origin}: a style must be one word, not {stanza.style!r}")
        if kept_previous := _is_regular(stanza):
            kept.append(stanza)
    logger.info("%s: %d stanzas, of which %d are not four lines in one metre", origin, total, total - len(kept))
    if not kept:
        raise InputError(f"{origin} holds no stanza of four lines in one metre of {METRES[0]} to {METRES[-1]}")
    return kept


def load_regular(path: Path) -> list[Stanza]:
    return regular_only(tqdm(read_stanzas(path), path.name, unit=" stanzas", disable=None), path)


def make_splits(
    stanzas: list[Stanza], given: Splits, seed: int, held_out: tuple[str, ...] = ("valid", "test"), share: float = 0.05
) -> Splits:
    """Split what is not `given`. Given sets stay whole, and whatever shares a line with them goes."""
    unique = list(distinct(tqdm(stanzas, "duplicates", unit=" stanzas", disable=None)))
    logger.info("%d duplicates and near-duplicates removed", len(stanzas) - len(unique))
    missing = [name for name in held_out if name not in given]
    if missing and len(unique) < _FEWEST_STANZAS:
        raise InputError(f"{len(unique)} distinct stanzas are too few to split; at least {_FEWEST_STANZAS} are needed")
    rest, drawn = hold_out(unique, len(missing), seed, share)
    splits = dict(given)
    for name, members in [*zip(missing, drawn, strict=True), ("train", rest)]:
        splits[name] = without_lines_of(members, (stanza for others in splits.values() for stanza in others))
        if not splits[name]:
            raise InputError(f"no stanza is left for '{name}' once those sharing a line with another split are removed")
    logger.info(", ".join(f"{name}: {len(members)}" for name, members in splits.items()))
    return splits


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
