"""One stanza as one row of symbols, the form that is binarised; and the sources that models read.

A row is: metre, style, <fresh> or <follows>, four lines of exactly `metre` beats, then topics.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TypeVar

from ..prosody.metre import to_beats
from ..prosody.stanza import Stanza
from .symbols import (
    FOLLOWS,
    FRESH,
    LINE_BREAK_ID,
    METRE_OFFSET,
    TOPIC_END,
    TOPIC_END_ID,
    metre_symbol,
    style_symbol,
)

METRE_AT, STYLE_AT, FOLLOWS_AT, BEATS_AT = range(4)
MOST_TOPICS = 4
CONTEXT_LINES = {"wpm": 0, "spm": 1, "cpm": 2}
MODULES = (*CONTEXT_LINES, "stanza")
Ids = Sequence[int]
Beat = TypeVar("Beat", int, str)


def to_row(stanza: Stanza, topics: Iterable[Sequence[str]]) -> list[str]:
    row = [metre_symbol(stanza.metre), style_symbol(stanza.style), FOLLOWS if stanza.follows else FRESH]
    for line in stanza.lines:
        row += to_beats(line, stanza.metre)
    for topic in topics:
        row += (*topic, TOPIC_END)
    return row


def split_topics(ids: Ids) -> list[list[int]]:
    return [list(topic) for is_end, topic in groupby(ids, TOPIC_END_ID.__eq__) if not is_end]


def find(word: Sequence[Beat], beats: Sequence[Beat]) -> int | None:
    starts = (at for at, beat in enumerate(beats) if beat == word[0])
    return next((at for at in starts if beats[at : at + len(word)] == word), None)


def opening_topic(topics: Sequence[Sequence[Beat]], first_line: Sequence[Beat]) -> Sequence[Beat]:
    """What WPM writes `first_line` from: the best of a stanza's topics that stands in it, or else the best."""
    return next((topic for topic in topics if find(topic, first_line) is not None), topics[0] if topics else ())


def line_source(metre: int, context: Iterable[Ids]) -> list[int]:
    """What WPM, SPM and CPM read: the metre, then a topic, one line or two."""
    source = [metre + METRE_OFFSET]
    for part in filter(None, context):
        source += (*part, LINE_BREAK_ID)
    return source


def module_source(module: str, metre: int, before: Sequence[Ids], topic: Ids = ()) -> list[int]:
    """What `module` reads to write the line after `before`."""
    context = CONTEXT_LINES[module]
    return line_source(metre, before[-context:] if context else [topic])


def stanza_source(metre: int, style_id: int, topics: Iterable[Ids]) -> list[int]:
    """What the whole-stanza model reads."""
    source = [metre + METRE_OFFSET, style_id]
    for topic in topics:
        source += (*topic, TOPIC_END_ID)
    return source
