"""Networks as the search sees them: rows of beats in, the next beat's log probabilities out."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..networks.base import Network, select_rows
from ..networks.batch import padded_ids
from ..networks.output import Odds
from ..vocabulary.rows import module_source
from ..vocabulary.symbols import EOS_ID, UNK_ID
from .model import Model

Ids = NDArray[np.int64]


class Decoder(Protocol):
    def odds(self, beats: Ids) -> Odds:
        """For the beat after `beats` (B, T). Each call sees more beats than the last."""

    def select(self, rows: Ids) -> None:
        """Go on with these rows, in this order."""


def for_network(network: Network, ids: Ids) -> Tensor:
    """On its device, with the user's own syllables, which have ids past its vocabulary, as unknown."""
    table = network.embedding.weight
    return torch.from_numpy(np.where(ids < len(table), ids, UNK_ID)).to(table.device)


def after_start(beats: Ids) -> Ids:
    return np.concatenate([np.full((len(beats), 1), EOS_ID), beats], 1)


class NetworkDecoder:
    def __init__(self, network: Network, source: Ids, ahead: Ids | None = None) -> None:
        self.network = network
        self.state = network.start(for_network(network, source), None if ahead is None else for_network(network, ahead))
        self.started = dict(self.state)
        self.done = 0
        self.rows = self.sources = np.arange(len(source))

    def _reorder(self) -> None:
        """What the network made of the sources is large, and moves only when a row changes its source."""
        changing = {name: part for name, part in self.state.items() if part is not self.started.get(name)}
        rows, sources = torch.as_tensor(self.rows, device=self.state["metre"].device), self.sources[self.rows]
        if not np.array_equal(sources, self.sources):
            self.started = select_rows({name: self.state[name] for name in self.state.keys() - changing}, rows)
        self.state, self.sources = self.started | select_rows(changing, rows), sources

    def odds(self, beats: Ids) -> Odds:
        if self.done:
            self._reorder()
        previous = for_network(self.network, after_start(beats))
        hidden, self.state = self.network.advance(self.state, previous, self.done)
        self.done = previous.shape[1]
        return Odds(self.network.output, hidden[:, -1])

    def select(self, rows: Ids) -> None:
        self.rows = rows


class ChainDecoder:
    """GTPM: WPM writes line 1 from the topic, SPM line 2 from line 1, and CPM each later line from two."""

    def __init__(self, model: Model, metre: int, topics: Sequence[Sequence[int]]) -> None:
        self.model, self.metre, self.topics = model, metre, list(topics)
        self.line = -1

    def _start_line(self, line: int, beats: Ids) -> None:
        module = self.model.module_for(line)
        assert module is not None
        rows = beats[:, : line * self.metre].reshape(len(beats), line, self.metre).tolist()
        topics = [()] * len(rows) if line else self.topics
        source = padded_ids([module_source(module, self.metre, *pair) for pair in zip(rows, topics, strict=True)])
        self.line, self.decoder = line, NetworkDecoder(self.model.networks[module], source)

    def odds(self, beats: Ids) -> Odds:
        line = beats.shape[1] // self.metre
        if line != self.line:
            self._start_line(line, beats)
        return self.decoder.odds(beats[:, line * self.metre :])

    def select(self, rows: Ids) -> None:
        self.decoder.select(rows)
