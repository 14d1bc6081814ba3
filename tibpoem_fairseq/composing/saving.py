"""Writing a model folder, which takes torch."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors.numpy import save

from ..networks.base import Network
from ..networks.decoder import networks_of
from ..networks.graphs import derive_graphs
from ..networks.storage import describe, weights_of
from ..vocabulary.fingerprint import FINGERPRINT_FILE
from ..vocabulary.symbols import DICTIONARY_FILE
from .folder import DESCRIPTION_FILE, FORMAT, PRECEDENTS_FILE, checksum
from .model import Model


def _save_network(network: Network, folder: Path, module: str, int8: bool) -> dict[str, Any]:
    weights = weights_of(network, int8)
    (folder / f"{module}.safetensors").write_bytes(
        save(dict(weights))
    )  # `save_file` leaves it readable by its owner alone
    graphs = derive_graphs(network, weights)
    for name, (graph, _) in graphs.items():
        (folder / f"{module}.{name}.onnx").write_bytes(graph)
    return describe(network) | {"graphs": {name: wanted for name, (_, wanted) in graphs.items()}}


def save_model(model: Model, folder: Path, int8: bool = False) -> None:
    """Into an empty folder."""
    networks = {
        module: _save_network(network, folder, module, int8) for module, network in networks_of(model.decoders).items()
    }
    model.vocabulary.save(folder / DICTIONARY_FILE)
    for number, fingerprint in enumerate(model.own_lines, 1):
        fingerprint.save(folder / f"{number}.{FINGERPRINT_FILE}")
    if model.precedents:
        model.precedents.fingerprint.save(folder / PRECEDENTS_FILE)
    description = {
        "format": FORMAT,
        "default_style": model.default_style,
        "metres": model.metres,
        "search": asdict(model.settings),
        "ranker": asdict(model.ranker),
        "networks": networks,
        "dictionary_digest": model.vocabulary.digest(),
        "own_syllables": model.own_syllables,
        "checksums": {path.name: checksum(path) for path in sorted(folder.glob("[!.]*"))},
    }
    rows = (f"  {json.dumps(name)}: {json.dumps(value, ensure_ascii=False)}" for name, value in description.items())
    (folder / DESCRIPTION_FILE).write_text("{\n" + ",\n".join(rows) + "\n}\n", encoding="utf-8")
