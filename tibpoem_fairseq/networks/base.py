"""What the search, the scorer and fairseq need of any network."""

from abc import ABC, abstractmethod
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..corpus.vocabulary import METRE_OFFSET

State = dict[str, Tensor]  # every tensor has one row a hypothesis


def metres_of(source: Tensor) -> Tensor:
    return source[:, 0] - METRE_OFFSET


def select_rows(state: State, rows: Tensor) -> State:
    return {name: tensor.index_select(0, rows) for name, tensor in state.items()}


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

    def _first_level(self, hidden: Tensor) -> Tensor:
        logits = F.linear(hidden, self.embedding.weight[: self.common], self.bias[: self.common])
        if self.common < len(self.bias):
            logits = torch.cat([logits, F.linear(hidden, self.another, self.another_bias)], -1)
        return logits.float().log_softmax(-1)

    def _second_level(self, hidden: Tensor) -> Tensor:
        logits = F.linear(hidden, self.embedding.weight[self.common :], self.bias[self.common :])
        return logits.float().log_softmax(-1)

    def log_probs(self, hidden: Tensor) -> Tensor:
        first = self._first_level(hidden)
        if self.common == len(self.bias):
            return first
        return torch.cat([first[..., :-1], self._second_level(hidden) + first[..., -1:]], -1)  # (..., V)

    def total_loss(self, hidden: Tensor, target: Tensor) -> Tensor:
        """The summed negative log probability of `target` (N,) after `hidden` (N, D)."""
        loss = F.nll_loss(self._first_level(hidden), target.clamp(max=self.common), reduction="sum")
        if self.common == len(self.bias):
            return loss
        rare = target >= self.common
        return loss + F.nll_loss(self._second_level(hidden[rare]), target[rare] - self.common, reduction="sum")


class Network(nn.Module, ABC):
    """Reads a source from `corpus.rows`, and predicts beats one after another.

    `previous` (B, T) is `</s>` and then the beats so far. `ahead` (B, T) holds the beats that are
    fixed in advance and padding elsewhere; a network may ignore it.
    """

    config: Any
    embedding: nn.Embedding
    output: SyllableOutput

    @abstractmethod
    def start(self, source: Tensor, ahead: Tensor | None = None) -> State:
        """The state before the first beat."""

    @abstractmethod
    def advance(self, state: State, previous: Tensor, done: int) -> tuple[Tensor, State]:
        """Hidden vectors (B, T - done, D) and the new state, given a state that has read `done` of `previous`."""

    def forward(self, source: Tensor, previous: Tensor, ahead: Tensor | None = None) -> Tensor:
        return self.advance(self.start(source, ahead), previous, 0)[0]


def new_embedding(size: int, width: int) -> nn.Embedding:
    """Rows of about unit length, which suits both the input and the tied output."""
    embedding = nn.Embedding(size, width)
    nn.init.normal_(embedding.weight, std=width**-0.5)
    return embedding
