"""Weights to start training from."""

from dataclasses import replace
from pathlib import Path

import torch
from torch import nn

from ..composing.model import Model
from ..errors import InputError
from ..networks.base import Network
from ..networks.decoder import networks_of
from ..vocabulary.symbols import Vocabulary
from .store import load_array


def start_from_vectors(embedding: nn.Embedding, path: Path) -> None:
    if not path.is_file():
        raise InputError(
            f"{path} is missing: run `tibpoem prepare` without --no-vectors, or train with --embeddings random"
        )
    vectors = torch.from_numpy(load_array(path)).float()
    if len(vectors) != embedding.num_embeddings:
        raise InputError(f"{path} was made for another dictionary")
    known = vectors.any(1)
    vectors = nn.functional.normalize(vectors[known] - vectors[known].mean(0))
    # Principal components fit the vectors to any width; dimensions beyond theirs stay random.
    vectors = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[: embedding.embedding_dim].T
    rotation = torch.linalg.qr(torch.randn(vectors.shape[1], vectors.shape[1])).Q
    embedding.weight.data[known, : vectors.shape[1]] = vectors @ rotation


@torch.no_grad()
def start_from_model(network: Network, vocabulary: Vocabulary, base: Model) -> None:
    """Copy `base`'s weights. Syllables that it lacks start near the mean of its rarest."""
    known = len(base.vocabulary)
    if vocabulary.symbols[:known] != base.vocabulary.symbols:
        raise InputError("the data's dictionary must begin with that of the model to start from")
    source = next((other for other in networks_of(base.decoders).values() if type(other) is type(network)), None)
    if source is None or replace(source.config, dropout=network.config.dropout) != network.config:
        raise InputError("the model to start from has another architecture or other sizes")
    for new, old in zip(network.parameters(), source.parameters(), strict=True):
        new[: len(old)] = old
        if len(new) > len(old):
            new[known:] = old[known * 3 // 4 :].mean(0) + 0.3 * new[known:]
