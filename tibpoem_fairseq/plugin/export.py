"""From fairseq checkpoints to a `Model`."""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from fairseq.models import MODEL_REGISTRY

from ..composing.model import Model, model_of
from ..errors import InputError
from ..networks.decoder import TorchDecoder
from ..vocabulary.fingerprint import fingerprints_in
from ..vocabulary.symbols import DICTIONARY_FILE, Vocabulary
from .dictionary import PoemDictionary
from .fixes import readable_checkpoint
from .migration import upgraded
from .models import PoemModel


def _read(path: Path) -> dict[str, Any]:
    with readable_checkpoint(path):
        state = torch.load(path, map_location="cpu", weights_only=True)
    weights = state.get("model") if isinstance(state, dict) else None
    if not isinstance(weights, dict) or "dictionary_digest" not in weights or "cfg" not in state:
        raise InputError(f"{path} is not a checkpoint of one of tibpoem's architectures")
    return upgraded(state)


def _section(state: dict[str, Any], name: str) -> Namespace:
    section = state["cfg"][name]
    return section if isinstance(section, Namespace) else Namespace(**section)


def model_from_checkpoints(paths: Sequence[Path], data: Path | None = None) -> tuple[Model, Path]:
    """The model, and the data folder that its dictionary came from."""
    states = list(map(_read, paths))
    data = data or Path(_section(states[0], "task").data)
    if not (data / DICTIONARY_FILE).is_file():
        raise InputError(
            f"{data / DICTIONARY_FILE} is missing: name the folder that the model was trained on with --data"
        )
    vocabulary = Vocabulary.load(data / DICTIONARY_FILE)
    networks = {}
    for path, state in zip(paths, states, strict=True):
        config = _section(state, "model")
        model_class: type[PoemModel] = MODEL_REGISTRY[getattr(config, "_name", None) or config.arch]
        model = model_class(model_class.build_network(config, len(vocabulary)), PoemDictionary(vocabulary))
        try:
            model.load_state_dict(state["model"])
        except InputError:
            raise InputError(f"{path} was trained with another dictionary than {data / DICTIONARY_FILE}") from None
        if model.poem_module in networks:
            raise InputError(f"{path} is a second {model.poem_module} checkpoint; give one of each module")
        networks[model.poem_module] = TorchDecoder(model.network.eval())
    return model_of(networks, vocabulary, own_lines=fingerprints_in(data)), data
