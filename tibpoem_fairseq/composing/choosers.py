"""Ways to pick the next beat. Each starts with one row a job and widens it."""

from collections.abc import Sequence

import numpy as np

from ..decoding.decoder import Floats, Ids
from .search import Draft

_SAMPLES_FOR_EACH_KEPT = 8


class Beam:
    def __init__(self, jobs: int, width: int) -> None:
        self.jobs, self.width = jobs, width
        self.least_allowed, self.shortlist = width, width + 6

    def choose(self, draft: Draft, log_probs: Floats) -> tuple[Ids, Ids]:
        totals = (draft.totals[:, None] + log_probs).reshape(self.jobs, -1)
        best = np.argsort(-totals, 1, kind="stable")[:, : self.width]
        return np.divmod((best + np.arange(self.jobs)[:, None] * totals.shape[1]).ravel(), log_probs.shape[1])


class Sampling:
    """Random samples. Each job has its own random numbers, so its batch-mates cannot change it.

    Samples that agree so far share a row of the draft, and so cost the network only one.
    """

    least_allowed = 1

    def __init__(
        self, seeds: Sequence[Sequence[int]], width: int, temperature: float, top_k: int, top_p: float = 1.0
    ) -> None:
        self.seeds, self.width, self.temperature, self.shortlist, self.top_p = seeds, width, temperature, top_k, top_p
        self.rows = np.arange(len(seeds)).repeat(width)  # of each sample
        self.draws = np.empty((0, 0))

    def _living_rows(self, log_probs: Floats) -> Ids:
        """A sample at a dead end goes on from the row of the next one of its job that is not."""
        rows = self.rows.reshape(-1, self.width)
        is_alive = np.isfinite(log_probs.max(1))[rows]
        if is_alive.all():
            return self.rows
        samples = np.arange(self.width)
        steps = is_alive[:, (samples[:, None] + samples) % self.width].argmax(2)
        return np.take_along_axis(rows, (samples + steps) % self.width, 1).ravel()

    def choose(self, draft: Draft, log_probs: Floats) -> tuple[Ids, Ids]:
        if not self.draws.size:
            shape = (self.width, draft.beats.shape[1])
            self.draws = np.concatenate([np.random.default_rng(seed).random(shape) for seed in self.seeds])
        weights = np.exp((log_probs - np.maximum(log_probs.max(1, keepdims=True), -1e30)) / self.temperature)
        if self.top_p < 1:
            weights *= weights.cumsum(1) - weights < self.top_p * weights.sum(1, keepdims=True)
        rows = self._living_rows(log_probs)
        bounds = weights.cumsum(1, np.float64)[rows]
        columns = (bounds > (self.draws[:, draft.place] * bounds[:, -1])[:, None]).argmax(1)
        distinct, self.rows = np.unique(rows * self.shortlist + columns, return_inverse=True)
        return np.divmod(distinct, self.shortlist)


class Culling(Sampling):
    """After each line, a job's samples all go on from the few of its rows that were judged best."""

    def __init__(self, seeds: Sequence[Sequence[int]], width: int, temperature: float, top_k: int) -> None:
        super().__init__(seeds, width, temperature, top_k)
        self.kept = -(-width // _SAMPLES_FOR_EACH_KEPT)

    def choose(self, draft: Draft, log_probs: Floats) -> tuple[Ids, Ids]:
        if self.draws.size and not draft.place % draft.metre:
            is_dead = np.isinf(draft.totals) | np.isinf(log_probs.max(1))
            best_first = np.lexsort((-draft.scores, is_dead, draft.jobs))
            starts = np.searchsorted(draft.jobs, np.arange(len(self.seeds)))
            kept = np.bincount(draft.jobs, ~is_dead).astype(np.int64).clip(1, self.kept)
            self.rows = best_first[starts[:, None] + np.arange(self.width) % kept[:, None]].ravel()
        return super().choose(draft, log_probs)
