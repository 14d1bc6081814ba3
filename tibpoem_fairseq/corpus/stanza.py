"""A stanza, and the JSON Lines file that holds many."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from ..errors import InputError
from ..prosody.metre import commonest_metre
from ..script.lines import Line, write_line
from ..script.typed import read_line
from .documents import read_rows

_OPTIONAL_FIELDS = ("work", "follows", "style", "group", "irregular")


@dataclass(slots=True)
class Stanza:
    lines: tuple[Line, ...]
    metre: int
    source: str = ""
    work: str = ""  # where a source holds several
    follows: bool = False  # whether it stands right after the previous row in its source
    style: str = ""
    group: str = ""
    irregular: int = 0  # the line, from 1, that is a syllable off the metre

    def to_json(self) -> bytes:
        """One row of a stanza file."""
        row = {"lines": list(map(write_line, self.lines)), "metre": self.metre, "source": self.source}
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


def _from_row(row: Any) -> Stanza:
    written = row.get("lines") if isinstance(row, dict) else None
    if not isinstance(written, list) or not written or not all(isinstance(line, str) for line in written):
        raise InputError('expected an object whose "lines" is a list of lines')
    lines = tuple(map(read_line, written))
    metre = row.get("metre") or commonest_metre(lines)
    if not re.fullmatch(r" *[1-9]\d{0,3}(\.0)? *", str(metre)):
        raise InputError(f'"metre" must be a whole number, not {metre!r}')
    source, work, style, group = (str(row.get(name) or "").strip() for name in ("source", "work", "style", "group"))
    return Stanza(lines, int(float(metre)), source, work, bool(row.get("follows")), style, group)


def read_stanzas(path: Path) -> Iterator[Stanza]:
    for number, row in enumerate(read_rows(path), 1):
        try:
            if row.strip():
                yield _from_row(orjson.loads(row))
        except InputError as error:
            raise InputError(f"{path}, row {number}: {error}") from None
        except orjson.JSONDecodeError:
            raise InputError(
                f"{path}, row {number}: not JSON; a stanza file has one object a row, as `extract` writes"
            ) from None
