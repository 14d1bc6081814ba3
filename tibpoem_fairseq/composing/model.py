"""A model: its networks, with the vocabulary and the settings that writing needs."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from ..decoding.chain import ChainDecoder
from ..decoding.decoder import Decoder
from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA
from ..prosody.stanza import Stanza
from ..script.lines import Line
from ..vocabulary.fingerprint import Fingerprint
from ..vocabulary.rows import cued_source, line_source
from ..vocabulary.symbols import METRES, Vocabulary, kind_symbol, metre_symbol
from ..words.kinds import kind_of
from .precedents import Precedents, subject_of
from .ranker import Ranker

EFFORTS = ("quick", "normal", "best")
Words = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Settings:
    """Of the search. A tuple has a value for each of `EFFORTS`."""

    temperatures: tuple[float, ...] = (0.7, 0.7, 0.7)
    top_k: int = 32
    samples: tuple[int, ...] = (2, 12, 64)  # of each line
    near_copy_cost: float = 0.0  # taken off the score of a line that is one syllable from one that it was taught
    stock_cost: float = 0.0  # the same of a line that is all stock phrases
    obvious_cost: float = 0.0  # times a line's probability, since many seeds would find a likely one

    def __post_init__(self) -> None:
        counts = (self.top_k, *self.samples)
        if not (
            all(temperature > 0 for temperature in self.temperatures)
            and all(0 <= cost < math.inf for cost in (self.near_copy_cost, self.stock_cost, self.obvious_cost))
            and len(self.samples) == len(self.temperatures) == len(EFFORTS)
            and all(type(count) is int and 1 <= count <= 1024 for count in counts)
        ):
            raise InputError(
                "a search needs three temperatures over 0, costs of 0 or more, and a top-k and three counts of samples from 1 to 1024"
            )


@dataclass
class Model(ABC):
    decoders: Mapping[str, Decoder]  # by module
    vocabulary: Vocabulary
    settings: Settings = Settings()
    ranker: Ranker = field(default_factory=Ranker)
    default_style: str = ""
    metres: list[int] = field(default_factory=list)  # by default, all that its data had
    own_lines: list[Fingerprint] = field(default_factory=list)  # beyond the shipped corpus's
    own_syllables: list[str] = field(default_factory=list)  # taken as rightly spelt on the word of its training text
    precedents: Precedents | None = None

    topic_lines: ClassVar[int]  # how many of a stanza's lines are written with the topic in view
    sees_ahead: ClassVar[bool]  # whether it is told of fixed beats before it comes to them
    proofreads: ClassVar[bool]  # whether it can find wrong words
    gives_verdicts: ClassVar[bool]  # whether it can be taught to judge its own lines

    def __post_init__(self) -> None:
        self.metres = self.metres or [metre for metre in METRES if self.vocabulary.counts[metre_symbol(metre)]]
        if self.default_style and self.default_style not in self.styles:
            raise InputError(
                f"the model has no style {self.default_style!r}; it has: {', '.join(self.styles) or 'none'}"
            )

    @property
    def styles(self) -> list[str]:
        return []

    @property
    def occasions(self) -> list[str]:
        return []

    @property
    @abstractmethod
    def decoder(self) -> Decoder:
        """Of whole stanzas."""

    @abstractmethod
    def source(self, metre: int, topics: Words = (), style: str = "", occasion: str = "", kind: str = "") -> list[int]:
        """What `decoder` starts from."""

    @abstractmethod
    def writes_line(self, line: int) -> bool:
        """Whether it has a network for a stanza's line, counted from 0."""

    @abstractmethod
    def scores_line(self, line: int) -> bool:
        """Whether it can tell that line's probability with no topic given."""

    def kind_for(self, topic: Line) -> str:
        """Its kind, if the model has met the topic too seldom to know more of it than that."""
        subject = subject_of(self.source(METRES[0], [self.vocabulary.encode(topic)]))
        if not self.precedents or self.precedents.is_familiar(subject):
            return ""
        kind = kind_of(topic)
        return kind if kind_symbol(kind) in self.vocabulary.ids else ""

    @cached_property
    def occasion_subjects(self) -> list[int]:
        return [subject_of(self.source(METRES[0], occasion=occasion)) for occasion in self.occasions]

    def source_of(self, stanza: Stanza) -> list[int]:
        """What would have asked for it."""
        topics = list(map(self.vocabulary.encode, stanza.topics))
        return self.source(stanza.metre, topics, stanza.style or self.default_style, stanza.occasion, stanza.kind)

    @property
    def can_write(self) -> bool:
        return all(map(self.writes_line, range(LINES_IN_STANZA)))


class StanzaModel(Model):
    topic_lines, sees_ahead, proofreads, gives_verdicts = LINES_IN_STANZA, True, True, True

    @property
    def styles(self) -> list[str]:
        return sorted(self.vocabulary.styles)

    @property
    def occasions(self) -> list[str]:
        return sorted(self.vocabulary.occasions)

    @property
    def decoder(self) -> Decoder:
        return self.decoders["stanza"]

    def source(self, metre: int, topics: Words = (), style: str = "", occasion: str = "", kind: str = "") -> list[int]:
        return cued_source(self.vocabulary, metre, topics, style, occasion, kind)

    def writes_line(self, line: int) -> bool:
        return True

    scores_line = writes_line


class Chain(Model):
    """Some of WPM, SPM and CPM."""

    topic_lines, sees_ahead, proofreads, gives_verdicts = 1, False, False, False

    @property
    def decoder(self) -> ChainDecoder:
        return ChainDecoder(self.decoders)

    def source(self, metre: int, topics: Words = (), style: str = "", occasion: str = "", kind: str = "") -> list[int]:
        return line_source(metre, topics[:1])

    def writes_line(self, line: int) -> bool:
        return self.decoder.module_for(line) is not None

    def scores_line(self, line: int) -> bool:
        return line > 0 and self.writes_line(line)


def model_of(decoders: Mapping[str, Decoder], vocabulary: Vocabulary, **facts: Any) -> Model:
    if "stanza" not in decoders:
        return Chain(decoders, vocabulary, **facts)
    if len(decoders) > 1:
        raise InputError("a model is one stanza network, or WPM, SPM and CPM; not both")
    return StanzaModel(decoders, vocabulary, **facts)
