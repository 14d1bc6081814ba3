"""The one search loop. A decoder proposes, rules forbid, and a chooser picks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from ..decoding.decoder import Cache, Decoder, Floats, Ids, Mask, known
from ..vocabulary.symbols import PAD_ID

_GROUP = 8  # columns


@dataclass
class Draft:
    """Rows being written. Each belongs to a job, whose rows stand together."""

    metre: int
    beats: Ids  # (B, T); beats fixed ahead are already there, and open places hold padding
    jobs: Ids  # (B,)
    log_probs: Floats  # (B, T); minus infinity where a row met a dead end
    scores: Floats  # (B,): the sum of what a judge gave its finished lines
    place: int = 0  # the next to write
    blocked_by: dict[int, set[str]] = field(default_factory=dict)  # for each job, the demands that ended its rows

    @classmethod
    def of(cls, metre: int, beats: Ids, place: int = 0) -> "Draft":
        log_probs = np.zeros(beats.shape, np.float32)
        return cls(metre, beats.copy(), np.arange(len(beats)), log_probs, np.zeros(len(beats), np.float32), place)

    @property
    def totals(self) -> Floats:
        return self.log_probs.sum(1)

    def select(self, rows: Ids) -> "Draft":
        own = (self.beats[rows], self.jobs[rows], self.log_probs[rows], self.scores[rows])
        return Draft(self.metre, *own, self.place, self.blocked_by)

    def tally(self, weights: NDArray[np.int8], candidates: Ids) -> NDArray[np.int8]:
        """For each of `candidates` (B, K), the sum of `weights` (B, T) over the places where it stands in its row."""
        size = max(candidates.max(), self.beats.max()) + 1
        starts = size * np.arange(len(self.beats))[:, None]
        sums = np.zeros(size * len(self.beats), np.int8)
        np.add.at(sums, (starts + self.beats).ravel(), weights.ravel())
        return sums[starts + candidates]


class Forbidden(NamedTuple):
    candidates: Mask  # (B, K)
    rows: Mask | None = None  # (B,): those that are to be given up, whatever comes next


class Rule(Protocol):
    @property
    def demand(self) -> str:
        """What it asks for, as in "no syllable fits <demand>"."""

    def forbids(self, draft: Draft, candidates: Ids) -> Forbidden | None:
        """Which of `candidates` (B, K), likeliest first, may not stand at `draft.place`. It changes nothing."""


class Chooser(Protocol):
    shortlist: int  # how many of the likeliest beats it wants to see
    least_allowed: int  # with fewer than these left by the rules, a longer list is tried

    def choose(self, draft: Draft, log_probs: Floats) -> tuple[Ids, Ids]:
        """The rows that go on, and the column of `log_probs` (B, K) that each takes."""


class Judge(Protocol):
    reads_on: bool  # whether it needs the network to read the last line too, which takes one more step

    def __call__(self, draft: Draft, after: Floats) -> Floats:
        """A score for each row's line that has just ended. `after` (B, V) is the network's latest prediction."""


def _promising(log_probs: Floats, count: int) -> Ids:
    """Some columns (B, K) that include each row's `count` largest values.

    Those can only be in the `count` groups of columns with the largest maxima, which are much quicker to find.
    """
    rows, size = log_probs.shape
    groups = size // _GROUP
    if groups < 4 * count:
        return np.broadcast_to(np.arange(size), log_probs.shape)
    maxima = log_probs[:, : _GROUP * groups].reshape(rows, _GROUP, groups).max(1)
    best = np.argpartition(maxima, -count, 1)[:, -count:, None] + groups * np.arange(_GROUP)
    rest = np.arange(_GROUP * groups, size)
    return np.concatenate([best.reshape(rows, -1), np.broadcast_to(rest, (rows, len(rest)))], 1)


def _likeliest(log_probs: Floats, count: int) -> tuple[Ids, Floats]:
    """The columns of each row's `count` largest values, largest first, and those values."""
    rows, columns = np.arange(len(log_probs))[:, None], _promising(log_probs, count)
    values = log_probs.take(columns + rows * log_probs.shape[1])
    best = np.argpartition(values, -count, 1)[:, -count:]
    best = best[rows, np.argsort(-values[rows, best], 1, kind="stable")]
    return columns[rows, best], values[rows, best]


def _allowed(log_probs: Floats, draft: Draft, rules: Sequence[Rule], count: int) -> tuple[Ids, Floats, Mask]:
    """The likeliest beats, with minus infinity for those forbidden; and the rows that a rule gave up."""
    candidates, scores = _likeliest(log_probs, count)
    verdicts = {rule.demand: verdict for rule in rules if (verdict := rule.forbids(draft, candidates))}
    given_up = np.zeros(len(scores), bool)
    for verdict in verdicts.values():
        scores[verdict.candidates] = -np.inf
        if verdict.rows is not None:
            given_up |= verdict.rows
    if count == log_probs.shape[1]:
        for row in np.flatnonzero(np.isinf(scores).all(1)) if verdicts else ():
            forbidden = np.stack([verdict.candidates[row] for verdict in verdicts.values()])
            # The rules to blame are those that alone stand in some candidate's way.
            blamed = forbidden[:, forbidden.sum(0) == forbidden.sum(0).min()].any(1)
            draft.blocked_by.setdefault(int(draft.jobs[row]), set()).update(np.array(list(verdicts))[blamed].tolist())
    scores[given_up] = -np.inf
    return candidates, scores, given_up


def _shortlist(log_probs: Floats, draft: Draft, rules: Sequence[Rule], chooser: Chooser) -> tuple[Ids, Floats]:
    """Rules see a few beats, and the whole vocabulary only in the rows where they leave too few."""
    size, fixed = log_probs.shape[1], draft.beats[:, draft.place]
    width, is_open = min(chooser.shortlist, size), fixed == PAD_ID
    candidates, scores, given_up = _allowed(log_probs, draft, rules, width)
    is_short = is_open & ~given_up & np.isfinite(draft.totals) & (np.isfinite(scores).sum(1) < chooser.least_allowed)
    if len(rows := np.flatnonzero(is_short)):
        every_id, every_score, _ = _allowed(log_probs[rows], draft.select(rows), rules, size)
        columns, scores[rows] = _likeliest(every_score, width)
        candidates[rows] = np.take_along_axis(every_id, columns, 1)
    if len(rows := np.flatnonzero(~is_open)):
        candidates[rows], scores[rows] = fixed[rows, None], -np.inf
        scores[rows, 0] = log_probs[rows, known(fixed[rows], size)]
    return candidates, scores


def search(
    decoder: Decoder,
    cache: Cache,
    draft: Draft,
    rules: Sequence[Rule],
    chooser: Chooser,
    judge: Judge | None = None,
) -> Draft:
    """Fill every open place from `draft.place` on. Each finished line is shown to `judge` before the next is begun."""
    first = draft.place
    while draft.place < draft.beats.shape[1]:
        predicted, cache = decoder.step(cache, draft.beats[:, : draft.place])
        if judge and draft.place > first and not draft.place % draft.metre:
            draft.scores += judge(draft, predicted)
        candidates, log_probs = _shortlist(predicted, draft, rules, chooser)
        parents, columns = chooser.choose(draft, log_probs)
        if not np.array_equal(parents, np.arange(len(candidates))):
            cache = decoder.reorder(cache, parents)
        draft = draft.select(parents)
        draft.beats[:, draft.place] = candidates[parents, columns]
        draft.log_probs[:, draft.place] = log_probs[parents, columns]
        draft.place += 1
    if judge:
        draft.scores += judge(draft, decoder.step(cache, draft.beats)[0] if judge.reads_on else predicted[parents])
    return draft
