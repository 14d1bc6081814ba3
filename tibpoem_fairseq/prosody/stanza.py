"""A stanza, with what is known of it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import orjson

from ..script.lines import Line, write_line, write_word
from .metre import to_beats

_OPTIONAL_FIELDS = ("work", "follows", "style", "group", "irregular", "occasion", "kind")


@dataclass(slots=True)
class Stanza:
    lines: tuple[Line, ...]
    metre: int
    source: str = ""
    work: str = ""  # where a source holds several
    follows: bool = False  # whether it stands right after the previous row in its source
    style: str = ""
    group: str = ""
    irregular: int = 0  # the line, from 1, that is a little off the metre
    topics: tuple[Line, ...] = ()  # what it was written on, where that is known
    occasion: str = ""
    kind: str = ""  # where it would be true of any noun of its topic's kind
    name: Line = ()  # of a person, woven into it

    @property
    def beats(self) -> list[str]:
        return [beat for line in self.lines for beat in to_beats(line, self.metre)]

    def to_json(self) -> bytes:
        """One row of a stanza file."""
        row = {"lines": list(map(write_line, self.lines)), "metre": self.metre, "source": self.source}
        if self.topics:
            row["topics"] = list(map(write_word, self.topics))
        if self.name:
            row["name"] = write_word(self.name)
        for name in _OPTIONAL_FIELDS:
            if value := getattr(self, name):
                row[name] = value
        return orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)


def only(stanzas: Iterable[Stanza], is_kept: Callable[[Stanza], bool]) -> Iterator[Stanza]:
    """Like `filter`; a stanza no longer follows the one before it if that is dropped."""
    kept_previous = False
    for stanza in stanzas:
        stanza.follows &= kept_previous
        if kept_previous := is_kept(stanza):
            yield stanza
