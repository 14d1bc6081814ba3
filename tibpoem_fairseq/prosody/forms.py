"""Templates and acrostics, as people type them."""

import re
from dataclasses import dataclass

from ..errors import InputError
from ..script.lines import Line
from ..script.syllable import LETTERS, has_tibetan
from ..script.typed import read_lines, read_word
from .metre import beat_range, to_beats

OPEN, REST = "_", "*"
_GAP = re.compile(r"([_*])")
_LINE_END = re.compile(r"[།༎༑༔/][\s།༎༑༔/]*|(?<=[ཀགཤ]) +(?=[ཀ-ཬ])(?=[^_*]*$)")
_HAS_LETTER = re.compile(r"[^\W\d_]")
_NUMBERING = re.compile(r"\s*[(\[]?\d+[.)\]༽]\s*")
_ALPHABETS = {"ka-bshad": LETTERS, "ཀ-བཤད": LETTERS, "ka-bshad-reversed": LETTERS[::-1]}


@dataclass(frozen=True)
class TemplateRow:
    pieces: Line  # syllables, OPEN and REST

    @property
    def is_whole(self) -> bool:
        return REST not in self.pieces

    def slots(self, metre: int) -> list[str]:
        """The row as exactly `metre` beats and OPENs."""
        given = [piece for piece in self.pieces if piece != REST]
        if self.is_whole:
            if metre not in beat_range(given):
                raise InputError(f"has {len(to_beats(given))} syllables, but the metre is {metre}; * fills out a line")
            return to_beats(given, metre)
        if len(given) > metre:
            raise InputError(f"has {len(given)} syllables before any is added, but the metre is {metre}")
        beats = to_beats(self.pieces)
        rests = self.pieces.count(REST)
        if len(beats) - rests > metre:
            beats = to_beats(self.pieces, metre + rests)
        spare = metre - len(beats) + rests
        slots: list[str] = []
        for beat in beats:
            if beat != REST:
                slots.append(beat)
                continue
            share = spare if rests == 1 else spare // rests // 2 * 2  # whole feet, so that what follows starts one
            slots += [OPEN] * share
            spare, rests = spare - share, rests - 1
        return slots


def _read_row(text: str) -> TemplateRow:
    pieces: list[str] = []
    for part in _GAP.split(text):
        if part in (OPEN, REST):
            pieces.append(part)
        elif _HAS_LETTER.search(part):
            pieces += read_word(part)
    return TemplateRow(tuple(pieces) or (REST,))


def _rows_of(row: str) -> list[TemplateRow]:
    """A typed row may hold several lines, as a pasted stanza does."""
    row = row[numbering.end() :] if (numbering := _NUMBERING.match(row)) else row
    if not _GAP.search(row) and _HAS_LETTER.search(row):
        return [TemplateRow(line) for line in read_lines(row, keep_brackets=True)]
    parts = [part for part in _LINE_END.split(row) if _GAP.search(part) or _HAS_LETTER.search(part)]
    return [_read_row(part) for part in parts]


def read_template(text: str) -> list[TemplateRow]:
    """An empty row is an open line, except between whole stanzas, where it only separates them."""
    rows: list[TemplateRow] = []
    text = text.replace("\\n", "\n").translate({ord("＿"): OPEN, ord("＊"): REST})
    for typed in text.rstrip().splitlines():
        if found := _rows_of(typed):
            rows += found
        elif not rows or len(rows) % 4:
            rows.append(TemplateRow((REST,)))
    return rows


def read_acrostic(text: str) -> tuple[Line, bool]:
    """What starts each line, and whether those are letters rather than whole syllables."""
    alphabet = _ALPHABETS.get(re.sub(r"[\s་_]+", "-", text.strip(" ་།").lower()))
    if alphabet or (len(text) > 4 and set(text) <= set(LETTERS)) or text in LETTERS and len(text) > 2:
        return tuple(alphabet or text), True
    if not has_tibetan(text):  # a Wylie letter may be typed without its a
        text = re.sub(r"(?<![^\s,])([^\s,aeiouAIU]{1,3})(?![^\s,])", r"\1a", text)
    starts = read_word(text.replace(",", " "))
    return starts, all(len(start) == 1 and start in LETTERS for start in starts)
