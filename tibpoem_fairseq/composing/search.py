"""The one search loop. A decoder proposes, rules forbid, and a chooser picks."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..corpus.vocabulary import PAD_ID, UNK_ID
from .decoders import Decoder, Ids

Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]


@dataclass
class Draft:
    """Rows being written. Each belongs to a job, whose rows stand together."""

    metre: int
    beats: Ids  # (B, T); beats fixed ahead are already there, and open places hold padding
    jobs: Ids  # (B,)
    log_probs: Scores  # (B, T); minus infinity once the rules have left a row nothing
    place: int = 0  # the next to write
    blocked_by: dict[int, set[str]] = field(default_factory=dict)  # for each job, why rows died

    @classmethod
    def of(cls, metre: int, beats: Ids, place: int = 0) -> "Draft":
        return cls(metre, beats.copy(), np.arange(len(beats)), np.zeros(beats.shape, np.float32), place)

    def select(self, rows: Ids) -> "Draft":
        return replace(self, beats=self.beats[rows], jobs=self.jobs[rows], log_probs=self.log_probs[rows])


class Rule(Protocol):
    demand: str  # what it asks for, as in "no syllable fits <demand>"

    def forbids(self, draft: Draft, candidates: Ids) -> Mask | None:
        """Which of `candidates` (B, K) may not stand at `draft.place`; None for none."""


class Chooser(Protocol):
    shortlist: int  # how many of the likeliest beats it wants to see
    least_allowed: int  # with fewer than these left by the rules, the whole vocabulary is searched

    def choose(self, draft: Draft, candidates: Ids, scores: Scores) -> tuple[Ids | None, Ids]:
        """The rows that go on (None for all, as they are), and the column of `scores` that each takes."""


def _apply(rules: Sequence[Rule], draft: Draft, candidates: Ids, scores: Scores) -> dict[str, Mask]:
    masks = {rule.demand: mask for rule in rules if (mask := rule.forbids(draft, candidates)) is not None}
    for mask in masks.values():
        np.copyto(scores, -np.inf, where=mask)
    return masks


def _note_dead_ends(draft: Draft, scores: Scores, masks: dict[str, Mask]) -> None:
    for row in np.flatnonzero(np.isinf(scores).all(1) & np.isfinite(draft.log_probs).all(1)):
        forbidden = np.stack([np.broadcast_to(mask, scores.shape)[row] for mask in masks.values()])
        # The rules to blame are those that alone stand in some candidate's way.
        blamed = forbidden[:, forbidden.sum(0) == forbidden.sum(0).min()].any(1)
        draft.blocked_by.setdefault(int(draft.jobs[row]), set()).update(np.array(list(masks))[blamed].tolist())


def _shortlist(log_probs: Tensor, draft: Draft, rules: Sequence[Rule], chooser: Chooser) -> tuple[Ids, Scores]:
    """The likeliest beats of each row and their log probabilities. Rules see only these few, unless they leave too few."""
    size = log_probs.shape[1]
    width = min(chooser.shortlist, size)
    fixed = draft.beats[:, draft.place]
    is_open = fixed == PAD_ID
    if not is_open.any():
        candidates, scores = np.zeros((len(fixed), 1), np.int64), np.zeros((len(fixed), 1), np.float32)
    else:
        scores, candidates = (part.cpu().numpy() for part in log_probs.topk(width))
        _apply(rules, draft, candidates, scores)
        if len(short := np.flatnonzero(is_open & (np.isfinite(scores).sum(1) < chooser.least_allowed))):
            few, every_score = draft.select(short), log_probs[short].cpu().numpy()
            masks = _apply(rules, few, np.broadcast_to(np.arange(size), every_score.shape), every_score)
            _note_dead_ends(few, every_score, masks)
            scores[short], candidates[short] = (part.numpy() for part in torch.from_numpy(every_score).topk(width))
    if len(given := np.flatnonzero(~is_open)):
        known = np.where(fixed[given] < size, fixed[given], UNK_ID)
        candidates[given], scores[given] = fixed[given, None], -np.inf
        scores[given, 0] = log_probs[given, known].cpu().numpy()
    return candidates, scores


@torch.inference_mode()
def search(decoder: Decoder, draft: Draft, rules: Sequence[Rule], chooser: Chooser) -> Draft:
    """Fill every open place from `draft.place` on."""
    while draft.place < draft.beats.shape[1]:
        candidates, scores = _shortlist(decoder.log_probs(draft.beats[:, : draft.place]), draft, rules, chooser)
        parents, columns = chooser.choose(draft, candidates, scores)
        if parents is None:
            parents = np.arange(len(columns))
        else:
            draft = draft.select(parents)
            decoder.select(parents)
        draft.beats[:, draft.place] = candidates[parents, columns]
        draft.log_probs[:, draft.place] = scores[parents, columns]
        draft.place += 1
    return draft
