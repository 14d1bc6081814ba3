"""A network as plain arrays and JSON, so that loading one can run no code."""

from dataclasses import asdict
from typing import Any

import torch
from torch import Tensor, nn

from ..decoding.weights import SCALE, Weights, as_floats
from .base import Network
from .bilstm import BiLSTMConfig, BiLSTMLuong
from .transformer import StanzaConfig, StanzaTransformer

_KINDS: dict[str, tuple[Any, Any]] = {
    "bilstm_luong": (BiLSTMLuong, BiLSTMConfig),
    "stanza_transformer": (StanzaTransformer, StanzaConfig),
}
_SMALLEST_QUANTISED = 30_000  # values; smaller tensors are sensitive and save little


def _quantised(name: str, weight: Tensor) -> dict[str, Tensor]:
    if weight.dim() != 2 or weight.numel() < _SMALLEST_QUANTISED:
        return {name: weight}
    scale = (weight.abs().amax(1, keepdim=True) / 127).clamp(min=1e-6).half()
    return {name: (weight / scale).round().clamp(-127, 127).to(torch.int8), name + SCALE: scale}


def weights_of(network: Network, int8: bool) -> Weights:
    tensors: dict[str, Tensor] = {}
    for name, parameter in network.named_parameters():  # lists a tied weight once
        weight = parameter.detach().float().cpu().contiguous()
        tensors |= _quantised(name, weight) if int8 else {name: weight}
    return {name: tensor.numpy() for name, tensor in tensors.items()}


def describe(network: Network) -> dict[str, Any]:
    """What `build_network` needs besides the weights."""
    kind = next(kind for kind, (network_class, _) in _KINDS.items() if isinstance(network, network_class))
    return {"kind": kind, "config": asdict(network.config)}


def build_network(description: dict[str, Any], weights: Weights, vocabulary_size: int) -> Network:
    network_class, config_class = _KINDS[description["kind"]]
    tensors = {name: torch.tensor(as_floats(weights, name)) for name in weights if not name.endswith(SCALE)}
    widest = max(max(tensor.shape) for tensor in tensors.values())
    for name, value in description["config"].items():
        # The file's own tensors bound what its description may make us allocate.
        if (
            name != "common_syllables"
            and isinstance(value, int)
            and value > (len(tensors) if "layers" in name else widest)
        ):
            raise ValueError(f"{name} is larger than its weights")
    network: Network = network_class(config_class(**description["config"]), vocabulary_size)
    if "gain" in tensors:  # format 1 lacks this gate, which at zero changes nothing
        tensors.setdefault("owed_gate", torch.zeros_like(tensors["gain"]))
    with torch.no_grad():
        for name, parameter in network.named_parameters():
            if tensors[name].shape != parameter.shape:
                raise ValueError(f"{name} has shape {tuple(tensors[name].shape)}, not {tuple(parameter.shape)}")
            parameter.copy_(tensors[name])
    for layer in network.modules():
        if isinstance(layer, nn.Linear):  # stored by columns, a matrix multiplies a few rows a fifth faster
            layer.weight.data = layer.weight.data.T.contiguous().T
    return network.eval()
