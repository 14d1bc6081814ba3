"""One stanza as one row of symbols, the form that is binarised; and the sources that models read.

A row is: metre, style, <fresh> or <follows>, four lines of exactly `metre` beats, then topics.
An occasion or a kind is written as the first topic, and a woven name as the last, after <name>.
A row of prose is clauses that each end in <line>, then topics.
"""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import TypeVar

from ..prosody.stanza import Stanza
from .symbols import (
    ANY_STYLE_ID,
    BOS_ID,
    FOLLOWS,
    FRESH,
    LINE_BREAK,
    LINE_BREAK_ID,
    METRE_OFFSET,
    NAME,
    TOPIC_END,
    TOPIC_END_ID,
    Vocabulary,
    kind_symbol,
    metre_symbol,
    occasion_symbol,
    style_symbol,
)

METRE_AT, STYLE_AT, FOLLOWS_AT, BEATS_AT = range(4)
MOST_TOPICS = 4
NO_METRE_ID = BOS_ID
PROSE_FILE = "prose.npy"  # rows of ids, each ending in </s>
WEIGHTS_FILE = "{}.weights.npy"  # how often each row of a split, or of the prose, is trained on
CONTEXT_LINES = {"wpm": 0, "spm": 1, "cpm": 2}
MODULES = (*CONTEXT_LINES, "stanza")
Encoded = Sequence[int]
Beat = TypeVar("Beat")


def _ended(parts: Iterable[Sequence[Beat]], end: Beat) -> list[Beat]:
    return [symbol for part in parts for symbol in (*part, end)]


def _cue_symbols(occasion: str, kind: str) -> list[str]:
    return [occasion_symbol(occasion)] if occasion else [kind_symbol(kind)] if kind else []


def to_row(stanza: Stanza, topics: Iterable[Sequence[str]]) -> list[str]:
    row = [metre_symbol(stanza.metre), style_symbol(stanza.style), FOLLOWS if stanza.follows else FRESH]
    cues = ([cue] for cue in _cue_symbols(stanza.occasion, stanza.kind))
    return row + stanza.beats + _ended([*cues, *topics, *[[NAME, *stanza.name]] * bool(stanza.name)], TOPIC_END)


def to_prose_row(clauses: Iterable[Sequence[str]], topics: Iterable[Sequence[str]]) -> list[str]:
    return _ended(clauses, LINE_BREAK) + _ended(topics, TOPIC_END)


def split_at(end: int, ids: Encoded) -> list[list[int]]:
    return [list(run) for is_end, run in groupby(ids, end.__eq__) if not is_end]


def find(word: Sequence[Beat], beats: Sequence[Beat]) -> int | None:
    starts = (at for at, beat in enumerate(beats) if beat == word[0])
    return next((at for at in starts if beats[at : at + len(word)] == word), None)


def opening_topic(topics: Sequence[Sequence[Beat]], first_line: Sequence[Beat]) -> Sequence[Beat]:
    """What WPM writes `first_line` from: the best of a stanza's topics that stands in it, or else the best."""
    return next((topic for topic in topics if find(topic, first_line) is not None), topics[0] if topics else ())


def line_source(metre: int, context: Iterable[Encoded]) -> list[int]:
    """What WPM, SPM and CPM read: the metre, then a topic, one line or two."""
    return [metre + METRE_OFFSET, *_ended(filter(None, context), LINE_BREAK_ID)]


def module_source(module: str, metre: int, before: Sequence[Encoded], topic: Encoded = ()) -> list[int]:
    """What `module` reads to write the line after `before`."""
    context = CONTEXT_LINES[module]
    return line_source(metre, before[-context:] if context else [topic])


def stanza_source(metre: int, style_id: int, topics: Iterable[Encoded]) -> list[int]:
    """What the whole-stanza model reads."""
    return [metre + METRE_OFFSET, style_id, *_ended(topics, TOPIC_END_ID)]


def cued_source(
    vocabulary: Vocabulary, metre: int, topics: Iterable[Encoded], style: str, occasion: str, kind: str
) -> list[int]:
    """The same from names. A style or a cue that the vocabulary lacks is left out."""
    cues = [[vocabulary.ids[cue]] for cue in _cue_symbols(occasion, kind) if cue in vocabulary.ids]
    return stanza_source(metre, vocabulary.ids.get(style_symbol(style), ANY_STYLE_ID), [*cues, *topics])


def prose_source(topics: Iterable[Encoded]) -> list[int]:
    return [NO_METRE_ID, ANY_STYLE_ID, *_ended(topics, TOPIC_END_ID)]
