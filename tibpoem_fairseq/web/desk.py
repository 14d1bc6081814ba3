"""The poem on the page's desk: its lines and stanzas, and reading pasted text into them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from pydantic import BaseModel

from ..errors import InputError
from ..prosody.forms import read_template
from ..prosody.grouping import read_poem
from ..prosody.metre import SHORTEST_METRE, commonest_metre
from ..prosody.scansion import scan_rows
from ..script.lines import Line, write_line, write_word
from ..script.reader import WrittenLine, written_lines
from ..script.syllable import UNREADABLE
from .refusals import Refusal

MOST_LINES, LONGEST_LINE = 1000, 1000
_GAP = re.compile("[_*＿＊]")
_WYLIE_SPACE = re.compile(r"(?<=/)_|(?<=[a-z])_(?=/)")  # as in the line endings /_/ and _/
_DIVIDER = re.compile(r"^[^\S\n]*(?:\*[^\S\n]*){3,}$", re.MULTILINE)  # * * *


class DeskLine(BaseModel):
    text: str
    kind: Literal["verse", "heading", "prose", "other"] = "verse"  # other: not in Tibetan
    opens: bool = False  # a stanza
    keep: bool = False
    pattern: str = ""  # the line with gaps that `text` was written from


class Stanza(NamedTuple):
    places: list[int]  # of its verse, among the desk's lines
    metre: int | None  # None while no line shows one


def _check_length(lines: Sequence[DeskLine]) -> None:
    if len(lines) > MOST_LINES:
        message = f"the page checks at most {MOST_LINES:,} lines; use `tibpoem check` for a longer text"
        raise Refusal("too-many-lines", message, most=MOST_LINES)


def has_gap(text: str) -> bool:
    return bool(_GAP.search(_WYLIE_SPACE.sub(" ", text)))


@lru_cache(maxsize=4 * MOST_LINES)
def pieces(text: str) -> Line:
    """The syllables and gaps of one line; none if it cannot be read."""
    if len(text) > LONGEST_LINE:
        return ()
    if not has_gap(text):
        (scansion,) = scan_rows([text])
        return tuple(syllable for foot in scansion.feet[0] for syllable in foot) if scansion else ()
    try:
        return tuple(piece for row in read_template(_WYLIE_SPACE.sub(" ", text)) for piece in row.pieces)
    except InputError:
        return ()


def beside(text: str) -> list[str]:
    """What a line holds besides its verse: words in brackets, or in another language."""
    return [piece.typed for line in written_lines(text) for piece in line.beside]


def stanzas(lines: Sequence[DeskLine], metre: int | None) -> list[Stanza]:
    """Without `metre`, each has its commonest, as in `check`; one of a line or two has the whole poem's."""
    _check_length(lines)
    groups: list[list[int]] = [[]]
    for at, line in enumerate(lines):
        if line.opens:
            groups.append([])
        groups[-1] += [at] * (line.kind == "verse")
    whole = {at: pieces(line.text) for at, line in enumerate(lines) if not has_gap(line.text)}
    own = [[whole[at] for at in group if len(whole.get(at, ())) >= SHORTEST_METRE] for group in groups]
    every = [line for group in own for line in group]
    usual = commonest_metre(every if len(every) > 2 else every[:1]) if every else None
    return [
        Stanza(group, metre or (commonest_metre(counted) if len(counted) > 2 else usual))
        for group, counted in zip(groups, own, strict=True)
        if group
    ]


def _holding(line: WrittenLine) -> str:
    parts = re.findall("[^།]+[།\\s]*", line.piece.typed)
    return next((part.strip() for part in parts if pieces(part) == line.syllables), line.piece.typed)


def _as_typed(line: WrittenLine, row: str | None) -> str:
    """A row that is one Tibetan line stays as it is, faults and all. Wylie becomes Tibetan."""
    if line.is_unread:
        return line.piece.typed
    if line.piece.kind != "tibetan":
        return write_line(line.syllables)
    if row and tuple(syllable for part in written_lines(row) for syllable in part.syllables) == line.syllables:
        return row.strip()
    if UNREADABLE in "".join(line.syllables):  # only the row still has the letters that could not be read
        return _holding(line)
    ending = line.ending.partition("\n")[0].rstrip()
    return write_line(line.syllables) if "ཿ" in ending or not ending else write_word(line.syllables) + ending


def _read_verse(text: str, rows: Sequence[str]) -> Iterator[DeskLine]:
    parts = read_poem(text)
    lines_in_row = Counter(line.piece.row for part in parts for line in part.lines)
    for part in parts:
        for at, line in enumerate(part.lines):
            row = line.piece.row
            typed = _as_typed(line, rows[row - 1] if lines_in_row[row] == 1 else None)
            others = [piece for piece in line.beside if piece.row != row or piece.typed not in typed]
            above = [DeskLine(text=piece.typed, kind="other") for piece in others if piece.row < row]
            yield from above
            yield DeskLine(text=typed, kind=part.kind, opens=at == 0, keep=True)
            yield from (DeskLine(text=piece.typed, kind="other") for piece in others if piece.row >= row)


def read_pasted(text: str) -> list[DeskLine]:
    """As `check` reads it. A template, or a text with no Tibetan, is taken row by row."""
    rows = _DIVIDER.sub("", "\n".join(text.splitlines())).split("\n")
    text = "\n".join(rows)
    lines = [] if has_gap(text) else list(_read_verse(text, rows))
    lines = lines or [
        DeskLine(text=row.strip(), opens=not above.strip(), keep=True)
        for above, row in zip(["", *rows], rows, strict=False)
        if row.strip()
    ]
    _check_length(lines)
    return lines
