"""Scanning someone's own poem: what is certainly wrong is a problem, and what is doubtful a note."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..errors import InputError
from ..script.lines import Line, write_line
from ..script.punctuation import WrittenLine, punctuation_faults, written_lines
from ..script.syllable import UNREADABLE, Spelling, attested, fused_pairs, spelling, without_affix
from ..script.wylie import has_tibetan, to_unicode
from .feet import in_feet, stumbles
from .grouping import group_lines
from .metre import BEAT, beat_range, commonest_metre, to_beats
from .particles import correction


@dataclass(frozen=True)
class Remark:
    line: int  # from 1, within the stanza
    kind: str
    message: str


@dataclass
class Scansion:
    lines: list[str]
    metre: int | None  # None for a heading or prose
    first_line: int  # of the whole text, from 1
    counts: list[int]
    feet: list[list[list[str]]]
    problems: list[Remark]
    notes: list[Remark]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def particle_faults(line: Line) -> Iterator[str]:
    for previous, particle, following in zip(line, line[1:], (*line[2:], None), strict=False):
        if right := correction(previous, particle, following):
            yield f"after {previous} the particle is {right}, not {particle}"


def _spelling_message(syllable: str) -> str:
    if UNREADABLE in syllable:
        return f"{syllable} has a character that is not Tibetan"
    if pairs := fused_pairs(syllable):
        return f"{syllable} is not a Tibetan syllable; is a tsheg missing, as in {'་'.join(pairs[0])}?"
    return f"{syllable} is not a Tibetan syllable"


def _problems(written: WrittenLine, count: int, metre: int, wants_shads: bool) -> Iterator[tuple[str, str]]:
    if count != metre:
        yield "metre", f"{count} syllables, where the metre has {metre}"
    for message in particle_faults(written.syllables):
        yield "particle", message
    for syllable in written.syllables:
        if spelling(syllable) == Spelling.WRONG:
            yield "spelling", _spelling_message(syllable)
    for message in punctuation_faults(written, wants_shads):
        yield "punctuation", message


def _notes(written: WrittenLine, beats: Sequence[str], metre: int) -> Iterator[tuple[str, str]]:
    if written.has_doubled_tsheg:  # scribes do it to fill a row
        yield "tsheg", "a tsheg is doubled"
    for place in stumbles(beats) if len(beats) == metre else ():
        yield "rhythm", f"{beats[place]} opens a foot, though it leans on the syllable before"
    for beat, following in zip(beats, (*beats[1:], None), strict=True):
        if beat == BEAT:
            continue
        if following == BEAT:
            yield "count", f"{beat} is counted as more than one syllable"
        if spelling(beat) != Spelling.WRONG and without_affix(beat) not in attested() and beat not in attested():
            yield "rare", f"{beat} is possible, but very rare"


def _scan_stanza(lines: Sequence[WrittenLine], first_line: int, metre: int | None) -> Scansion:
    scansion = Scansion([write_line(line.syllables) for line in lines], metre, first_line, [], [], [], [])
    wants_shads = 2 * sum(line.is_closed for line in lines) > len(lines)
    for number, line in enumerate(lines, 1):
        beats = to_beats(line.syllables, metre if metre in beat_range(line.syllables) else None)
        scansion.counts.append(len(beats))
        scansion.feet.append(in_feet(beats) if metre else [list(line.syllables)])
        if metre:
            scansion.problems += [Remark(number, *found) for found in _problems(line, len(beats), metre, wants_shads)]
            scansion.notes += [Remark(number, *found) for found in _notes(line, beats, metre)]
    if not metre:
        scansion.notes.append(Remark(1, "prose", "taken as a heading or prose, and not checked"))
    return scansion


def scan(text: str, metre: int | None = None) -> list[Scansion]:
    """Each stanza of a poem in Tibetan script, Wylie or ACIP, against `metre` or else its own commonest."""
    if metre is not None and metre < 1:
        raise InputError(f"a metre is a number of syllables, not {metre}")
    lines = written_lines(to_unicode(text), judge_marks=has_tibetan(text))
    if not lines:
        raise InputError("the text is neither Tibetan nor Wylie" if text.strip() else "the text is empty")
    scansions = []
    for span, is_verse in group_lines(lines):
        members = lines[span.start : span.stop]
        own_metre = (metre or commonest_metre([line.syllables for line in members])) if is_verse else None
        scansions.append(_scan_stanza(members, span.start + 1, own_metre))
    return scansions


def _as_one_line(row: str) -> WrittenLine | None:
    parts = written_lines(to_unicode(row), judge_marks=has_tibetan(row))
    return replace(parts[-1], syllables=tuple(one for part in parts for one in part.syllables)) if parts else None


def scan_rows(rows: Sequence[str], metre: int | None = None) -> list[Scansion | None]:
    """For an editor: each row is one line, scanned by itself against the whole poem's metre. None for an empty one."""
    lines = list(map(_as_one_line, rows))
    if filled := [line.syllables for line in lines if line]:
        metre = metre or commonest_metre(filled)
    return [_scan_stanza([line], number, metre) if line else None for number, line in enumerate(lines, 1)]
