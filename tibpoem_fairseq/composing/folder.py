"""Reading a model folder. `docs/formats.md` describes it."""

import json
import zlib
from functools import partial, reduce
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from ..decoding.decoder import Decoder
from ..decoding.weights import Weights
from ..errors import InputError
from ..resources import DATA
from ..vocabulary.fingerprint import Fingerprint, fingerprints_in
from ..vocabulary.rows import MODULES
from ..vocabulary.symbols import DICTIONARY_FILE, METRES, Vocabulary
from .model import Model, Settings, model_of
from .precedents import Precedents
from .ranker import Ranker

FORMAT = 2
DESCRIPTION_FILE = "model.json"
PRECEDENTS_FILE = "precedents.safetensors"
SHIPPED = DATA / "models"
GRAPHS = ("start", "step")


def model_folder(name: str | Path) -> Path:
    """A shipped model's name wins over a folder of that name; write ./NAME for the folder."""
    shipped = sorted(folder.name for folder in SHIPPED.glob("*") if folder.is_dir())
    if isinstance(name, str) and name in shipped:
        return SHIPPED / name
    if not (Path(name) / DESCRIPTION_FILE).is_file():
        raise InputError(
            f"no model {str(name)!r}: name one of {', '.join(shipped)}, or a folder made by `tibpoem export` or `tibpoem finetune`"
        )
    return Path(name)


def checksum(path: Path) -> int:
    """Of a text file's rows, since git may change their endings."""
    if path.suffix == ".txt":
        return zlib.crc32(path.read_bytes().replace(b"\r\n", b"\n"))
    with path.open("rb") as file:
        return reduce(lambda total, part: zlib.crc32(part, total), iter(partial(file.read, 1 << 16), b""), 0)


def _check_links(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_symlink() and not path.resolve().is_relative_to(folder.resolve()):
            raise ValueError(f"its {path.name} is a link to somewhere outside it")


def _check_files(folder: Path, checksums: dict[str, int]) -> None:
    for name, expected in checksums.items():
        if Path(name).name != name or checksum(folder / name) != expected:
            raise ValueError(f"its {name} is damaged")


def _decoder(folder: Path, module: str, description: dict[str, Any], size: int, device: str | None) -> Decoder:
    weights: Weights = load_file(folder / f"{module}.safetensors")
    if "graphs" in description and device is None:
        from ..decoding.graph import GraphDecoder

        graphs = {folder / f"{module}.{name}.onnx": description["graphs"][name] for name in GRAPHS}
        return GraphDecoder(graphs, weights, size)
    from ..networks.decoder import on_device
    from ..networks.storage import build_network

    # Format 1 has no checksums; a table of zeros is what a failed copy leaves.
    if (
        not all(np.isfinite(part).all() and (part.dtype != np.int8 or part.any()) for part in weights.values())
        or not weights["embedding.weight"].any()
    ):
        raise ValueError(f"its {module}.safetensors is damaged")
    return on_device(build_network(description, weights, size), device or "cpu")


def _read(folder: Path, device: str | None) -> Model:
    _check_links(folder)
    description = json.loads((folder / DESCRIPTION_FILE).read_text(encoding="utf-8-sig"))
    if description["format"] not in range(1, FORMAT + 1):
        raise ValueError(f"it has format {description['format']}, and this version reads up to {FORMAT}")
    facts: dict[str, Any] = {}
    if description["format"] > 1:
        _check_files(folder, description["checksums"])
        search = description["search"]
        facts = {
            "settings": Settings(**search | {name: tuple(search[name]) for name in ("samples", "temperatures")}),
            "ranker": Ranker(**description["ranker"]),
        }
        if PRECEDENTS_FILE in description["checksums"]:
            facts["precedents"] = Precedents(Fingerprint.load(folder / PRECEDENTS_FILE))
    vocabulary = Vocabulary.load(folder / DICTIONARY_FILE)
    if vocabulary.digest() != description["dictionary_digest"]:
        raise ValueError(f"its {DICTIONARY_FILE} is damaged, or is not the dictionary that it was trained with")
    networks = description["networks"]
    decoders = {
        name: _decoder(folder, name, networks[name], len(vocabulary), device) for name in MODULES if name in networks
    }
    if not decoders:
        raise ValueError("it has no network")
    return model_of(
        decoders,
        vocabulary,
        default_style=description["default_style"],
        metres=[metre for metre in METRES if metre in description["metres"]],
        own_lines=fingerprints_in(folder),
        own_syllables=list(description["own_syllables"]),
        **facts,
    )


def load_model(name: str | Path, torch_device: str | None = None) -> Model:
    """Run by ONNX Runtime; or by torch, where a `torch_device` is named or the folder has no graphs."""
    folder = model_folder(name)
    try:
        return _read(folder, torch_device)
    except (ValueError, LookupError, TypeError, AttributeError, RuntimeError, OSError, SafetensorError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"the model in {folder} cannot be used: {cause}") from None
