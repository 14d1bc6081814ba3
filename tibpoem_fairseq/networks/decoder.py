"""A network run by torch: for checkpoints, GPUs, and model folders that have no graphs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import cast

import torch
from torch import Tensor

from ..decoding.decoder import Cache, Decoder, Floats, Ids, after_start, known
from ..errors import InputError
from .base import Network, select_rows


class TorchDecoder(Decoder):
    has_own_threads = True

    def __init__(self, network: Network) -> None:
        self.network, self.device = network, network.embedding.weight.device
        self.best_rows = 384 if self.device.type == "cpu" else 4096

    def tensor(self, ids: Ids) -> Tensor:
        return torch.as_tensor(known(ids, self.network.embedding.num_embeddings), device=self.device)

    def _log_probs(self, hidden: Tensor) -> Floats:
        return self.network.output.log_probs(hidden).cpu().numpy()

    @torch.inference_mode()
    def start(self, source: Ids, ahead: Ids | None = None) -> Cache:
        return Cache(self.network.start(self.tensor(source), None if ahead is None else self.tensor(ahead)))

    @torch.inference_mode()
    def step(self, cache: Cache, beats: Ids) -> tuple[Floats, Cache]:
        hidden, state = self.network.advance(cache.state, self.tensor(after_start(beats)), cache.done)
        return self._log_probs(hidden[:, -1]), Cache(state, beats.shape[1] + 1)

    @torch.inference_mode()
    def reorder(self, cache: Cache, rows: Ids) -> Cache:
        return replace(cache, state=select_rows(cache.state, torch.as_tensor(rows, device=self.device)))

    @torch.inference_mode()
    def score(self, source: Ids, beats: Ids) -> Floats:
        return self._log_probs(self.network(self.tensor(source), self.tensor(after_start(beats[:, :-1]))))


def on_device(network: Network, device: str) -> TorchDecoder:
    try:
        torch.ones(1, device=device).add(1).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise InputError(f"the device {device!r} cannot be used: {str(error).splitlines()[0]}") from None
    return TorchDecoder(network.to(device))


def networks_of(decoders: Mapping[str, Decoder]) -> dict[str, Network]:
    """The modules behind a model that was loaded with a torch device."""
    return {module: cast(TorchDecoder, decoder).network for module, decoder in decoders.items()}
