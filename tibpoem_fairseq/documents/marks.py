"""Stanza files whose rows were marked for sense, as `tibpoem tally -o` writes them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA
from ..prosody.stanza import Stanza
from .stanza_file import read_records, stanza_of

_LINES = range(1, LINES_IN_STANZA + 1)


@dataclass
class Marked:
    stanza: Stanza
    passed: list[bool]  # for each line
    is_ill_omened: bool = False


def _marked(row: Any) -> Marked:
    stanza = stanza_of(row)
    if row.get("mark") not in (0, 1, 2):
        raise InputError('each stanza needs a "mark" of 0, 1 or 2, as `tibpoem tally -o` writes')
    named, count = row.get("faulty_lines") or [], len(stanza.lines)
    if not isinstance(named, list) or any(line not in range(1, count + 1) for line in named):
        raise InputError(f'"faulty_lines" must list numbers from 1 to {count}, not {named!r}')
    is_ill_omened = bool(row.get("ill_omened"))
    # A stanza that failed, with no line named, failed as a whole.
    faulty = () if row["mark"] == 2 and not is_ill_omened else named or _LINES
    return Marked(stanza, [line not in faulty for line in _LINES], is_ill_omened)


def read_marks(path: Path) -> list[Marked]:
    """Of a file or a folder. Only poems of four lines in metre are kept."""
    return [
        one
        for one in read_records(path, _marked)
        if len(one.stanza.lines) == LINES_IN_STANZA and len(one.stanza.beats) == LINES_IN_STANZA * one.stanza.metre
    ]
