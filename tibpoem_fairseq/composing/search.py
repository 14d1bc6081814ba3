"""The one search loop. A decoder proposes, rules forbid, and a chooser picks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..networks.output import Odds
from ..vocabulary.symbols import PAD_ID
from .decoders import Decoder, Ids

Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]


@dataclass
class Draft:
    """Rows being written. Each belongs to a job, whose rows stand together."""

    metre: int
    beats: Ids  # (B, T); beats fixed ahead are already there, and open places hold padding
    jobs: Ids  # (B,)
    log_probs: Scores  # (B, T)
    totals: Scores  # (B,): their sum; minus infinity once the rules have given a row up
    place: int = 0  # the next to write
    blocked_by: dict[int, set[str]] = field(default_factory=dict)  # for each job, why rows died

    @classmethod
    def of(cls, metre: int, beats: Ids, place: int = 0) -> "Draft":
        log_probs = np.zeros(beats.shape, np.float32)
        return cls(metre, beats.copy(), np.arange(len(beats)), log_probs, log_probs.sum(1), place)

    def select(self, rows: Ids) -> "Draft":
        own = (self.beats[rows], self.jobs[rows], self.log_probs[rows], self.totals[rows])
        return Draft(self.metre, *own, self.place, self.blocked_by)

    def tally(self, weights: NDArray[np.int8], candidates: Ids) -> NDArray[np.int8]:
        """For each of `candidates` (B, K), the sum of `weights` (B, T) over the places where it stands in its row."""
        size = max(candidates.max(), self.beats.max()) + 1
        starts = size * np.arange(len(self.beats))[:, None]
        sums = np.zeros(size * len(self.beats), np.int8)
        np.add.at(sums, (starts + self.beats).ravel(), weights.ravel())
        return sums[starts + candidates]

    def write(self, beats: Ids, log_probs: Scores) -> None:
        self.beats[:, self.place], self.log_probs[:, self.place] = beats, log_probs
        self.totals += log_probs
        self.place += 1


class Rule(Protocol):
    demand: str  # what it asks for, as in "no syllable fits <demand>"

    def forbids(self, draft: Draft, candidates: Ids) -> Mask | None:
        """Which of `candidates` (B, K) may not stand at `draft.place`; None for none."""


class Chooser(Protocol):
    shortlist: int  # how many of the likeliest beats it wants to see
    least_allowed: int  # with fewer than these left by the rules, the whole vocabulary is searched

    def wants_rare(self, draft: Draft, scores: Scores, rare: Scores) -> Mask:
        """Which rows must see rare syllables too, given the common ones' `scores` and the `rare` ones' together."""

    def choose(self, draft: Draft, candidates: Ids, scores: Scores) -> tuple[Ids, Ids]:
        """The rows that go on, and the column of `scores` that each takes."""


def _apply(rules: Sequence[Rule], draft: Draft, candidates: Ids, scores: Scores) -> dict[str, Mask]:
    masks = {rule.demand: mask for rule in rules if (mask := rule.forbids(draft, candidates)) is not None}
    for mask in masks.values():
        np.copyto(scores, -np.inf, where=mask)
    return masks


def _likeliest(log_probs: Tensor, width: int) -> tuple[Ids, Scores]:
    if (missing := width - log_probs.shape[1]) > 0:  # sampling may ask for more than there are common ones
        candidates, scores = _likeliest(log_probs, log_probs.shape[1])
        extra = ((0, 0), (0, missing))
        return np.pad(candidates, extra), np.pad(scores, extra, constant_values=-np.inf)
    values, indices = log_probs.topk(width)
    return indices.cpu().numpy(), values.cpu().numpy()


def _allowed(log_probs: Tensor, draft: Draft, rules: Sequence[Rule], width: int) -> tuple[Ids, Scores]:
    candidates, scores = _likeliest(log_probs, width)
    _apply(rules, draft, candidates, scores)
    return candidates, scores


def _allowed_of_all(log_probs: Tensor, draft: Draft, rules: Sequence[Rule], width: int) -> tuple[Ids, Scores]:
    scores = log_probs.cpu().numpy()
    masks = _apply(rules, draft, np.broadcast_to(np.arange(scores.shape[1]), scores.shape), scores)
    for row in np.flatnonzero(np.isinf(scores).all(1)):
        forbidden = np.stack([np.broadcast_to(mask, scores.shape)[row] for mask in masks.values()])
        # The rules to blame are those that alone stand in some candidate's way.
        blamed = forbidden[:, forbidden.sum(0) == forbidden.sum(0).min()].any(1)
        draft.blocked_by.setdefault(int(draft.jobs[row]), set()).update(np.array(list(masks))[blamed].tolist())
    return _likeliest(torch.from_numpy(scores), width)


def _shortlist(odds: Odds, draft: Draft, rules: Sequence[Rule], chooser: Chooser) -> tuple[Ids, Scores]:
    """The likeliest beats of each row and their log probabilities.

    Rules see a few common beats; then, in the rows that need it, a few of all; then all.
    """
    width, fixed = min(chooser.shortlist, odds.size), draft.beats[:, draft.place]
    is_open = fixed == PAD_ID
    if is_open.any():
        candidates, scores = _allowed(odds.common, draft, rules, width)
    else:
        candidates, scores = np.zeros((len(fixed), 1), np.int64), np.zeros((len(fixed), 1), np.float32)
    if len(given := np.flatnonzero(~is_open)):
        candidates[given], scores[given] = fixed[given, None], -np.inf
        scores[given, 0] = odds.of(given, fixed[given]).cpu().numpy()
    is_open &= np.isfinite(draft.totals)
    if odds.rare is not None:
        rows = np.flatnonzero(is_open & chooser.wants_rare(draft, scores, odds.rare.cpu().numpy()))
        if len(rows):
            candidates[rows], scores[rows] = _allowed(odds.whole(rows), draft.select(rows), rules, width)
    if len(rows := np.flatnonzero(is_open & (np.isfinite(scores).sum(1) < chooser.least_allowed))):
        candidates[rows], scores[rows] = _allowed_of_all(odds.whole(rows), draft.select(rows), rules, width)
    return candidates, scores


@torch.inference_mode()
def search(decoder: Decoder, draft: Draft, rules: Sequence[Rule], chooser: Chooser) -> Draft:
    """Fill every open place from `draft.place` on."""
    while draft.place < draft.beats.shape[1]:
        candidates, scores = _shortlist(decoder.odds(draft.beats[:, : draft.place]), draft, rules, chooser)
        parents, columns = chooser.choose(draft, candidates, scores)
        draft = draft.select(parents)
        draft.write(candidates[parents, columns], scores[parents, columns])
        decoder.select(parents)
    return draft
