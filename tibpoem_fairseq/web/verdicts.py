"""What the page shows under a line: its scansion, its words, and the line as each suggestion would leave it."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from itertools import chain
from typing import Any

from ..checking.checker import check_rows
from ..composing.request import USUAL_METRE
from ..prosody.faults import punctuation_problems
from ..prosody.remarks import Remark, remark
from ..prosody.scansion import Scansion
from ..script.lines import write_word
from ..script.reader import written_lines
from ..script.syllable import has_tibetan
from .desk import LONGEST_LINE, MOST_LINES, DeskLine, beside, has_gap, pieces, stanzas
from .words import in_tibetan, replaced, words_to_choose

Verdict = dict[str, Any]
_OUTSIDE_VERSE = ("spelling", "unread")  # the kinds of problem that a heading can have
_PART_WYLIE = Remark(1, "spelling", "part of the line is in Wylie", "part-wylie")
_TOO_LONG = Remark(1, "unread", "not checked, because it is too long for one line", "too-long")


def _with_mend(found: Remark, text: str) -> Verdict:
    if found.suggestion is None or (at := found.syllable) is None:
        return asdict(found)
    return asdict(found) | {"mended": replaced(text, at, at + 1, found.suggestion, found.kind == "punctuation")}


def _unscanned(text: str, scansion: Scansion | None) -> Verdict:
    """Of a line that is empty, has gaps, or cannot be read."""
    line = pieces(text)
    unread = _TOO_LONG if len(text) > LONGEST_LINE else remark(1, "unread-row")
    problems = scansion.problems if scansion else [unread] if text.strip() and not line else []
    written = write_word(line) if line and not has_tibetan(text) else text
    return {
        "written": written,
        "problems": list(map(asdict, problems)),
        "notes": [],
        "words": [],
        "has_gap": bool(line),
    }


def _verdict(text: str, scansion: Scansion | None, is_verse: bool) -> Verdict:
    if scansion and has_tibetan(text) and (mended := in_tibetan(text)) != text:
        problem = asdict(replace(_PART_WYLIE, suggestion=mended)) | {"mended": mended}
        return {"written": mended, "problems": [problem], "notes": [], "words": []}
    if not scansion or not pieces(text):
        return _unscanned(text, scansion)
    problems = [_with_mend(found, text) for found in scansion.problems if is_verse or found.kind in _OUTSIDE_VERSE]
    return {
        "written": text if has_tibetan(text) else " ".join([scansion.lines[0], *beside(text)]),
        "problems": problems,
        "notes": [_with_mend(found, text) for found in scansion.notes if is_verse],
        "words": words_to_choose(text, scansion.metre if is_verse else None),
    } | ({"count": scansion.counts[0], "metre": scansion.metre, "feet": scansion.feet[0]} if is_verse else {})


def _add_missing_shads(texts: Sequence[str], scansions: Sequence[Scansion | None]) -> None:
    """Whether a line needs a shad depends on the rest of its stanza, and rows are checked each by itself."""
    ends = [
        (found, written_lines(text)[-1]) for text, found in zip(texts, scansions, strict=True) if found and pieces(text)
    ]
    if 2 * sum(end.is_closed for _, end in ends) > len(ends):
        for found, end in ends:
            whole = replace(end, syllables=tuple(chain(*found.feet[0])))
            found.problems += [fault for fault in punctuation_problems(1, whole, True) if fault not in found.problems]


@lru_cache(maxsize=MOST_LINES)  # a keystroke changes one stanza
def _of_stanza(texts: tuple[str, ...], metre: int | None, is_verse: bool) -> list[Verdict]:
    scansions = check_rows(["" if len(text) > LONGEST_LINE or has_gap(text) else text for text in texts], metre)
    _add_missing_shads(texts, scansions)
    return [_verdict(text, scansion, is_verse) for text, scansion in zip(texts, scansions, strict=True)]


def verdicts(lines: Sequence[DeskLine], metre: int | None) -> list[Verdict | None]:
    """None for a line in another language."""
    found = {
        at: _of_stanza((line.text,), None, False)[0]
        for at, line in enumerate(lines)
        if line.kind in ("heading", "prose")
    }
    for places, own_metre in stanzas(lines, metre):
        texts = tuple(lines[at].text for at in places)
        found.update(zip(places, _of_stanza(texts, own_metre or USUAL_METRE, True), strict=True))
    return [found.get(at) for at in range(len(lines))]
