"""Reading the JSON Lines files that hold stanzas."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from ..errors import InputError
from ..prosody.metre import commonest_metre
from ..prosody.stanza import Stanza
from ..script.typed import read_line
from .text import read_rows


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
