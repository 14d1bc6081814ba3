"""Ways to pick the next beat. Each starts with one row a job and widens it."""

from collections.abc import Sequence

import numpy as np

from ..prosody.feet import foot_starts
from ..vocabulary.symbols import PAD_ID
from .decoders import Ids
from .ranking import Ranking
from .search import Draft, Mask, Scores

_RARE_MARGIN = 1.0  # nats


class Beam:
    def __init__(self, jobs: int, width: int) -> None:
        self.jobs, self.width = jobs, width
        self.least_allowed, self.shortlist = width, width + 6

    def _totals(self, draft: Draft, scores: Scores) -> Scores:
        return (draft.totals[:, None] + scores).reshape(self.jobs, -1)

    def wants_rare(self, draft: Draft, scores: Scores, rare: Scores) -> Mask:
        """No rare syllable is likelier than all of them together, so this leaves out none that would be chosen."""
        last_chosen = np.sort(self._totals(draft, scores), 1)[:, -self.width :][:, 0]
        return draft.totals + rare > last_chosen[draft.jobs]

    def choose(self, draft: Draft, candidates: Ids, scores: Scores) -> tuple[Ids, Ids]:
        totals = self._totals(draft, scores)
        best = np.argsort(-totals, 1, kind="stable")[:, : self.width]
        return np.divmod((best + np.arange(self.jobs)[:, None] * totals.shape[1]).ravel(), scores.shape[1])


class Sampling:
    """Independent samples. Each job has its own random numbers, so its batch-mates cannot change it.

    Samples that agree so far share a row of the draft, and so cost the network only one.
    """

    least_allowed = 1

    def __init__(
        self, seeds: Sequence[Sequence[int]], width: int, temperature: float, top_k: int, top_p: float = 1.0
    ) -> None:
        self.seeds, self.width, self.temperature, self.shortlist, self.top_p = seeds, width, temperature, top_k, top_p
        self.rows = np.arange(len(seeds)).repeat(width)  # of each sample
        self.draws = np.empty((0, 0))

    def wants_rare(self, draft: Draft, scores: Scores, rare: Scores) -> Mask:
        return np.ones(len(rare), bool)

    def _draw(self, draft: Draft, scores: Scores) -> Ids:
        """A column for each sample."""
        if not self.draws.size:
            shape = (self.width, draft.beats.shape[1])
            self.draws = np.concatenate([np.random.default_rng(seed).random(shape) for seed in self.seeds])
        weights = np.exp((scores - np.maximum(scores.max(1, keepdims=True), -1e30)) / self.temperature)
        if self.top_p < 1:
            weights *= weights.cumsum(1) - weights < self.top_p * weights.sum(1, keepdims=True)
        bounds = weights.cumsum(1, np.float64)[self.rows]
        return (bounds > (self.draws[:, draft.place] * bounds[:, -1])[:, None]).argmax(1)

    def _share_rows(self, rows: Ids, columns: Ids) -> tuple[Ids, Ids]:
        distinct, self.rows = np.unique(rows * self.shortlist + columns, return_inverse=True)
        return np.divmod(distinct, self.shortlist)

    def choose(self, draft: Draft, candidates: Ids, scores: Scores) -> tuple[Ids, Ids]:
        return self._share_rows(self.rows, self._draw(draft, scores))


class RankedSampling(Sampling):
    """After each foot but the last, the better half of a job's samples take the place of the rest."""

    def __init__(
        self, seeds: Sequence[Sequence[int]], width: int, temperature: float, top_k: int, ranking: Ranking
    ) -> None:
        super().__init__(seeds, width, temperature, top_k)
        self.ranking = ranking
        self.merits = np.zeros(len(seeds), np.float32)  # of each row: all that it is ranked by but fluency

    def wants_rare(self, draft: Draft, scores: Scores, rare: Scores) -> Mask:
        """Their chance is spread over thousands, so one is seldom drawn unless together they rival the best common one."""
        return rare > scores.max(1) - _RARE_MARGIN

    def _survivors(self, draft: Draft, standing: Scores) -> Ids:
        order = np.argsort(-standing.reshape(-1, self.width), 1, kind="stable")
        survivors = order[:, np.arange(self.width) % max(self.width // 2, 1)]
        # Given text adds no variety, but shows which samples lead into it; so none is dropped before it.
        ahead = draft.beats[self.rows[:: self.width], draft.place + 1 : draft.place + 3]
        survivors[(ahead != PAD_ID).all(1)] = np.arange(self.width)
        return (survivors + self.width * np.arange(len(order))[:, None]).ravel()

    def choose(self, draft: Draft, candidates: Ids, scores: Scores) -> tuple[Ids, Ids]:
        appeal = self.ranking.appeal(draft, candidates)
        rows, columns = self.rows, self._draw(draft, scores + appeal)
        if (draft.place + 1) % draft.metre in foot_starts(draft.metre):
            standing = (draft.totals + self.merits)[rows] + scores[rows, columns] + appeal[rows, columns]
            survivors = self._survivors(draft, standing)
            rows, columns = rows[survivors], columns[survivors]
        rows, columns = self._share_rows(rows, columns)
        self.merits = self.merits[rows] + appeal[rows, columns]
        return rows, columns
