"""A poem as a row of places, some filled and some open."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..prosody.feet import WORD_ENDINGS, feet, foot_starts
from ..prosody.forms import OPEN
from ..prosody.metre import BEAT, LINES_IN_STANZA
from ..prosody.particles import correction
from ..script.lines import Line
from ..script.syllable import bare_root


@dataclass(frozen=True)
class Window:
    """The places of a poem that one search sees: a stanza, perhaps after the one before it."""

    first: int
    start: int  # of the stanza itself
    end: int

    @classmethod
    def of_stanza(cls, stanza: int, metre: int, with_previous: bool) -> "Window":
        size = LINES_IN_STANZA * metre
        return cls(max(stanza - with_previous, 0) * size, stanza * size, (stanza + 1) * size)

    @property
    def context(self) -> int:
        return self.start - self.first


@dataclass(frozen=True)
class Topic:
    word: Line
    beats: Sequence[str]
    places: Sequence[int]  # where it may start, in order
    is_free: bool  # or it has one place, and stands there in the layout's slots

    @property
    def latest(self) -> int:
        return self.places[-1]


@dataclass
class Layout:
    metre: int
    slots: list[str]  # every beat of the poem, or OPEN
    letters: dict[int, str] = field(default_factory=dict)  # places that must start with a letter
    topics: list[Topic] = field(default_factory=list)
    marked: set[int] = field(default_factory=set)  # the woven name's places

    @property
    def lines(self) -> int:
        return len(self.slots) // self.metre

    def line(self, number: int) -> list[str]:
        return self.slots[number * self.metre : (number + 1) * self.metre]

    def with_beats(self, place: int, beats: list[str]) -> "Layout":
        return replace(self, slots=self.slots[:place] + beats + self.slots[place + len(beats) :])

    def owed_from(self, start: int) -> list[Topic]:
        """The topics that were not written before `start`."""
        return [
            topic
            for topic in self.topics
            if not any(self.slots[place] == topic.beats[0] for place in topic.places if place < start)
        ]

    def fits(self, beats: Sequence[str], place: int) -> bool:
        end = place + len(beats)
        there = self.slots[place:end]
        if place % self.metre + len(beats) > self.metre or any(
            slot not in (OPEN, beat) for slot, beat in zip(there, beats, strict=True)
        ):
            return False
        if place in self.letters and bare_root(beats[0]) != self.letters[place]:
            return False
        if OPEN not in there:
            return True
        before = self.slots[place - 1] if place % self.metre else OPEN
        after = self.slots[end] if end % self.metre else OPEN
        return not (
            (before != OPEN and correction(before, beats[0], None))
            or (after != OPEN and correction(beats[-1], after, None))
            or after in (BEAT, *WORD_ENDINGS)
        )

    def opens_foot(self, beats: Sequence[str], place: int) -> bool:
        starts, in_line = foot_starts(self.metre), place % self.metre
        return in_line in starts and feet(self.metre)[starts.index(in_line)] >= min(len(beats), 2)
