"""The networks, wrapped as fairseq models."""

from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, ClassVar

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.models import BaseFairseqModel, FairseqEncoder, FairseqIncrementalDecoder, register_model
from torch import Tensor, nn

from ..composing.folder import load_model
from ..errors import InputError
from ..networks.base import Network, State, select_rows
from ..networks.bilstm import BiLSTMConfig, BiLSTMLuong
from ..networks.options import option
from ..networks.transformer import StanzaConfig, StanzaTransformer
from ..preparation.vectors import VECTORS_FILE
from ..vocabulary.rows import MODULES
from ..vocabulary.symbols import PAD_ID, Vocabulary
from .muon import TABLE
from .starting import start_from_model, start_from_vectors
from .tables import touch_only_rows_used
from .views import NO_VERDICT

_MOST_POSITIONS = 1024
_VERDICT_WEIGHT = 7.0  # a line's verdict counts as much as the syllables of a line


@dataclass
class EmbeddingConfig(FairseqDataclass):
    embeddings: str = option("word2vec", "word2vec to start from the data folder's vectors, or random")
    start_from: str = option("", "a model, as for `tibpoem write --model`, whose weights training starts from")


class _Encoder(FairseqEncoder):
    def __init__(self, network: Network, dictionary: Any) -> None:
        super().__init__(dictionary)
        self.start = network.start

    def forward(self, src_tokens: Tensor, src_lengths: Tensor | None = None, **unused: Any) -> State:
        return self.start(src_tokens)

    def reorder_encoder_out(self, encoder_out: State, new_order: Tensor) -> State:
        return select_rows(encoder_out, new_order)


class _Decoder(FairseqIncrementalDecoder):
    def __init__(self, network: Network, dictionary: Any) -> None:
        super().__init__(dictionary)
        self.advance, self.log_probs = network.advance, network.output.log_probs

    def forward(self, prev_output_tokens: Tensor, encoder_out: State, incremental_state: Any = None) -> Any:
        kept = self.get_incremental_state(incremental_state, "state")
        done = prev_output_tokens.shape[1] - 1 if kept else 0
        hidden, state = self.advance(kept or encoder_out, prev_output_tokens, done)
        self.set_incremental_state(incremental_state, "state", state)
        return self.log_probs(hidden), {"attn": [state.get("weights")]}

    def reorder_incremental_state(self, incremental_state: Any, new_order: Tensor) -> None:
        if kept := self.get_incremental_state(incremental_state, "state"):
            self.set_incremental_state(incremental_state, "state", select_rows(kept, new_order))


class PoemModel(BaseFairseqModel):
    network_class: ClassVar[Any]
    config_class: ClassVar[Any]
    poem_modules: ClassVar[tuple[str, ...]]

    def __init__(self, network: Network, dictionary: Any) -> None:
        super().__init__()
        self.network = network
        # Neither owns a parameter, so a checkpoint holds the network once.
        self.encoder, self.decoder = _Encoder(network, dictionary), _Decoder(network, dictionary)
        self.register_buffer("dictionary_digest", torch.tensor(dictionary.vocabulary.digest()))
        self.register_buffer("module_index", torch.tensor(MODULES.index(self.poem_modules[0])))
        for table in network.modules():
            if isinstance(table, nn.Embedding):
                table.weight.param_group = TABLE  # type: ignore[attr-defined]

    @property
    def poem_module(self) -> str:
        """The view that the model was last trained on."""
        return MODULES[int(self.module_index)]

    def set_poem_module(self, module: str) -> None:
        self.module_index.fill_(MODULES.index(module))

    def load_state_dict(self, state_dict: dict[str, Tensor], *args: Any, **kwargs: Any) -> Any:
        if state_dict.get("dictionary_digest", torch.tensor(-1)).item() != self.dictionary_digest.item():
            raise InputError("the checkpoint was trained with another dictionary than this data folder's")
        try:
            return super().load_state_dict(state_dict, *args, **kwargs)
        except RuntimeError:
            raise InputError("the checkpoint has another architecture or other sizes than this model") from None

    @classmethod
    def build_network(cls, cfg: Any, vocabulary_size: int) -> Network:
        sizes = {item.name: getattr(cfg, item.name, item.default) for item in fields(cls.config_class)}
        config = cls.config_class(**sizes)
        for name, value in asdict(config).items():
            least = 0 if name in ("common_syllables", "dropout") else 1
            if not isinstance(value, str) and not least <= value < (1 if name == "dropout" else float("inf")):
                raise InputError(f"{name} cannot be {value}")
        return cls.network_class(config, vocabulary_size)

    @classmethod
    def build_model(cls, cfg: Any, task: Any) -> "PoemModel":
        if cfg.embeddings not in ("word2vec", "random"):
            raise InputError(f"embeddings must be word2vec or random, not {cfg.embeddings!r}")
        model = cls(cls.build_network(cfg, len(task.target_dictionary)), task.target_dictionary)
        model.wants_vectors, model.start_from = cfg.embeddings == "word2vec", getattr(cfg, "start_from", "")
        model.compiles = getattr(cfg, "compile_blocks", False)
        return model

    def start_training(self, data: Path, vocabulary: Vocabulary) -> None:
        touch_only_rows_used(self.network)
        if self.compiles and isinstance(self.network, StanzaTransformer):
            for block in self.network.blocks:
                block.compile(dynamic=True)
        if self.start_from:
            start_from_model(self.network, vocabulary, load_model(self.start_from, "cpu"))
        elif self.wants_vectors:
            start_from_vectors(self.network.embedding, data / VECTORS_FILE)

    def forward(
        self,
        src_tokens: Tensor,
        src_lengths: Tensor,
        prev_output_tokens: Tensor,
        loss_of: Tensor | None = None,
        verdicts: Tensor | None = None,
        **optional: Tensor,
    ) -> Any:
        """Log probabilities, as fairseq's criterions expect; or, given a target, only its loss."""
        hidden = self.network(src_tokens, prev_output_tokens, **optional)
        if loss_of is None:
            return self.network.output.log_probs(hidden), {"attn": [None]}
        scored = loss_of != PAD_ID
        loss = self.network.output.total_loss(hidden[scored], loss_of[scored])
        if verdicts is not None:
            judged = verdicts != NO_VERDICT
            loss = loss + _VERDICT_WEIGHT * self.network.output.verdict_loss(hidden[judged], verdicts[judged])
        return loss

    def max_positions(self) -> tuple[int, int]:
        return _MOST_POSITIONS, _MOST_POSITIONS

    def max_decoder_positions(self) -> int:
        return _MOST_POSITIONS


@dataclass
class PaperConfig(EmbeddingConfig, BiLSTMConfig):
    pass


@register_model("bilstm_luong", dataclass=PaperConfig)
class BiLSTMLuongModel(PoemModel):
    network_class, config_class, poem_modules = BiLSTMLuong, BiLSTMConfig, ("spm", "wpm", "cpm")


def _resized(name: str, default: Any, config: Any = BiLSTMConfig) -> Any:
    return option(default, config.__dataclass_fields__[name].metadata["help"])


@dataclass
class SmallConfig(PaperConfig):
    embed_dim: int = _resized("embed_dim", 192)
    encoder_hidden: int = _resized("encoder_hidden", 128)
    encoder_layers: int = _resized("encoder_layers", 1)
    decoder_hidden: int = _resized("decoder_hidden", 384)
    decoder_layers: int = _resized("decoder_layers", 1)
    attention: str = _resized("attention", "global")
    input_feeding: str = _resized("input_feeding", "off")
    tied_output: str = _resized("tied_output", "on")
    countdown: str = _resized("countdown", "on")
    common_syllables: int = _resized("common_syllables", 1024)
    dropout: float = _resized("dropout", 0.0)


@register_model("bilstm_luong_small", dataclass=SmallConfig)
class SmallBiLSTMLuongModel(BiLSTMLuongModel):
    pass


@dataclass
class StanzaModelConfig(EmbeddingConfig, StanzaConfig):
    compile_blocks: bool = option(False, "train through torch.compile, which is faster but needs a C++ compiler")


@register_model("stanza_transformer", dataclass=StanzaModelConfig)
class StanzaTransformerModel(PoemModel):
    network_class, config_class, poem_modules = StanzaTransformer, StanzaConfig, ("stanza",)


@dataclass
class BaseConfig(StanzaModelConfig):
    embed_dim: int = _resized("embed_dim", 384, StanzaConfig)
    layers: int = _resized("layers", 8, StanzaConfig)
    heads: int = _resized("heads", 6, StanzaConfig)
    ffn_dim: int = _resized("ffn_dim", 1024, StanzaConfig)


@register_model("stanza_transformer_base", dataclass=BaseConfig)
class BaseStanzaTransformerModel(StanzaTransformerModel):
    pass


@dataclass
class LargeConfig(StanzaModelConfig):
    embed_dim: int = _resized("embed_dim", 512, StanzaConfig)
    layers: int = _resized("layers", 10, StanzaConfig)
    heads: int = _resized("heads", 8, StanzaConfig)
    heads_per_key: int = _resized("heads_per_key", 4, StanzaConfig)
    ffn_dim: int = _resized("ffn_dim", 1536, StanzaConfig)
    pair_rows: int = _resized("pair_rows", 65_536, StanzaConfig)
    pair_dim: int = _resized("pair_dim", 48, StanzaConfig)


@register_model("stanza_transformer_large", dataclass=LargeConfig)
class LargeStanzaTransformerModel(StanzaTransformerModel):
    pass
