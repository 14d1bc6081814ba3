"""Where a Transformer's keys and values are kept while a graph runs.

Each place that has been read takes one slot, and a row only lists its slots. Rows that began alike therefore share
them, and reordering rows copies none (compare Kwon et al., 2023).
"""

import numpy as np

from .decoder import Floats, Ids

_FEWEST_SLOTS, _SLOTS_A_ROW = 512, 40
_GROWTH = 4  # a slot takes no memory until it is used


class Pool:
    def __init__(self, rows: int, heads: int, width: int) -> None:
        """`heads` counts those for keys and those for values, in all blocks."""
        self.vectors: Floats = np.empty((_FEWEST_SLOTS + _SLOTS_A_ROW * rows, heads, width), np.float32)

    def add(self, slots: Ids, added: Floats) -> Ids:
        """`slots` (B, T) with one more each, which holds `added`. Whatever they do not list may be overwritten."""
        is_free = np.ones(len(self.vectors) + len(slots), bool)
        is_free[slots] = False
        new = np.flatnonzero(is_free)[: len(slots)]
        if new[-1] >= len(self.vectors):
            full, self.vectors = self.vectors, np.empty((_GROWTH * new[-1], *self.vectors.shape[1:]), np.float32)
            self.vectors[: len(full)] = full
        self.vectors[new] = added.reshape(len(new), *self.vectors.shape[1:])
        return np.concatenate([slots, new[:, None]], 1)
