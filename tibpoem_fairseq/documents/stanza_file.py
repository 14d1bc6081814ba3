"""Reading the JSON Lines files that hold stanzas."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import orjson

from ..errors import InputError
from ..prosody.metre import commonest_metre
from ..prosody.stanza import Stanza
from ..script.lines import Line, syllables
from ..script.typed import read_line
from .text import read_rows

Record = TypeVar("Record")


def _topics(row: dict[str, Any]) -> tuple[Line, ...]:
    """Those in Tibetan script. A file may also note its subjects in another language, which no model reads."""
    given = row.get("topics") or row.get("topic")
    typed = given if isinstance(given, list) else [given]
    return tuple(filter(None, (syllables(topic) for topic in typed if isinstance(topic, str))))


def stanza_of(row: Any) -> Stanza:
    written = row.get("lines") if isinstance(row, dict) else None
    if not isinstance(written, list) or not written or not all(isinstance(line, str) for line in written):
        raise InputError('expected an object whose "lines" is a list of lines')
    lines = tuple(map(read_line, written))
    metre = row.get("metre") or commonest_metre(lines)
    if not re.fullmatch(r" *[1-9]\d{0,3}(\.0)? *", str(metre)):
        raise InputError(f'"metre" must be a whole number, not {metre!r}')
    source, work, style, group, occasion, kind, name = (
        str(row.get(field) or "").strip() for field in ("source", "work", "style", "group", "occasion", "kind", "name")
    )
    cues = {"topics": _topics(row), "occasion": occasion, "kind": kind, "name": syllables(name) if name else ()}
    return Stanza(lines, int(float(metre)), source, work, bool(row.get("follows")), style, group, **cues)  # type: ignore[arg-type]


def read_records(path: Path, read: Callable[[Any], Record]) -> Iterator[Record]:
    """What `read` makes of each row of a stanza file, or of all the `.jsonl` files in a folder."""
    for file in sorted(path.glob("*.jsonl")) if path.is_dir() else [path]:
        for number, row in enumerate(read_rows(file), 1):
            try:
                if row.strip():
                    yield read(orjson.loads(row))
            except InputError as error:
                raise InputError(f"{file}, row {number}: {error}") from None
            except orjson.JSONDecodeError:
                raise InputError(
                    f"{file}, row {number}: not JSON; a stanza file has one object a row, as `extract` writes"
                ) from None


def read_stanzas(path: Path) -> Iterator[Stanza]:
    return read_records(path, stanza_of)
