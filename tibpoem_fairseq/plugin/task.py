"""The `tibetan_poem` task."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from fairseq.dataclass import ChoiceEnum, FairseqDataclass
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationTask
from omegaconf import II, MISSING

from ..corpus.vocabulary import DICTIONARY_FILE, Vocabulary
from ..errors import InputError
from ..networks.options import option
from .dictionary import PoemDictionary
from .mix import Mix, parse_weights
from .models import PoemModel
from .store import StanzaStore
from .views import Hints, LineView, StanzaView

POEM_MODULES = ChoiceEnum(["wpm", "spm", "cpm", "stanza"])


@dataclass
class TibetanPoemConfig(FairseqDataclass):
    data: str = option(MISSING, "a folder made by `tibpoem prepare`")
    poem_module: POEM_MODULES = option("spm", "which view of the stanzas to use")
    style_weights: str = option("", "how often styles are seen, as in song=2,tantra=0.3; others weigh 1")
    late_style_weights: str = option("", "the weights from --late-epoch on")
    late_epoch: int = option(0, "the first epoch with the late weights; 0 for never")
    epoch_share: float = option(1.0, "the part of a pass over the data that counts as an epoch")
    style_share: float = option(0.6, "share of training stanzas given their style")
    topic_share: float = option(0.4, "share of training stanzas given topics")
    template_share: float = option(0.1, "share of training stanzas with syllables fixed ahead")
    previous_share: float = option(0.1, "share of training stanzas that follow on from the one before")
    eval_with_topics: bool = option(False, "give the stanza model a topic and the style outside training")
    eval_bleu: bool = option(False, "report BLEU in validation")
    seed: int = II("common.seed")
    train_subset: str = II("dataset.train_subset")


@register_task("tibetan_poem", dataclass=TibetanPoemConfig)
class TibetanPoemTask(TranslationTask):
    @classmethod
    def load_dictionary(cls, filename: str) -> PoemDictionary:
        return PoemDictionary(Vocabulary.load(Path(filename)))

    @classmethod
    def setup_task(cls, cfg: TibetanPoemConfig, **kwargs: Any) -> "TibetanPoemTask":
        dictionary = cls.load_dictionary(str(Path(cfg.data) / DICTIONARY_FILE))
        return cls(cfg, dictionary, dictionary)

    def has_sharded_data(self, split: str) -> bool:
        return True  # makes fairseq load the training set anew, with that epoch's draw

    def load_dataset(self, split: str, epoch: int = 1, combine: bool = False, **kwargs: Any) -> None:
        cfg, module = self.cfg, str(self.cfg.poem_module)
        store = StanzaStore(Path(cfg.data) / split)
        training = split == cfg.train_subset
        if training:
            early, late = (parse_weights(text, self.tgt_dict.vocabulary) for text in (cfg.style_weights, cfg.late_style_weights))
            rows = Mix(early, late if cfg.late_epoch else early, cfg.late_epoch or 1, cfg.epoch_share).draw(store, epoch, cfg.seed)
            hints = Hints(cfg.style_share, cfg.topic_share, cfg.template_share, cfg.previous_share)
        else:
            rows = np.arange(len(store))
            hints = Hints(cfg.eval_with_topics, cfg.eval_with_topics, 0, 0)
        if module == "stanza":
            self.datasets[split] = StanzaView(store, rows, hints, cfg.seed * 100_003 + epoch, training)
        else:
            self.datasets[split] = LineView(store, rows, module, training)

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        model = super().build_model(cfg, from_checkpoint)
        if isinstance(model, PoemModel) and not from_checkpoint:
            model.start_training(Path(self.cfg.data))
        return model

    def max_positions(self) -> None:
        return None
