"""What an epoch of training, or a held-out split, is made of."""

from pathlib import Path

import numpy as np

from ..errors import InputError
from ..preparation.split import random_test_rows
from ..vocabulary.symbols import DICTIONARY_FILE, Vocabulary
from .config import TibetanPoemConfig
from .marked import MarkedView
from .mix import Mix, draw_epoch, parse_weights
from .store import ProseStore, StanzaStore
from .views import Blend, Hints, Indices, LineView, ProseView, StanzaView, View


def _view(
    store: StanzaStore, rows: Indices, vocabulary: Vocabulary, module: str, hints: Hints, seed: int | None = None
) -> View:
    """With a `seed` it is for training."""
    if module == "stanza":
        return StanzaView(store, rows, hints, vocabulary, seed or 0, seed is not None)
    return LineView(store, rows, module, vocabulary, seed is not None)


def held_out_view(prefix: Path, vocabulary: Vocabulary, module: str) -> View:
    """Each stanza is given its style and its first topic, as in writing."""
    store = StanzaStore(prefix)
    return _view(store, np.arange(len(store)), vocabulary, module, Hints(style=1, topics=1, template=0, previous=0))


def _rehearsed(folder: Path, vocabulary: Vocabulary) -> StanzaStore:
    store, symbols = StanzaStore(folder / "train"), Vocabulary.load(folder / DICTIONARY_FILE).symbols
    if symbols != vocabulary.symbols[: len(symbols)]:
        raise InputError(f"the data's dictionary must begin with that of {folder}: prepare it with --like {folder}")
    return store


def training_view(cfg: TibetanPoemConfig, vocabulary: Vocabulary, module: str, epoch: int) -> View:
    store, seed = StanzaStore(Path(cfg.data) / cfg.train_subset), cfg.seed * 100_003 + epoch
    early = parse_weights(cfg.style_weights, vocabulary)
    late = parse_weights(cfg.late_style_weights, vocabulary) if cfg.late_epoch else early
    rows = Mix(early, late, cfg.late_epoch or 1, cfg.epoch_share).draw(store, epoch, cfg.seed)
    rows = rows[np.isin(rows, random_test_rows(len(store), cfg.random_test), invert=True)]
    hints = Hints(cfg.style_share, cfg.topic_share, cfg.template_share, cfg.previous_share, cfg.all_topics)
    views = [_view(store, rows, vocabulary, module, hints, seed)]
    if cfg.rehearse:
        earlier = _rehearsed(Path(cfg.rehearse), vocabulary)
        rates = early[earlier.styles] * earlier.weights
        rates *= cfg.rehearse_ratio * cfg.epoch_share * len(store) / rates.sum()
        views.append(_view(earlier, draw_epoch(rates, epoch, cfg.seed + 1), vocabulary, module, Hints(), seed))
    if module != "stanza" and (cfg.prose_weight or cfg.marks):
        raise InputError("only a whole-stanza model can be trained on prose or on marks")
    if cfg.marks:
        views.append(MarkedView(Path(cfg.marks), vocabulary, cfg.marks_weight * cfg.epoch_share, epoch, cfg.seed))
    if cfg.prose_weight:
        prose = ProseStore(Path(cfg.data))
        rates = cfg.prose_weight * cfg.epoch_share * prose.weights
        views.append(ProseView(prose, draw_epoch(rates, epoch, cfg.seed), seed))
    return Blend(views) if len(views) > 1 else views[0]
