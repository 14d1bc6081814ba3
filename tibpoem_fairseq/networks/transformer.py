"""The whole-stanza model: causal self-attention over beats.

Topics, style, metre and the beats fixed ahead are added to each beat's input rather than put
before the stanza as tokens, so they cost no positions and cannot fade by line 2.
"""

from dataclasses import dataclass
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA
from ..vocabulary.symbols import EOS_ID, METRES, MOST_BEATS, PAD_ID, TOPIC_END_ID
from .base import Network, State, metres_of, new_embedding
from .options import option
from .output import SyllableOutput

_LAST_PLACE = METRES[-1] - 1
_SEEN_AHEAD = 3  # how many of the next fixed beats a position is told
_FARTHEST = 16  # fixed beats further off than this look alike


@dataclass
class StanzaConfig:
    embed_dim: int = option(256, "width of the model")
    layers: int = option(4, "number of self-attention blocks")
    heads: int = option(4, "attention heads in a block")
    ffn_dim: int = option(768, "width of a block's feed-forward layer")
    pair_rows: int = option(131_072, "rows of the hashed table of syllable pairs")
    pair_dim: int = option(64, "width of that table")
    common_syllables: int = option(1024, "size of the softmax's first level; 0 for a plain softmax")
    dropout: float = option(0.0, "dropout probability")
    heads_per_key: int = option(1, "heads that share their keys and values, which makes writing faster")


def _norm(x: Tensor) -> Tensor:
    return F.rms_norm(x, [int(x.shape[-1])], eps=1e-12)


def _zeroed(layer: nn.Linear) -> nn.Linear:
    nn.init.zeros_(layer.weight)
    return layer


class Block(nn.Module):
    def __init__(self, config: StanzaConfig) -> None:
        super().__init__()
        width = config.embed_dim
        self.groups, self.sharing = config.heads // config.heads_per_key, config.heads_per_key
        self.head_width = width // config.heads
        self.widths = [width, width // self.sharing, width // self.sharing]
        self.query_key_value = nn.Linear(width, sum(self.widths), bias=False)
        self.attention_out = _zeroed(nn.Linear(width, width, bias=False))
        self.up = nn.Linear(width, config.ffn_dim, bias=False)
        self.down = _zeroed(nn.Linear(config.ffn_dim, width, bias=False))
        self.input_share = nn.Parameter(torch.zeros(width))
        self.dropout = nn.Dropout(config.dropout)

    def _dropped(self, x: Tensor) -> Tensor:
        """One mask for all of a row's places: on a CPU, drawing one for each would be a third of training."""
        return x * self.dropout(torch.ones_like(x[:, :1])) if self.training and self.dropout.p else x

    def _project(self, x: Tensor) -> tuple[Tensor, ...]:
        """Queries (B, groups, T * sharing, head width), and keys and values (B, groups, T, head width).

        Heads that share a key (Ainslie et al., 2023) stand as further places, so no key is copied.
        """
        parts = self.query_key_value(_norm(x)).split(self.widths, -1)
        by_group = (part.reshape(x.shape[0], x.shape[1], self.groups, -1).transpose(1, 2) for part in parts)
        return tuple(part.reshape(x.shape[0], self.groups, -1, self.head_width) for part in by_group)

    def attention_weights(self, x: Tensor, inputs: Tensor, bias: Tensor) -> Tensor:
        query, keys, _ = self._project(x + inputs * self.input_share)
        return (query @ keys.mT * self.head_width**-0.5 + bias).softmax(-1)  # (B, groups, T * sharing, T)

    def forward(self, x: Tensor, inputs: Tensor, bias: Tensor, *earlier: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """`earlier` are the keys and values of the places before, if any. They are returned with the new ones."""
        x = x + inputs * self.input_share
        query, keys, values = self._project(x)
        if earlier:
            keys, values = torch.cat([earlier[0], keys], 2), torch.cat([earlier[1], values], 2)
        attended = F.scaled_dot_product_attention(query, keys, values, bias[None], scale=self.head_width**-0.5)
        attended = attended.reshape(x.shape[0], self.groups, -1, self.sharing * self.head_width)
        x = x + self._dropped(self.attention_out(attended.transpose(1, 2).flatten(2)))
        active = F.relu(self.up(_norm(x)))
        return x + self._dropped(self.down(active * active)), keys, values


class Positions(NamedTuple):
    """Where each beat (B, T) stands."""

    line: Tensor  # in the stanza; negative in prose
    place: Tensor  # in its line or clause
    size: Tensor  # of that line or clause

    @classmethod
    def in_verse(cls, metre: Tensor, places: Tensor) -> "Positions":
        size = metre[:, None].expand(-1, places.shape[0])
        return cls((places // size).clamp(max=2 * LINES_IN_STANZA - 1), places % size, size)

    def with_prose(self, clauses: Tensor) -> "Positions":
        """`clauses` (B, T, 2) has the place and size for rows of prose, and zeros elsewhere."""
        place, size = clauses.unbind(-1)
        is_prose = size > 0
        return Positions(
            self.line.masked_fill(is_prose, -1), place.where(is_prose, self.place), size.where(is_prose, self.size)
        )


class StanzaTransformer(Network):
    def __init__(self, config: StanzaConfig, vocabulary_size: int) -> None:
        super().__init__()
        if config.embed_dim % config.heads:
            raise InputError("heads must divide embed_dim")
        if config.heads % config.heads_per_key:
            raise InputError("heads_per_key must divide heads")
        self.config = config
        width = config.embed_dim
        self.embedding = new_embedding(vocabulary_size, width)
        self.pairs = nn.Embedding.from_pretrained(torch.zeros(config.pair_rows, config.pair_dim), freeze=False)
        self.from_pair = nn.Linear(config.pair_dim, width, bias=False)
        self.from_topics = nn.Linear(width + config.pair_dim, width, bias=False)
        self.line = new_embedding(2 * LINES_IN_STANZA, width)
        self.place = new_embedding(METRES[-1], width)
        self.beats_left = new_embedding(METRES[-1], width)
        self.distance = new_embedding(_FARTHEST + 1, width)
        # Gates weigh each dimension of a syllable's vector by the part that it plays.
        self.history_gates = nn.Embedding.from_pretrained(torch.tensor([[1.0], [0.3], [0.1]]).repeat(1, width), False)
        self.ahead_gates = nn.Embedding.from_pretrained(0.3 * torch.randn(_SEEN_AHEAD * (_FARTHEST + 1), width), False)
        self.owed_gate = nn.Parameter(0.3 * torch.randn(width))
        slopes = 0.5 ** torch.arange(1, 2 * config.heads, 2.0).repeat(config.layers)
        distances = torch.arange(MOST_BEATS)[:, None].log1p()
        self.recency = nn.Embedding.from_pretrained(-distances * slopes, False)
        self.blocks = nn.ModuleList(Block(config) for _ in range(config.layers))
        # Mixed signs, or the tied output would start out sure that every syllable repeats itself.
        self.gain = nn.Parameter(torch.randn(width).sign())
        self.output = SyllableOutput(self.embedding, config.common_syllables)

    def _pair(self, first: Tensor, second: Tensor) -> Tensor:
        """The vector of two syllables together. Most words are such pairs, and a look-up costs no arithmetic."""
        return self.pairs((first * 40_503 + second) * 48_271 % 2_147_483_647 % self.config.pair_rows)

    def _topics(self, topics: Tensor) -> Tensor:
        is_syllable = (topics != PAD_ID) & (topics != TOPIC_END_ID)  # (B, S)
        pairs = self._pair(topics.roll(1, 1), topics) * (is_syllable & is_syllable.roll(1, 1))[..., None]
        total = torch.cat([self.embedding(topics) * is_syllable[..., None], pairs], -1).sum(1)
        return self.from_topics(total * is_syllable.sum(1, keepdim=True).clamp(min=1).rsqrt().to(total.dtype))

    def _ahead(self, ahead: Tensor, places: Tensor) -> Tensor:
        """What each of `places` (B, T, D) is told of the next fixed beats after it."""
        is_fixed = ahead != PAD_ID
        every, turn = (torch.arange(size, device=ahead.device) for size in (ahead.shape[1], _SEEN_AHEAD))
        fixed_places = (every + MOST_BEATS * ~is_fixed).argsort(1)
        rank = is_fixed.long().cumsum(1)[:, places][..., None] + turn  # (B, T, 3)
        exists = rank < is_fixed.sum(1)[:, None, None]
        where = fixed_places.gather(1, (rank * exists).flatten(1))
        distance = ((where.view_as(rank) - places[:, None]) * exists).clamp(max=_FARTHEST)
        gates = self.ahead_gates(turn * (_FARTHEST + 1) + distance) * exists[..., None]
        vectors = self.embedding(ahead.gather(1, where).view_as(rank))
        return (vectors * gates).sum(2) + self.distance(distance[..., 0]) * exists[..., :1]

    def start(self, source: Tensor, ahead: Tensor | None = None) -> State:
        topics = source[:, 2:]
        setting = self.embedding(source[:, :2]).sum(1) + self._topics(topics)  # (B, D)
        opens_topic = F.pad(topics, (1, 0), value=TOPIC_END_ID)[:, :-1] == TOPIC_END_ID
        state = {
            "metre": metres_of(source).clamp(min=1),
            "setting": setting,
            "openings": topics.where(opens_topic, PAD_ID),
        }
        heads = self.config.heads
        nothing_yet = setting.reshape(setting.shape[0], heads, 1, -1)[:, : heads // self.config.heads_per_key, :0]
        state |= {f"{part}{number}": nothing_yet for number in range(len(self.blocks)) for part in ("keys", "values")}
        return state if ahead is None else state | {"ahead": ahead}

    def _owed(self, openings: Tensor, previous: Tensor, places: Tensor) -> Tensor:
        """At each place (B, T, D), the first syllables of the topics that have not been written yet."""
        is_written = (previous[:, :, None] == openings[:, None]).long().cumsum(1)[:, places] > 0  # (B, T, S)
        is_owed = ~is_written & (openings != PAD_ID)[:, None]
        vectors = self.embedding(openings) * self.owed_gate
        return is_owed.to(vectors.dtype) @ vectors

    def _inputs(self, state: State, previous: Tensor, places: Tensor) -> Tensor:
        positions = Positions.in_verse(state["metre"], places)
        line, place, size = positions.with_prose(state["clauses"]) if "clauses" in state else positions
        # The last two beats, and the one at the same place in the line above, which parallel lines echo.
        last = places.expand_as(line)
        index = torch.stack([last, last - 1, (last + 1 - size).masked_fill(line < 0, -1)], -1)  # (B, T, 3)
        ids = previous.gather(1, index.clamp(min=0).flatten(1)).view_as(index).masked_fill(index < 0, EOS_ID)
        x = (self.embedding(ids) * self.history_gates.weight).sum(2)
        x = x + self.from_pair(self._pair(ids[..., 1], ids[..., 0])) + self._owed(state["openings"], previous, places)
        position = self.line(line.clamp(min=0)) * (line >= 0)[..., None]
        position = (
            position
            + self.place(place.clamp(max=_LAST_PLACE))
            + self.beats_left((size - 1 - place).clamp(max=_LAST_PLACE))
        )
        x = x + 0.3 * (position + state["setting"][:, None])
        return _norm(x + self._ahead(state["ahead"], places) if "ahead" in state else x)

    def _biases(self, places: Tensor, done: int) -> tuple[Tensor, ...]:
        """For each block, what its heads add to their scores, in the order of its queries: recency, and no later place."""
        distance = places[done:, None] - places
        bias = self.recency(distance.clamp(0, MOST_BEATS - 1)).masked_fill(distance[..., None] < 0, -torch.inf)
        sharing = self.config.heads_per_key
        groups = self.config.heads // sharing
        bias = bias.reshape(-1, places.shape[0], len(self.blocks) * groups, sharing).permute(2, 0, 3, 1)
        return bias.contiguous().flatten(1, 2).split(groups)  # (groups, (T - done) * sharing, T)

    def advance(self, state: State, previous: Tensor, done: int) -> tuple[Tensor, State]:
        places = torch.arange(previous.shape[1], device=previous.device)
        x = inputs = self._inputs(state, previous, places[done:])  # (B, T, D)
        state = dict(state)
        for number, (block, bias) in enumerate(zip(self.blocks, self._biases(places, done), strict=True)):
            names = f"keys{number}", f"values{number}"
            x, state[names[0]], state[names[1]] = block(x, inputs, bias, *(state[name] for name in names if done))
        return _norm(x) * self.gain, state

    def forward(
        self, source: Tensor, previous: Tensor, ahead: Tensor | None = None, clauses: Tensor | None = None
    ) -> Tensor:
        state = self.start(source, ahead)
        return self.advance(state if clauses is None else state | {"clauses": clauses}, previous, 0)[0]

    def attention_weights(self, source: Tensor, previous: Tensor) -> Tensor:
        places = torch.arange(previous.shape[1], device=previous.device)
        x = inputs = self._inputs(self.start(source), previous, places)
        weights = []
        for block, bias in zip(self.blocks, self._biases(places, 0), strict=True):
            weights.append(cast(Block, block).attention_weights(x, inputs, bias))
            x = block(x, inputs, bias)[0]
        return torch.cat(weights, 1).unflatten(2, (len(places), -1)).mean((1, 3))
