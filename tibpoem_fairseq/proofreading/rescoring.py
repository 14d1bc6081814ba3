"""What a network makes of corrections. It reads each passage once, and branches off for a few beats at each likely one."""

import numpy as np

from ..decoding.decoder import Decoder, Ids, Mask
from ..vocabulary.symbols import PAD_ID
from .confusions import Kind
from .suspects import Suspects
from .weights import MOST_AT_A_PLACE, REACH, WEIGHTS


def _shortlisted(suspects: Suspects, least: float) -> Ids:
    """Of corrections at one place. Until the network has read on, the table of pairs speaks for it."""
    estimates = suspects.scores() + WEIGHTS["gain_after"] * suspects.evidence["pair_gain_after"]
    likely = np.flatnonzero(estimates > least)
    likely = likely[np.lexsort((-estimates[likely], suspects.passage[likely]))]
    passages = suspects.passage[likely]
    return likely[np.arange(len(likely)) - passages.searchsorted(passages) < MOST_AT_A_PLACE]


def _last_places(suspects: Suspects, beats: Ids, metre: int) -> Ids:
    """Only the verb, at the end of the line, tells an agent from an owner."""
    is_case = np.isin(suspects.kind, (Kind.AGENTIVE, Kind.GENITIVE))
    last = np.maximum(suspects.place + REACH, is_case * (suspects.place // metre * metre + metre - 1))
    return np.minimum(last, (beats != PAD_ID).sum(1)[suspects.passage] - 1)


def rescore(decoder: Decoder, sources: Ids, beats: Ids, metre: int, suspects: Suspects, least: float) -> Suspects:
    """Those `suspects` of the padded passages `beats` (B, T) that promise the `least` score, with all their evidence."""
    size, last = len(beats), _last_places(suspects, beats, metre)
    here, after = np.zeros((2, len(last)), np.float32)
    suspects.evidence |= {"gain_here": here, "gain_after": after}
    is_rescored: Mask = np.zeros(len(last), bool)
    # The batch is the passages as written, and then a row for each correction in `live`.
    cache, texts, live = decoder.start(sources), beats, np.empty(0, np.int64)
    for place in range(last.max(initial=-1) + 1):
        log_probs, cache = decoder.step(cache, texts[:, :place])
        written = log_probs[np.arange(len(texts)), texts[:, place]]
        after[live] += written[size:] - written[suspects.passage[live]]

        local = np.arange(*suspects.place.searchsorted([place, place + 1]))
        passages = suspects.passage[local]
        here[local] = log_probs[passages, suspects.right[local]] - written[passages]
        new = local[_shortlisted(suspects.select(local), least)]
        is_rescored[new] = True

        live = np.concatenate([live, new])
        rows = np.concatenate([np.arange(len(texts)), suspects.passage[new]])
        texts = texts[rows]
        texts[len(rows) - len(new) :, place] = suspects.right[new]
        goes_on = last[live] > place
        kept = np.concatenate([np.ones(size, bool), goes_on])
        cache, texts, live = decoder.reorder(cache, rows[kept]), texts[kept], live[goes_on]
    return suspects.select(is_rescored)
