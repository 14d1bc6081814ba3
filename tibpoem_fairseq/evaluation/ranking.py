"""Fitting a model's ranker to stanzas that were marked blind for sense."""

import json
import logging
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..composing.model import Model
from ..composing.ranker import FEATURES, Ranker, each_line
from ..composing.scoring import score_rows
from ..composing.threads import in_batches
from ..decoding.decoder import Floats, padded_ids
from ..documents.stanza_file import read_stanzas
from ..documents.text import read_rows
from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA, to_beats
from ..prosody.stanza import Stanza

logger = logging.getLogger(__name__)
_FEWEST_MARKS = 50
_FOLDS = 4
_HIDDEN_SCALE = 0.1  # shrinks the hundreds of hidden features more than the few named ones
_INVERSE_PENALTY = 0.1
_LINES = range(1, LINES_IN_STANZA + 1)


@dataclass
class Marked:
    stanza: Stanza
    faulty_lines: Collection[int]  # from 1


def _faulty_lines(row: dict[str, Any]) -> Collection[int]:
    """A stanza that failed, with no line named, failed as a whole."""
    return () if row["mark"] == 2 and not row.get("ill_omened") else row.get("faulty_lines") or _LINES


def read_marks(path: Path) -> list[Marked]:
    stanzas = list(read_stanzas(path))
    rows = [json.loads(row) for row in read_rows(path) if row.strip()]
    if any(row.get("mark") not in (0, 1, 2) or not isinstance(row.get("faulty_lines", []), list) for row in rows):
        raise InputError(f'each stanza of {path} needs a "mark" of 0, 1 or 2, as `tibpoem tally -o` writes')
    return [Marked(stanza, _faulty_lines(row)) for stanza, row in zip(stanzas, rows, strict=True)]


def _beats(stanza: Stanza) -> list[str]:
    return [beat for line in stanza.lines for beat in to_beats(line, stanza.metre)]


def features_of(model: Model, stanzas: list[Stanza]) -> Floats:
    """For each stanza and line, the named features and then the hidden ones."""
    encode = model.vocabulary.encode

    def source(stanza: Stanza) -> list[int]:
        style = stanza.style if stanza.style in model.styles else model.default_style
        occasion = stanza.occasion if stanza.occasion in model.occasions else ""
        return model.source(stanza.metre, list(map(encode, stanza.topics)), style, occasion)

    def read(numbers: list[int]) -> list[Floats]:
        own = [stanzas[at] for at in numbers]
        beats = np.array([encode(_beats(stanza)) for stanza in own])
        lines = each_line(beats, *score_rows(model, padded_ids(list(map(source, own))), beats))
        by_line = [np.column_stack([*(feature(new) for feature in FEATURES.values()), new.hidden]) for new in lines]
        return list(np.stack(by_line, 1))

    return np.array(in_batches(read, [stanza.metre for stanza in stanzas], model.decoder, lambda _: 1))


def fit_ranker(model: Model, marked: list[Marked]) -> Ranker:
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import GroupKFold, cross_val_predict

    marked = [one for one in marked if len(_beats(one.stanza)) == LINES_IN_STANZA * one.stanza.metre]
    subjects = [str((one.stanza.topics, one.stanza.occasion)) for one in marked]
    passed = np.array([[line not in one.faulty_lines for line in _LINES] for one in marked])
    if len(marked) < _FEWEST_MARKS or len(set(subjects)) < _FOLDS or len(np.unique(passed.all(1))) < 2:
        raise InputError(
            f"a ranker needs {_FEWEST_MARKS} marked stanzas on {_FOLDS} topics, some with sense and some without"
        )
    features = features_of(model, [one.stanza for one in marked]).reshape(passed.size, -1)
    means = features.mean(0)
    scales = np.where(np.arange(len(means)) < len(FEATURES), 1, _HIDDEN_SCALE) / features.std(0).clip(1e-3)
    inputs = np.hstack([np.tile(np.eye(LINES_IN_STANZA), (len(marked), 1)), (features - means) * scales])
    regression = LogisticRegression(C=_INVERSE_PENALTY, fit_intercept=False, max_iter=500)
    folds = GroupKFold(_FOLDS).split(inputs, groups=np.repeat(subjects, LINES_IN_STANZA))
    predicted = cross_val_predict(regression, inputs, passed.ravel(), cv=folds, method="predict_log_proba")[:, 1]
    logger.info(
        "ranker on %d marks: area under the ROC curve %.2f on other topics; log probability alone %.2f",
        len(marked),
        *(roc_auc_score(passed.all(1), own.reshape(passed.shape).sum(1)) for own in (predicted, features[:, 0])),
    )
    offsets, weights = np.split(regression.fit(inputs, passed.ravel()).coef_[0], [LINES_IN_STANZA])
    weights = weights * scales
    named, hidden, biases = (
        [float(f"{value:.4g}") for value in part]
        for part in (*np.split(weights, [len(FEATURES)]), offsets - weights @ means)
    )
    return Ranker(dict(zip(FEATURES, named, strict=True)), hidden, biases)
