"""What the search, the scorer and fairseq need of any network."""

from abc import ABC, abstractmethod
from typing import Any

from torch import Tensor, nn

from ..vocabulary.symbols import METRE_OFFSET
from .output import SyllableOutput

State = dict[str, Tensor]  # every tensor has one row a hypothesis


def metres_of(source: Tensor) -> Tensor:
    return source[:, 0] - METRE_OFFSET


def select_rows(state: State, rows: Tensor) -> State:
    return {name: tensor.index_select(0, rows) for name, tensor in state.items()}


class Network(nn.Module, ABC):
    """Reads a source from `vocabulary.rows`, and predicts beats one after another.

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
        """Hidden vectors (B, T - done, D) and the new state, given a state that has read `done` of `previous`.

        `done` may be -1, for all but the last.
        """

    @abstractmethod
    def attention_weights(self, source: Tensor, previous: Tensor) -> Tensor:
        """(B, T, S) over the source or, where the network attends to itself, (B, T, T)."""

    def forward(self, source: Tensor, previous: Tensor, ahead: Tensor | None = None) -> Tensor:
        return self.advance(self.start(source, ahead), previous, 0)[0]


def new_embedding(size: int, width: int) -> nn.Embedding:
    """Rows of about unit length, which suits both the input and the tied output."""
    embedding = nn.Embedding(size, width)
    nn.init.normal_(embedding.weight, std=width**-0.5)
    return embedding
