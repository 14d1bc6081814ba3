"""The faults of one line: what is certainly wrong is a problem, and what is doubtful a note."""

from collections.abc import Iterator, Sequence

from ..script.lines import SHAD, Line, line_ending
from ..script.reader import WrittenLine
from ..script.syllable import TSHEG, UNREADABLE, Spelling, attested, fused_pairs, spelling, without_affix
from .feet import Feet, stumbles
from .metre import BEAT, from_beats
from .particles import line_corrections
from .remarks import Remark, remark


def _only_mend(syllable: str) -> str | None:
    """The one real syllable that is left by taking out a character, or by swapping two."""
    edits = {syllable[:at] + syllable[at + 1 :] for at in range(len(syllable))}
    edits |= {syllable[:at] + syllable[at : at + 2][::-1] + syllable[at + 2 :] for at in range(len(syllable))}
    real = attested() & ({syllable.replace(UNREADABLE, "")} if UNREADABLE in syllable else edits)
    return min(real) if len(real) == 1 else None


def spelling_problems(number: int, line: Line, is_short: bool = False) -> Iterator[Remark]:
    for at, syllable in enumerate(line):
        if spelling(syllable) != Spelling.WRONG:
            continue
        pairs, right = fused_pairs(syllable), _only_mend(syllable)
        if pairs and (is_short or (not right and len(pairs[0][1]) > 1)):
            yield remark(number, "missing-tsheg", at, syllable=syllable, right=TSHEG.join(pairs[0]))
        elif right:
            yield remark(number, "misspelt", at, syllable=syllable, right=right)
        else:
            yield remark(
                number, "foreign-character" if UNREADABLE in syllable else "not-a-syllable", at, syllable=syllable
            )


def particle_problems(number: int, line: Line) -> Iterator[Remark]:
    for at, right in line_corrections(line):
        yield remark(number, "particle", at, previous=line[at - 1], particle=line[at], right=right)


def punctuation_problems(number: int, line: WrittenLine, wants_shad: bool) -> Iterator[Remark]:
    last, at = line.syllables[-1], len(line.syllables) - 1
    ending = line_ending(last)
    if ending.startswith(TSHEG) and line.ending.startswith(SHAD):
        yield remark(number, "tsheg-after-nga", at, right=last + ending)
    elif ending.startswith(" ") and line.ending.startswith((SHAD, TSHEG + SHAD)):
        yield remark(number, "space-for-shad", at, letter=last[-1], right=last + ending)
    elif ending.startswith(SHAD) and line.ending.startswith(TSHEG + SHAD):
        yield remark(number, "tsheg-before-shad", at, right=last + ending)
    elif wants_shad and not line.is_closed:
        yield remark(number, "no-shad", at, right=last + ending)


def unread_problem(number: int, line: WrittenLine) -> Remark:
    if line.piece.text:
        return remark(number, "unread-words", words=", ".join(line.piece.unread))
    return remark(number, "unread-row")


def line_notes(number: int, line: WrittenLine, beats: Sequence[str], feet: Feet | None) -> Iterator[Remark]:
    """A line that is off the metre has no `feet` to judge its rhythm by."""
    if line.has_doubled_tsheg:  # scribes do it to fill a row
        yield remark(number, "doubled-tsheg")
    for place in stumbles(beats, feet) if feet else ():
        yield remark(number, "leaning", len(from_beats(beats[:place])), syllable=beats[place])
    places = [place for place, beat in enumerate(beats) if beat != BEAT]
    for at, (syllable, place) in enumerate(zip(line.syllables, places, strict=True)):
        if beats[place + 1 : place + 2] == [BEAT]:
            yield remark(number, "two-beats", at, syllable=syllable)
        if spelling(syllable) != Spelling.WRONG and attested().isdisjoint(
            (syllable.rstrip("ཿ"), syllable, without_affix(syllable))
        ):
            yield remark(number, "rare", at, syllable=syllable)


def beside_notes(number: int, line: WrittenLine) -> Iterator[Remark]:
    for piece in line.beside:
        yield remark(
            number, "in-brackets" if piece.kind == "aside" else "other-language", row=piece.row, text=piece.typed
        )
