"""Ways to pick the next beat. Each starts with one row a job and widens it."""

from collections.abc import Sequence

import numpy as np

from ..corpus.vocabulary import PAD_ID
from .decoders import Ids
from .ranking import Ranking
from .search import Draft, Scores


class Beam:
    def __init__(self, jobs: int, width: int) -> None:
        self.jobs, self.width = jobs, width
        self.least_allowed, self.shortlist = width, width + 6

    def choose(self, draft: Draft, candidates: Ids, scores: Scores) -> tuple[Ids | None, Ids]:
        totals = (draft.log_probs.sum(1, keepdims=True) + scores).reshape(self.jobs, -1)
        best = np.argsort(-totals, 1, kind="stable")[:, : self.width]
        rows, columns = np.divmod(best + np.arange(self.jobs)[:, None] * totals.shape[1], scores.shape[1])
        return rows.ravel(), columns.ravel()


class Sampling:
    """Independent samples. Each job has its own random numbers, so its batch-mates cannot change it."""

    least_allowed = 1

    def __init__(
        self, seeds: Sequence[Sequence[int]], width: int, temperature: float, top_k: int, top_p: float = 1.0
    ) -> None:
        self.randoms = [np.random.default_rng(seed) for seed in seeds]
        self.width, self.temperature, self.shortlist, self.top_p = width, temperature, top_k, top_p

    def _parents(self, draft: Draft) -> Ids | None:
        rows = len(draft.beats)
        return np.arange(rows).repeat(self.width) if rows < len(self.randoms) * self.width else None

    def choose(self, draft: Draft, candidates: Ids, scores: Scores) -> tuple[Ids | None, Ids]:
        parents = self._parents(draft)
        logits = (scores if parents is None else scores[parents]).astype(np.float64) / self.temperature
        weights = np.exp(logits - np.maximum(logits.max(1, keepdims=True), -1e30))
        if self.top_p < 1:
            weights *= weights.cumsum(1) - weights < self.top_p * weights.sum(1, keepdims=True)
        bounds = weights.cumsum(1)
        draws = np.concatenate([random.random(self.width) for random in self.randoms])
        return parents, (bounds > (draws * bounds[:, -1])[:, None]).argmax(1)


class RankedSampling(Sampling):
    """Before each line, the best third of a job's samples take the place of the rest."""

    def __init__(
        self,
        seeds: Sequence[Sequence[int]],
        width: int,
        temperature: float,
        top_k: int,
        rank: Ranking,
    ) -> None:
        super().__init__(seeds, width, temperature, top_k)
        self.rank = rank

    def choose(self, draft: Draft, candidates: Ids, scores: Scores) -> tuple[Ids | None, Ids]:
        return super().choose(draft, candidates, scores + self.rank.appeal(draft, candidates))

    def _parents(self, draft: Draft) -> Ids | None:
        parents = super()._parents(draft)
        if parents is not None or draft.place % draft.metre:
            return parents
        order = np.argsort(-self.rank(draft).reshape(-1, self.width), 1, kind="stable")
        survivors = order[:, np.arange(self.width) % max(self.width // 3, 1)]
        # A line that is all given adds no variety, but shows which samples lead into it.
        is_given = (draft.beats[:: self.width, draft.place : draft.place + draft.metre] != PAD_ID).all(1)
        survivors[is_given] = np.arange(self.width)
        return (survivors + self.width * np.arange(len(order))[:, None]).ravel()
