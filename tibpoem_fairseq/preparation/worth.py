"""How much a stanza or passage is worth training on, learnt from a labelled sample of the corpus."""

import logging
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..documents.text import read_rows
from ..errors import InputError
from ..script.lines import Line, write_word

logger = logging.getLogger(__name__)
Text = Sequence[Line]
# How often each kind is seen: a whole thought; a fragment; ritual, almanac, recipes, lists and garbled text.
_WEIGHTS = {"whole": 1.0, "fragment": 0.4, "technical": 0.1}
_FEWEST_LABELS = 10  # of each kind
_BATCH = 20_000


def text_hash(lines: Text) -> str:
    """Names a labelled stanza without quoting it."""
    return f"{zlib.crc32('/'.join(map(write_word, lines)).encode()):08x}{zlib.crc32(write_word(lines[0]).encode()):08x}"


def read_labels(path: Path) -> dict[str, str]:
    labels = {}
    for number, row in enumerate(read_rows(path), 1):
        if row.strip() and not row.startswith("#"):
            code, label = [*row.split(), ""][:2]
            if label not in _WEIGHTS:
                raise InputError(f"{path}, row {number}: expected a stanza's hash and one of {', '.join(_WEIGHTS)}")
            labels[code] = label
    return labels


def _features(lines: Text) -> list[str]:
    """Its syllables and their pairs show the subject; how its lines begin and end, whether it is whole."""
    edges = [f"^{lines[0][0]}", f"1{lines[0][-1]}", *[f"${lines[-1][-1]}"] * 3]
    return [*edges, *(one for line in lines for one in (*line, *map("".join, pairwise(line))))]


class Worth:
    def __init__(self, labels: dict[str, str], stanzas: Iterable[Text]) -> None:
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import cross_val_score
        from sklearn.pipeline import make_pipeline

        found = {code: lines for lines in stanzas if (code := text_hash(lines)) in labels}
        kinds = [labels[code] for code in found]
        if min(map(kinds.count, _WEIGHTS)) < _FEWEST_LABELS:
            raise InputError(
                f"only {len(found)} of the {len(labels)} labelled stanzas are among these, too few to learn from"
            )
        self.classifier = make_pipeline(TfidfVectorizer(analyzer=_features, min_df=2), LogisticRegression(C=5))
        areas = cross_val_score(self.classifier, list(found.values()), kinds, scoring="roc_auc_ovr")
        logger.info(
            "learnt from %d labelled stanzas; cross-validated area under the ROC curve %.2f", len(found), areas.mean()
        )
        self.classifier.fit(list(found.values()), kinds)

    def weights(self, texts: Iterable[Text], are_stanzas: bool = True) -> NDArray[np.float32]:
        """With a mean of 1. Prose is cut anywhere, so it loses nothing for being a fragment."""
        by_kind = _WEIGHTS if are_stanzas else _WEIGHTS | {"fragment": _WEIGHTS["whole"]}
        values = np.array([by_kind[kind] for kind in self.classifier.classes_])
        weights = np.concatenate([self.classifier.predict_proba(batch) @ values for batch in _batches(iter(texts))])
        return (weights / weights.mean()).astype(np.float32)


def _batches(texts: Iterator[Text]) -> Iterator[list[Text]]:
    while batch := list(islice(texts, _BATCH)):
        yield batch
