"""The rules for one stanza of a batch of poems."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ..decoding.decoder import padded_ids
from ..prosody.forms import OPEN
from ..prosody.metre import from_beats
from ..script.syllable import LETTERS
from ..vocabulary.fingerprint import Fingerprint, hash_lines
from ..vocabulary.lexicon import shipped_lexicon
from ..vocabulary.symbols import MOST_BEATS, PAD_ID
from .layout import Layout, Topic, Window
from .request import Brief
from .rules import (
    Acrostic,
    Agreement,
    AnySyllable,
    ClosedSentence,
    HoldsTopic,
    NoLoop,
    Original,
    Rhythm,
    SoundSyllables,
)
from .search import Rule
from .syllabary import Syllabary


class Order(Protocol):
    @property
    def brief(self) -> Brief: ...
    @property
    def layout(self) -> Layout: ...
    @property
    def attempt(self) -> int: ...


def _acrostic(layouts: Sequence[Layout], window: Window, syllabary: Syllabary) -> Acrostic:
    letters = np.full((len(layouts), window.end - window.first), -1)
    for row, layout in zip(letters, layouts, strict=True):
        for place, letter in layout.letters.items():
            if window.start <= place < window.end:
                row[place - window.first] = LETTERS.index(letter)
    return Acrostic(syllabary, letters)


def _holds_topic(topics: Sequence[Topic | None], number: int, window: Window, syllabary: Syllabary) -> HoldsTopic:
    """`topics` has one for each job, or None."""
    places = np.arange(window.first, window.end)
    return HoldsTopic(
        padded_ids([syllabary.encode(topic.beats) if topic else [PAD_ID] for topic in topics]),
        np.array([np.isin(places, topic.places if topic else ()) & (places >= window.start) for topic in topics]),
        np.array([topic.latest - window.first if topic else MOST_BEATS for topic in topics]),
        np.array([syllabary.mask(shipped_lexicon().continuations(topic.word) if topic else ()) for topic in topics]),
        demand="the topic, as a whole word" if not number else f"topic {number + 1}, as a whole word",
    )


def _original(
    jobs: Sequence[Order], syllabary: Syllabary, fingerprints: Sequence[Fingerprint], samples: int
) -> Original:
    taken = np.zeros((len(jobs), max(job.layout.lines + len(job.brief.avoided) for job in jobs)), np.uint64)
    for row, job in zip(taken, jobs, strict=True):
        lines = [from_beats(line) for line in map(job.layout.line, range(job.layout.lines)) if OPEN not in line]
        lines += job.brief.avoided
        row[: len(lines)] = hash_lines(lines)
    # A sample that is given up needs another to go on from.
    is_strict = np.array([samples > 1 and not (job.attempt or job.brief.template) for job in jobs])
    return Original(syllabary, fingerprints, taken, is_strict)


def rules_for(
    jobs: Sequence[Order],
    window: Window,
    syllabary: Syllabary,
    fingerprints: Sequence[Fingerprint],
    samples: int,
    all_rules: bool,
) -> list[Rule]:
    """Without `all_rules`, only what the request itself asks for."""
    layouts = [job.layout for job in jobs]
    owed = [layout.owed_from(window.start) for layout in layouts]
    rules: list[Rule] = [
        _holds_topic([topics[number] if number < len(topics) else None for topics in owed], number, window, syllabary)
        for number in range(max(map(len, owed)))
    ]
    if any(layout.letters for layout in layouts):
        rules.append(_acrostic(layouts, window, syllabary))
    if not all_rules:
        return [*rules, AnySyllable(syllabary)]
    every_line = (SoundSyllables, Agreement, Rhythm, ClosedSentence)
    return [
        *rules,
        *(rule(syllabary) for rule in every_line),
        NoLoop(),
        _original(jobs, syllabary, fingerprints, samples),
    ]
