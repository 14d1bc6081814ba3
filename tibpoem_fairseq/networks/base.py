"""What the search, the scorer and fairseq need of any network."""

from abc import ABC, abstractmethod
from typing import Any

import torch
from torch import Tensor, nn

from ..vocabulary.symbols import METRE_OFFSET
from .output import SyllableOutput

State = dict[str, Tensor]  # every tensor has one row a hypothesis


def metres_of(source: Tensor) -> Tensor:
    return source[:, 0] - METRE_OFFSET


def select_rows(state: State, rows: Tensor) -> State:
    return {name: tensor.index_select(0, rows) for name, tensor in state.items()}


class Dropout(nn.Dropout):
    def __call__(self, x: Tensor) -> Tensor:
        """When decoding one input, the call that does nothing would cost as much as one that does something."""
        return super().__call__(x) if self.training and self.p else x


class Network(nn.Module, ABC):
    """Reads a source from `vocabulary.rows`, and predicts beats one after another.

    `previous` (B, T) is `</s>` and then the beats so far. `ahead` (B, T) holds the beats that are
    fixed in advance and padding elsewhere; a network may ignore it.
    """

    config: Any
    embedding: nn.Embedding
    output: SyllableOutput
    later_weights: tuple[str, ...] = ()

    @abstractmethod
    def start(self, source: Tensor, ahead: Tensor | None = None) -> State:
        """The state before the first beat."""

    @abstractmethod
    def advance(self, state: State, previous: Tensor, done: int) -> tuple[Tensor, State]:
        """Hidden vectors (B, T - done, D) and the new state, given a state that has read `done` of `previous`."""

    @abstractmethod
    def attention_weights(self, source: Tensor, previous: Tensor) -> Tensor:
        """(B, T, S) over the source or, where the network attends to itself, (B, T, T)."""

    def with_later_weights(self, weights: dict[str, Tensor], prefix: str = "") -> dict[str, Tensor]:
        """`weights` from format 1, with those added since at the values that change nothing."""
        return {prefix + name: torch.zeros_like(self.get_parameter(name)) for name in self.later_weights} | weights

    def forward(self, source: Tensor, previous: Tensor, ahead: Tensor | None = None) -> Tensor:
        return self.advance(self.start(source, ahead), previous, 0)[0]


def new_embedding(size: int, width: int) -> nn.Embedding:
    """Rows of about unit length, which suits both the input and the tied output."""
    embedding = nn.Embedding(size, width)
    nn.init.normal_(embedding.weight, std=width**-0.5)
    return embedding
