"""What the search and the scorer need of a network, whatever runs it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..vocabulary.symbols import EOS_ID, PAD_ID, UNK_ID

Ids = NDArray[np.int64]
Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Cache:
    """What a network keeps of the rows that it has read. A step uses it up, and any that it was reordered from."""

    state: dict[str, Any]
    done: int = 0  # predictions made so far


class Decoder(ABC):
    best_rows = 144  # in a batch; more would take memory, and save no time
    has_own_threads = False  # or each core may be given a batch

    @abstractmethod
    def start(self, source: Ids, ahead: Ids | None = None) -> Cache:
        """Before the first beat. `ahead` (B, T) has the beats that are fixed in advance, and padding elsewhere."""

    @abstractmethod
    def step(self, cache: Cache, beats: Ids) -> tuple[Floats, Cache]:
        """Log probabilities (B, V) of the beat after `beats` (B, T), which are at least one more than the last step saw."""

    @abstractmethod
    def reorder(self, cache: Cache, rows: Ids) -> Cache:
        """Go on with these rows, in this order."""

    def score(self, source: Ids, beats: Ids) -> Floats:
        """The same (B, T, V) for every place of `beats` (B, T), given those before it and told nothing ahead.

        Rows are read as one for as long as they agree, as the stanzas of one search mostly do.
        """
        _, firsts, groups = np.unique(source, return_index=True, return_inverse=True, axis=0)
        cache, groups, steps = self.start(source[firsts]), groups.ravel(), []
        for place, column in enumerate(beats.T):
            log_probs, cache = self.step(cache, beats[firsts, :place])
            steps.append(log_probs[groups])
            _, branches, branch_of = np.unique(groups << 32 | column, return_index=True, return_inverse=True)
            if len(branches) > len(firsts):
                cache, firsts, groups = self.reorder(cache, groups[branches]), branches, branch_of
        return np.stack(steps, 1)


def padded_ids(rows: Sequence[Sequence[int]]) -> Ids:
    batch = np.full((len(rows), max(map(len, rows))), PAD_ID, np.int64)
    for index, row in enumerate(rows):
        batch[index, : len(row)] = row
    return batch


def known(ids: Ids, vocabulary_size: int) -> Ids:
    """The user's own syllables have ids past the vocabulary, and a network sees them as unknown."""
    return np.where(ids < vocabulary_size, ids, UNK_ID)


def after_start(beats: Ids) -> Ids:
    return np.concatenate([np.full((len(beats), 1), EOS_ID), beats], 1)
