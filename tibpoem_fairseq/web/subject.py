"""What a poem is to be about: how its topics and name were read, and stanzas on the same subject."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..library.search import find_read
from ..vocabulary.rows import MOST_TOPICS
from ..words.glossary import senses_of
from ..words.meanings import nearest
from ..words.names import nearest_names
from ..words.reading import Reading, read_name, read_topics
from .refusals import Refusal
from .words import glossed

_EXAMPLES = 3
_LONGEST_WORD = 100  # letters


def _is_readable(text: str) -> bool:
    try:
        return bool(read_topics(text))
    except InputError:
        return False


def topic_readings(texts: Sequence[str]) -> list[Reading]:
    try:
        readings = read_topics(texts)
    except InputError as error:
        parts = [part.strip() for part in re.split("[,;，、；]", ",".join(texts))]
        if not (word := next((part for part in parts if part and not _is_readable(part)), None)):
            raise
        raise Refusal("unknown-word", str(error), word=word, nearest=nearest(word[:_LONGEST_WORD])) from None
    if len(readings) > MOST_TOPICS:
        message = f"a poem takes at most {MOST_TOPICS} topics, not {len(readings)}"
        raise Refusal("too-many-topics", message, most=MOST_TOPICS)
    return readings


def name_reading(text: str) -> Reading:
    try:
        return read_name(text)
    except InputError as error:
        raise Refusal("unknown-name", str(error), word=text, nearest=nearest_names(text)) from None


def described(reading: Reading) -> dict[str, Any]:
    return reading.to_dict() | {"senses": [sense.to_dict() for sense in senses_of(reading.word)]}


def examples(topics: Sequence[Reading], library: Path | None) -> list[dict[str, Any]]:
    """Stanzas with all of the topics, or else one for each."""
    found = find_read(topics, library, _EXAMPLES)
    if not found and len(topics) > 1:
        found = [stanza for topic in topics for stanza in find_read([topic], library, 1)]
    return [stanza.to_dict() | {"glossed": [glossed(line, stanza.metre) for line in stanza.lines]} for stanza in found]
