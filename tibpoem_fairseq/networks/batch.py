"""Rows of ids as one tensor."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..vocabulary.symbols import PAD_ID


def padded_ids(rows: Sequence[Sequence[int]]) -> NDArray[np.int64]:
    batch = np.full((len(rows), max(map(len, rows))), PAD_ID, np.int64)
    for index, row in enumerate(rows):
        batch[index, : len(row)] = row
    return batch


def padded(rows: Sequence[Sequence[int]]) -> Tensor:
    return torch.from_numpy(padded_ids(rows))
