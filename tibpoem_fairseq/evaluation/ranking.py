"""Fitting a model's ranker to stanzas that were marked blind for sense."""

import logging
from collections.abc import Sequence

import numpy as np

from ..composing.model import Model
from ..composing.ranker import FEATURES, Ranker
from ..composing.scoring import each_line
from ..composing.threads import in_batches
from ..decoding.decoder import Floats, padded_ids
from ..documents.marks import Marked
from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA

logger = logging.getLogger(__name__)
_FEWEST_MARKS = 50
_FOLDS = 4


def features_of(model: Model, marked: Sequence[Marked]) -> Floats:
    """For each stanza, line and one of `FEATURES`."""

    def read(numbers: list[int]) -> list[Floats]:
        own = [marked[at] for at in numbers]
        sources = padded_ids([model.source_of(one.stanza) for one in own])
        beats = np.array([model.vocabulary.encode(one.stanza.beats) for one in own])
        lines = each_line(model, sources, beats, own[0].stanza.metre)
        return list(np.transpose([[feature(new) for feature in FEATURES.values()] for new in lines], (2, 0, 1)))

    return np.array(in_batches(read, [one.stanza.metre for one in marked], model.decoder, lambda _: 1))


def fit_ranker(model: Model, marked: Sequence[Marked]) -> Ranker:
    """The marks must be other than those that the network was trained on, or its verdict would seem infallible."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import GroupKFold, cross_val_predict

    subjects = [str((one.stanza.topics, one.stanza.occasion)) for one in marked]
    passed = np.array([one.passed for one in marked])
    if len(marked) < _FEWEST_MARKS or len(set(subjects)) < _FOLDS or len(np.unique(passed.all(1))) < 2:
        raise InputError(
            f"a ranker needs {_FEWEST_MARKS} marked stanzas on {_FOLDS} topics, some with sense and some without"
        )
    features = features_of(model, marked).reshape(passed.size, -1)
    means, spreads = features.mean(0), features.std(0).clip(1e-3)
    inputs = np.hstack([np.tile(np.eye(LINES_IN_STANZA), (len(marked), 1)), (features - means) / spreads])
    regression = LogisticRegression(C=0.1, fit_intercept=False, max_iter=500)
    folds = GroupKFold(_FOLDS).split(inputs, groups=np.repeat(subjects, LINES_IN_STANZA))
    predicted = cross_val_predict(regression, inputs, passed.ravel(), cv=folds, method="predict_log_proba")[:, 1]
    logger.info(
        "ranker on %d marks: area under the ROC curve %.2f on other topics; log probability alone %.2f",
        len(marked),
        *(roc_auc_score(passed.all(1), own.reshape(passed.shape).sum(1)) for own in (predicted, features[:, 0])),
    )
    offsets, weights = np.split(regression.fit(inputs, passed.ravel()).coef_[0], [LINES_IN_STANZA])
    weights = weights / spreads
    named, biases = ([float(f"{value:.4g}") for value in part] for part in (weights, offsets - weights @ means))
    return Ranker({name: weight for name, weight in zip(FEATURES, named, strict=True) if weight}, biases)
