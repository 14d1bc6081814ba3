"""The paper's encoder-decoder: a bidirectional recurrent encoder, a recurrent decoder, Luong attention."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from ..errors import InputError
from ..vocabulary.symbols import METRES, PAD_ID
from .attention import LuongAttention
from .base import Network, State, metres_of, new_embedding
from .options import option
from .output import SyllableOutput

_CELLS = {"lstm": nn.LSTM, "gru": nn.GRU, "rnn": nn.RNN}
_STEPS: dict[str, Any] = {"lstm": torch.lstm_cell, "gru": torch.gru_cell, "rnn": torch.rnn_tanh_cell}
_CHOICES = {
    "cell": tuple(_CELLS),
    "attention": ("local", "global", "none"),
    "attention_score": ("dot", "general", "concat"),
}


@dataclass
class BiLSTMConfig:
    cell: str = option("lstm", "lstm, gru or rnn")
    embed_dim: int = option(512, "size of a syllable's vector")
    encoder_hidden: int = option(256, "units in each direction of the encoder")
    encoder_layers: int = option(2, "layers in each direction of the encoder")
    encoder_directions: int = option(2, "2 for a bidirectional encoder, 1 for the textbook's")
    decoder_hidden: int = option(256, "units in the decoder")
    decoder_layers: int = option(2, "layers in the decoder")
    attention: str = option("local", "local, global or none")
    attention_score: str = option("general", "dot, general or concat")
    attention_window: int = option(4, "how far local attention looks to each side")
    input_feeding: str = option("on", "on, or off to run whole lines through the fused kernel")
    tied_output: str = option("off", "on to score syllables with their input vectors")
    countdown: str = option("off", "on to tell the decoder how many beats the line has left")
    common_syllables: int = option(0, "size of the softmax's first level; 0 for a plain softmax")
    dropout: float = option(0.4, "dropout probability")


def _validate(config: BiLSTMConfig) -> None:
    switches = dict.fromkeys(("input_feeding", "tied_output", "countdown"), ("on", "off"))
    for name, choices in (_CHOICES | switches | {"encoder_directions": (1, 2)}).items():
        if getattr(config, name) not in choices:
            raise InputError(f"{name} must be one of {', '.join(map(str, choices))}, not {getattr(config, name)!r}")
    if config.attention_window < 1:
        raise InputError("attention_window must be at least 1")


def _as_parts(state: Any) -> tuple[Tensor, ...]:
    """An LSTM's state is a pair, and that of the other cells one tensor."""
    return state if isinstance(state, tuple) else (state,)


def _as_state(parts: list[Tensor]) -> Any:
    return tuple(parts) if len(parts) == 2 else parts[0]


class BiLSTMLuong(Network):
    def __init__(self, config: BiLSTMConfig, vocabulary_size: int) -> None:
        super().__init__()
        _validate(config)
        self.config = config
        width, hidden = config.embed_dim, config.decoder_hidden
        memory_width = config.encoder_directions * config.encoder_hidden
        attends, tied = config.attention != "none", config.tied_output == "on"
        output_width = width if tied else hidden
        self.feeds_input = attends and config.input_feeding == "on"

        self.embedding = new_embedding(vocabulary_size, width)
        self.dropout = nn.Dropout(config.dropout)
        self.countdown = nn.Embedding(METRES[-1] + 1, width) if config.countdown == "on" else None
        self.encoder = self._cell(width, config.encoder_hidden, config.encoder_layers, config.encoder_directions == 2)
        self.decoder = self._cell(width + output_width * self.feeds_input, hidden, config.decoder_layers, False)
        # Where the widths agree the encoder's last state starts the decoder as it is.
        self.bridge = nn.Identity() if memory_width == hidden else nn.Linear(memory_width, hidden)
        self.attention = None
        if attends:
            window = config.attention_window if config.attention == "local" else None
            self.attention = LuongAttention(hidden, memory_width, config.attention_score, window)
        self.combine = nn.Linear(hidden + memory_width * attends, output_width) if attends or tied else None
        self.output = SyllableOutput(
            self.embedding if tied else new_embedding(vocabulary_size, output_width), config.common_syllables
        )

    def _cell(self, inputs: int, hidden: int, layers: int, bidirectional: bool) -> nn.RNNBase:
        dropout = self.config.dropout if layers > 1 else 0.0
        cell = _CELLS[self.config.cell]
        return cell(inputs, hidden, layers, batch_first=True, dropout=dropout, bidirectional=bidirectional)

    def _embed(self, ids: Tensor, beats_left: Tensor | None = None) -> Tensor:
        vectors = self.embedding(ids) * self.config.embed_dim**0.5
        if self.countdown is not None and beats_left is not None:
            vectors = vectors + self.countdown(beats_left.clamp(0, METRES[-1]))
        return self.dropout(vectors)

    def start(self, source: Tensor, ahead: Tensor | None = None) -> State:
        padding = source == PAD_ID  # (B, S)
        vectors = self._embed(source)
        if padding.any():  # packing keeps padding out of the state, but is slower
            packed = pack_padded_sequence(vectors, (~padding).sum(1).cpu(), batch_first=True, enforce_sorted=False)
            packed, final = self.encoder(packed)
            memory = pad_packed_sequence(packed, batch_first=True, total_length=source.shape[1])[0]
        else:
            memory, final = self.encoder(vectors)
        state = {"metre": metres_of(source), "memory": memory}  # even if unread: ONNX export needs it to be an output
        for name, part in zip("hc", _as_parts(final), strict=False):
            top = torch.cat([part[at] for at in range(-self.config.encoder_directions, 0)], -1)
            state[name] = self.bridge(top)[:, None].expand(-1, self.config.decoder_layers, -1)  # (B, layers, D)
        if self.attention is not None:
            # The dot score needs equal widths; the bridge already maps one to the other.
            keys = self.bridge(memory) if self.attention.score == "dot" else self.attention.to_keys(memory)
            state |= {"keys": keys, "padding": padding}
        if self.feeds_input:
            state["fed"] = memory.new_zeros(source.shape[0], 1, self.output.embedding.embedding_dim)
        return state

    def _step(self, x: Tensor, state: State) -> tuple[Tensor, State]:
        """One place (B, D) through the decoder's layers. The fused kernel would first repack all their weights."""
        names = [name for name in "hc" if name in state]
        layers = []
        for layer, weights in enumerate(self.decoder.all_weights):
            parts = [state[name][:, layer] for name in names]
            parts = _STEPS[self.config.cell](self.dropout(x) if layer else x, _as_state(parts), *weights)
            layers.append(_as_parts(parts))
            x = layers[-1][0]
        return x[:, None], {name: torch.stack(part, 1) for name, *part in zip(names, *layers, strict=True)}

    def _run(self, vectors: Tensor, state: State) -> tuple[Tensor, State]:
        parts = [state[name].transpose(0, 1).contiguous() for name in "hc" if name in state]
        hidden, final = self.decoder(vectors, _as_state(parts))
        return hidden, {name: part.transpose(0, 1) for name, part in zip("hc", _as_parts(final), strict=False)}

    def _decode(self, vectors: Tensor, state: State) -> tuple[Tensor, State]:
        is_one_step = vectors.shape[1] == 1
        hidden, changed = self._step(vectors[:, 0], state) if is_one_step else self._run(vectors, state)
        state = state | changed  # hidden is (B, T, D)
        if self.attention is not None:
            state["weights"] = self.attention(hidden, state["keys"], state["padding"])  # (B, T, S)
            hidden = torch.cat([state["weights"] @ state["memory"], hidden], -1)
        if self.combine is not None:
            hidden = torch.tanh(self.combine(hidden))  # equation 5
        return self.dropout(hidden), state

    def advance(self, state: State, previous: Tensor, done: int) -> tuple[Tensor, State]:
        places = torch.arange(previous.shape[1], device=previous.device)[done:]
        vectors = self._embed(previous[:, done:], state["metre"][:, None] - places)
        if not self.feeds_input:
            return self._decode(vectors, state)
        outputs, weights = [], []
        for vector in vectors.split(1, dim=1) if done >= 0 else [vectors]:
            hidden, state = self._decode(torch.cat([vector, state["fed"]], -1), state)
            state["fed"] = hidden
            outputs.append(hidden)
            weights.append(state["weights"])
        return torch.cat(outputs, 1), state | {"weights": torch.cat(weights, 1)}

    def attention_weights(self, source: Tensor, previous: Tensor) -> Tensor:
        if self.attention is None:
            raise InputError("this model has no attention")
        return self.advance(self.start(source), previous, 0)[1]["weights"]
