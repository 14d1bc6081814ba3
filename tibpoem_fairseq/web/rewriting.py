"""New lines for some places on the desk. Every other line is only their context, and can never be in the way."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import Any

from ..composing.poet import Poet
from ..composing.request import MOST_STANZAS, Request
from ..errors import InputError
from ..prosody.forms import OPEN, REST, TemplateRow
from ..prosody.metre import LINES_IN_STANZA, beat_range
from ..script.lines import Line, write_word
from ..script.syllable import TSHEG, UNREADABLE
from .desk import DeskLine, has_gap, pieces, stanzas
from .refusals import Refusal
from .turns import Turns

Places = list[int | None]  # on the desk; None fills out a stanza that has not four lines


def _pattern(line: DeskLine) -> str:
    return line.text if has_gap(line.text) else line.pattern


def _is_open(line: DeskLine) -> bool:
    return not line.keep or not line.text.strip() or has_gap(line.text)


def _to_write(line: DeskLine, number: int, metre: int) -> Line:
    if not (row := pieces(_pattern(line) or REST)):
        raise Refusal("line-unread", f"line {number} is neither Tibetan nor Wylie", line=number)
    try:
        TemplateRow(row).slots(metre)
    except InputError as error:
        raise Refusal("line-unfit", f"line {number} {error}", line=number, metre=metre) from None
    return row


def _as_context(line: DeskLine, metre: int) -> Line:
    """A line that is off the metre is cut or filled out to it."""
    row = tuple(OPEN if UNREADABLE in piece else piece for piece in pieces(line.text))
    for fitted in (row, (*row, REST), tuple(piece for piece in row if piece != REST)[:metre]):
        with suppress(InputError):
            TemplateRow(fitted).slots(metre)
            return fitted
    return (REST,)


def _windows(
    lines: Sequence[DeskLine], metre: int | None, wanted: Collection[int]
) -> Iterator[tuple[Places, int | None]]:
    """Runs of stanzas in one metre, from the one before the first wanted line to that of the last."""
    for own, run in groupby(stanzas(lines, metre), lambda stanza: stanza.metre):
        padded = [at for places, _ in run for at in (*places, *[None] * (-len(places) % LINES_IN_STANZA))]
        for start in range(0, len(padded), most := MOST_STANZAS * LINES_IN_STANZA):
            places = padded[start : start + most]
            if open_stanzas := [row // LINES_IN_STANZA for row, at in enumerate(places) if at in wanted]:
                first, end = max(open_stanzas[0] - 1, 0), open_stanzas[-1] + 1
                yield places[first * LINES_IN_STANZA : end * LINES_IN_STANZA], own


def _acrostic(starts: Sequence[str | None], rows: Sequence[Line], is_letters: bool) -> str:
    """For the rows up to the last that has a start. A row whose beginning is given keeps it."""
    due = [at for at, start in enumerate(starts) if start and rows[at][0] in (OPEN, REST)]
    return TSHEG.join(
        (start or starts[due[0]] or "") if row[0] in (OPEN, REST) else row[0][0] if is_letters else row[0]
        for start, row in zip(starts[: due[-1] + 1 if due else 0], rows, strict=False)
    )


def _requests(
    poet: Poet, form: Request, lines: Sequence[DeskLine], wanted: Collection[int]
) -> Iterator[tuple[Places, Request]]:
    brief = poet.read(replace(form, metre=None, stanzas=None, template=None))
    verse = [at for at, line in enumerate(lines) if line.kind == "verse"]
    starts: dict[int | None, str] = dict(zip(verse, brief.acrostic, strict=False))
    for places, own_metre in _windows(lines, form.metre, wanted):
        if (metre := own_metre or brief.metre) not in poet.metres:
            known = ", ".join(map(str, poet.metres))
            message = f"this model does not write a metre of {metre}; it writes {known}"
            raise Refusal("no-such-metre", message, metre=metre, metres=known)
        own: dict[int | None, Line] = {
            at: _to_write(lines[at], at + 1, metre) if at in wanted else _as_context(lines[at], metre)
            for at in places
            if at is not None
        }
        # A whole line as the filler leaves no room for a topic in a line that will be thrown away.
        filler = next((row for row in own.values() if not has_gap("".join(row)) and metre in beat_range(row)), (REST,))
        rows = [own.get(at, filler) for at in places]
        here = " ".join(write_word(pieces(lines[at].text)) for at in verse if at in own)
        elsewhere = " ".join(write_word(pieces(lines[at].text)) for at in verse if at not in own)
        yield (
            places,
            replace(
                form,
                topics=",".join(word for word in map(write_word, brief.topics) if word in here or word not in elsewhere)
                or (),
                metre=metre,
                template="\n".join(map(write_word, rows)),
                acrostic=_acrostic(list(map(starts.get, places)), rows, brief.acrostic_is_letters),
                weave=form.weave if verse[0] in places else None,
                stanzas=None,
            ),
        )


def rewrite(turns: Turns, form: Request, lines: Sequence[DeskLine], only: int | None, n: int) -> list[dict[str, Any]]:
    """Up to `n` different offers for the line at `only`, or else for each line of verse that is open."""
    verse = [at for at, line in enumerate(lines) if line.kind == "verse"]
    wanted = [at for at in verse if (_is_open(lines[at]) if only is None else at == only)]
    found: dict[int | None, list[str]] = {at: [] for at in wanted}
    windows = list(_requests(turns.poet, form, lines, set(wanted)))
    requests = [request for _, request in windows]
    try:
        written = turns.write(requests, n)
    except InputError:
        if n == 1:
            raise
        written = turns.write(requests, 1)  # a small gap may not have n different answers
    for (places, _), poems in zip(windows, written, strict=True):
        for poem in poems:
            for at, text in zip(places, poem.lines, strict=True):
                if at in found and text not in found[at]:
                    found[at].append(text)
    return [{"at": at, "offers": found[at], "pattern": _pattern(lines[at])} for at in wanted]
