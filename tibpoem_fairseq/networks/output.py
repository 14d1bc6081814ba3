"""From a hidden vector to the log probability of each syllable."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..vocabulary.symbols import FAILED_ID, PASSED_ID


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

    def _first_level(self, hidden: Tensor, logits: Tensor) -> Tensor:
        if self.common < len(self.bias):
            logits = torch.cat([logits, F.linear(hidden, self.another, self.another_bias)], -1)
        return logits.float().log_softmax(-1)

    def log_probs(self, hidden: Tensor) -> Tensor:
        """Of the whole vocabulary (..., V)."""
        logits = F.linear(hidden, self.embedding.weight, self.bias)
        if self.common == len(self.bias):
            return self._first_level(hidden, logits)
        first = self._first_level(hidden, logits[..., : self.common])
        return torch.cat([first[..., :-1], logits[..., self.common :].float().log_softmax(-1) + first[..., -1:]], -1)

    def total_loss(self, hidden: Tensor, target: Tensor) -> Tensor:
        """The summed negative log probability of `target` (N,) after `hidden` (N, D)."""
        common = self.common
        weights, biases = (part.split([common, len(part) - common]) for part in (self.embedding.weight, self.bias))
        first = self._first_level(hidden, F.linear(hidden, weights[0], biases[0]))
        loss = F.nll_loss(first, target.clamp(max=common), reduction="sum")
        if common == len(self.bias):
            return loss
        rare = target >= common
        second = F.linear(hidden[rare], weights[1], biases[1]).float().log_softmax(-1)
        return loss + F.nll_loss(second, target[rare] - common, reduction="sum")

    def verdict_loss(self, hidden: Tensor, passed: Tensor) -> Tensor:
        """The same of whether the lines that end before `hidden` (N, D) were `passed` (N,) by a reader."""
        outputs = [FAILED_ID, PASSED_ID]
        logits = F.linear(hidden, self.embedding.weight[outputs], self.bias[outputs])
        return F.cross_entropy(logits.float(), passed, reduction="sum")
