"""Fitting a model's ranker to stanzas that were marked blind for sense."""

import json
import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ..composing.model import Model
from ..composing.ranker import FEATURES, Ranker
from ..composing.scoring import as_candidates
from ..composing.threads import in_batches
from ..decoding.decoder import Floats, padded_ids
from ..documents.stanza_file import read_stanzas
from ..documents.text import read_rows
from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA, to_beats
from ..prosody.stanza import Stanza

logger = logging.getLogger(__name__)
_FEWEST_MARKS = 50
_FOLDS = 5
_HIDDEN_SCALE = 0.15  # shrinks the hundreds of hidden features more than the few named ones
_PENALTY = 30.0


@dataclass
class Marked:
    stanza: Stanza
    mark: int  # 0 to 2; an ill-omened stanza has 0


def read_marks(path: Path) -> list[Marked]:
    stanzas = list(read_stanzas(path))
    rows = [json.loads(row) for row in read_rows(path) if row.strip()]
    if any(row.get("mark") not in (0, 1, 2) for row in rows):
        raise InputError(f'each stanza of {path} needs a "mark" of 0, 1 or 2, as `tibpoem tally -o` writes')
    return [
        Marked(stanza, 0 if row.get("ill_omened") else row["mark"]) for stanza, row in zip(stanzas, rows, strict=True)
    ]


def _beats(stanza: Stanza) -> list[str]:
    return [beat for line in stanza.lines for beat in to_beats(line, stanza.metre)]


def features_of(model: Model, stanzas: list[Stanza]) -> Floats:
    """For each stanza, the named features and then the hidden ones."""
    encode = model.vocabulary.encode

    def source(stanza: Stanza) -> list[int]:
        style = stanza.style if stanza.style in model.styles else model.default_style
        occasion = stanza.occasion if stanza.occasion in model.occasions else ""
        return model.source(stanza.metre, list(map(encode, stanza.topics)), style, occasion)

    def read(numbers: list[int]) -> list[Floats]:
        own = [stanzas[at] for at in numbers]
        beats = np.array([encode(_beats(stanza)) for stanza in own])
        found = as_candidates(model, padded_ids(list(map(source, own))), beats)
        return list(np.column_stack([*(feature(found) for feature in FEATURES.values()), found.hidden]))

    return np.array(in_batches(read, [stanza.metre for stanza in stanzas], model.decoder, lambda _: 1))


def _centred(values: NDArray[np.floating], groups: NDArray[np.int64]) -> NDArray[np.floating]:
    sums = np.zeros((groups.max() + 1, *values.shape[1:]))
    np.add.at(sums, groups, values)
    return values - (sums.T / np.bincount(groups)).T[groups]


def fit_ranker(model: Model, marked: list[Marked]) -> Ranker:
    """By ridge regression on how each stanza differs from the others on its topic, as those that are ranked do."""
    from sklearn.linear_model import Ridge
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import GroupKFold, cross_val_predict

    marked = [one for one in marked if len(_beats(one.stanza)) == LINES_IN_STANZA * one.stanza.metre]
    subjects = [str((one.stanza.topics, one.stanza.occasion)) for one in marked]
    groups, marks = np.unique(subjects, return_inverse=True)[1], np.array([one.mark for one in marked], float)
    if len(marked) < _FEWEST_MARKS or len(set(subjects)) < _FOLDS or len(set(marks == 2)) < 2:
        raise InputError(
            f"a ranker needs {_FEWEST_MARKS} marked stanzas on {_FOLDS} topics, some with sense and some without"
        )
    features = _centred(features_of(model, [one.stanza for one in marked]), groups)
    scales = np.where(np.arange(features.shape[1]) < len(FEATURES), 1, _HIDDEN_SCALE) / features.std(0).clip(1e-6)
    regression, inputs, target = Ridge(_PENALTY), features * scales, _centred(marks, groups)
    predicted = cross_val_predict(regression, inputs, target, groups=groups, cv=GroupKFold(_FOLDS))
    areas = (roc_auc_score(marks == 2, scores) for scores in (predicted, features[:, 0]))
    logger.info(
        "ranker on %d marks: area under the ROC curve %.2f on other topics; log probability alone %.2f",
        len(marks),
        *areas,
    )
    weights = [float(f"{weight:.4g}") for weight in regression.fit(inputs, target).coef_ * scales]
    return Ranker(dict(zip(FEATURES, weights, strict=False)), weights[len(FEATURES) :])
