"""From a hidden vector to the odds of each syllable."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from ..vocabulary.symbols import UNK_ID


class SyllableOutput(nn.Module):
    """A softmax in two levels: the `common` first ids and "another", then the rest.

    A thousand syllables are nine tenths of all verse, so training seldom computes the second level.
    """

    def __init__(self, embedding: nn.Embedding, common: int) -> None:
        super().__init__()
        self.embedding = embedding
        size, width = embedding.weight.shape
        self.common = common if 0 < common < size else size
        self.bias = nn.Parameter(torch.zeros(size))
        self.another = nn.Parameter(torch.zeros(1, width))
        self.another_bias = nn.Parameter(torch.full((1,), 3.0 if common else 0.0))

    def first_level(self, hidden: Tensor) -> Tensor:
        logits = F.linear(hidden, self.embedding.weight[: self.common], self.bias[: self.common])
        if self.common < len(self.bias):
            logits = torch.cat([logits, F.linear(hidden, self.another, self.another_bias)], -1)
        return logits.float().log_softmax(-1)

    def _second_level(self, hidden: Tensor) -> Tensor:
        logits = F.linear(hidden, self.embedding.weight[self.common :], self.bias[self.common :])
        return logits.float().log_softmax(-1)

    def log_probs(self, hidden: Tensor, first: Tensor | None = None) -> Tensor:
        """Of the whole vocabulary (..., V), from the `first` level's where those are known already."""
        first = self.first_level(hidden) if first is None else first
        if self.common == len(self.bias):
            return first
        return torch.cat([first[..., :-1], self._second_level(hidden) + first[..., -1:]], -1)

    def total_loss(self, hidden: Tensor, target: Tensor) -> Tensor:
        """The summed negative log probability of `target` (N,) after `hidden` (N, D)."""
        loss = F.nll_loss(self.first_level(hidden), target.clamp(max=self.common), reduction="sum")
        if self.common == len(self.bias):
            return loss
        rare = target >= self.common
        return loss + F.nll_loss(self._second_level(hidden[rare]), target[rare] - self.common, reduction="sum")


class Odds:
    """Log probabilities of each row's next syllable. The second level is computed only for rows that ask for it."""

    def __init__(self, output: SyllableOutput, hidden: Tensor) -> None:
        self._output, self._hidden, self._first = output, hidden, output.first_level(hidden)
        self.size = len(output.bias)
        self.common = self._first[:, : output.common]  # (B, C)
        self.rare = self._first[:, -1] if output.common < self.size else None  # (B,): all the others together

    def whole(self, rows: NDArray[np.int64]) -> Tensor:
        return self._output.log_probs(self._hidden[rows], self._first[rows])  # (N, V)

    def of(self, rows: NDArray[np.int64], ids: NDArray[np.int64]) -> Tensor:
        """Of one syllable in each of `rows`; one past the vocabulary counts as unknown."""
        ids = np.where(ids < self.size, ids, UNK_ID)
        log_probs = self._first[rows, np.minimum(ids, self._output.common)]
        if len(rare := np.flatnonzero(ids >= self._output.common)):
            log_probs[rare] = self.whole(rows[rare])[np.arange(len(rare)), ids[rare]]
        return log_probs
