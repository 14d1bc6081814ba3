"""Scanning someone's own poem, and accounting for every row of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..errors import InputError
from ..script.lines import write_line
from ..script.reader import WrittenLine, written_lines
from ..script.rows import Piece
from . import faults
from .feet import best_feet, in_feet
from .grouping import Part, read_poem
from .metre import beat_range, commonest_metre, to_beats
from .remarks import Remark, remark


@dataclass
class Scansion:
    lines: list[str]  # with standard punctuation; one that cannot be read is as it was typed
    metre: int | None  # None for a heading or prose
    first_line: int  # of the whole text, from 1
    counts: list[int]
    feet: list[list[list[str]]]
    problems: list[Remark]
    notes: list[Remark]
    kind: str  # verse, heading or prose
    rows: list[int]  # where each line starts in the text, from 1

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {name: list(map(vars, getattr(self, name))) for name in ("problems", "notes")}


def _scan_verse(scansion: Scansion, lines: Sequence[WrittenLine], metre: int) -> None:
    all_beats = [to_beats(line.syllables, metre if metre in beat_range(line.syllables) else None) for line in lines]
    usual_feet = best_feet(metre, [beats for beats in all_beats if len(beats) == metre])
    wants_shads = 2 * sum(line.is_closed for line in lines) > len(lines)
    for number, (line, beats) in enumerate(zip(lines, all_beats, strict=True), 1):
        feet = best_feet(metre, [beats], usual_feet) if 0 < len(beats) == metre else None
        scansion.counts.append(len(beats))
        scansion.feet.append(in_feet(beats, feet) if beats else [])
        if line.is_unread:
            scansion.problems.append(faults.unread_problem(number, line))
            continue
        if len(beats) != metre:
            scansion.problems.append(remark(number, "metre", count=len(beats), metre=metre))
        scansion.problems += faults.particle_problems(number, line.syllables)
        scansion.problems += faults.spelling_problems(number, line.syllables, is_short=len(beats) < metre)
        scansion.problems += faults.punctuation_problems(number, line, wants_shads)
        scansion.notes += faults.line_notes(number, line, beats, feet)


def _scan_other(scansion: Scansion, lines: Sequence[WrittenLine]) -> None:
    scansion.notes.append(remark(1, scansion.kind))
    for number, line in enumerate(lines, 1):
        scansion.counts.append(len(to_beats(line.syllables)))
        scansion.feet.append([list(line.syllables)] if line.syllables else [])
        if line.is_unread:
            scansion.problems.append(faults.unread_problem(number, line))
        elif scansion.kind == "heading":
            scansion.problems += faults.spelling_problems(number, line.syllables)


def _scan_part(part: Part, first_line: int, metre: int | None) -> Scansion:
    written = [line.piece.typed if line.is_unread else write_line(line.syllables) for line in part.lines]
    metre = (metre or part.metre) if part.kind == "verse" else None
    scansion = Scansion(written, metre, first_line, [], [], [], [], part.kind, [line.piece.row for line in part.lines])
    if part.kind == "verse":
        _scan_verse(scansion, part.lines, metre or 0)
    else:
        _scan_other(scansion, part.lines)
    for number, line in enumerate(part.lines, 1):
        scansion.notes += faults.beside_notes(number, line)
    return scansion


def scan(text: str, metre: int | None = None) -> list[Scansion]:
    """Each stanza of a poem in Tibetan script, Wylie or ACIP, against `metre` or else its own commonest."""
    if metre is not None and metre < 1:
        raise InputError(f"a metre is a number of syllables, not {metre}")
    parts = read_poem(text)
    if not parts:
        raise InputError("the text is neither Tibetan nor Wylie" if text.strip() else "the text is empty")
    scansions, first_line = [], 1
    for part in parts:
        scansions.append(_scan_part(part, first_line, metre))
        first_line += len(part.lines)
    if not any(scansion.metre for scansion in scansions):
        scansions[0].problems.append(remark(1, "no-verse"))
    return scansions


def _as_one_line(row: str) -> WrittenLine | None:
    parts = written_lines(row)
    beside = tuple(piece for part in parts for piece in part.beside)
    if parts and not any(part.is_unread for part in parts):
        return replace(parts[-1], syllables=tuple(one for part in parts for one in part.syllables), beside=beside)
    unread = tuple(word for part in parts for word in part.piece.unread)
    piece = Piece(1, "unread", row.strip(), "".join(part.piece.text for part in parts if unread), unread)
    return WrittenLine((), "", False, piece, True, False) if any(map(str.isalpha, row)) else None


def scan_rows(rows: Sequence[str], metre: int | None = None) -> list[Scansion | None]:
    """For an editor: each row is one line, scanned by itself against the whole poem's metre. None for an empty one."""
    lines = list(map(_as_one_line, rows))
    if filled := [line.syllables for line in lines if line and line.syllables]:
        metre = metre or commonest_metre(filled)
    scansions = [
        _scan_part(Part("verse", [line], metre), at, metre) if line else None for at, line in enumerate(lines, 1)
    ]
    return [scansion and replace(scansion, rows=[scansion.first_line]) for scansion in scansions]
