"""What OCR adds inside a row: gaps in syllables, and margin text or specks read as syllables."""

import re
from functools import lru_cache

from ..script.lines import is_open, line_lengths
from ..script.markup import LETTER, SHADS
from ..script.memo import per_syllable
from ..script.syllable import attested, normalise, without_affix
from .abbreviations import mend_syllables

_WIDEST_VERSE_ROW = 160  # characters
_LONGEST_STRAY = 4  # syllables
_GAP = re.compile(f" (?<=[{LETTER}] )(?=[{LETTER}])")
_GAPPED = re.compile(f" (?<=[{LETTER}] )[{LETTER}]++(?: [{LETTER}]++){{0,2}}")
_MARGIN = re.compile(f"\n(?:[{LETTER}]{{1,5}}+(?<![ཀག])|(?<=[{SHADS}]\n)[ཀག]) (?=[{LETTER}])")
_LINE_AND_TAIL = re.compile(f"([^{SHADS}]{{12,120}}+[{SHADS}][{SHADS} ]*+)(.{{1,60}})$")
_NO_STRAY = re.compile(f"[ཞཅ]ེས|(?:[{LETTER}]++་){{{_LONGEST_STRAY}}}[{LETTER}]")  # ends a quotation, or is long


def _is_real(raw: str) -> bool:
    return without_affix(normalise(raw)) in attested()


@per_syllable
def _close_gaps(gapped: str) -> str:
    first, *parts = gapped.split(" ")
    ends_line = len(first) > 1 and first.endswith("ག") and _is_real(first)  # the space may stand for a shad
    if not ends_line and _is_real(first + "".join(parts)):
        return first + "".join(parts)
    return f"{first} {_close_gaps(' '.join(parts))}" if parts else first


def mend_scan(text: str) -> str:
    if 4 * len(_GAP.findall(text[:30_000])) > text[:30_000].count("་"):  # its spaces divide words
        return text
    text = mend_syllables(text, _GAPPED, _close_gaps)
    return _MARGIN.sub("\n", "\n" + text)[1:]


@lru_cache(maxsize=4)  # each row is asked about as its neighbours are
def _lone_line(row: str) -> tuple[int, int]:
    """The syllables in and after a row's one whole line; zeros if it has none, or several."""
    lengths = line_lengths(row) if len(row) < _WIDEST_VERSE_ROW else []
    if not lengths or lengths[0] <= _LONGEST_STRAY or max(lengths[1:], default=0) > _LONGEST_STRAY:
        return 0, 0
    return (0, 0) if len(lengths) == 1 and is_open(row) else (lengths[0], sum(lengths[1:]))


def _is_stray(before: str, row: str, after: str) -> bool:
    length, tail = _lone_line(row)
    if not tail:
        return False
    following = _lone_line(after)[0]
    if is_open(before):  # the row may finish a wrapped line and start the next
        return following == length and tail + following != length + sum(line_lengths(before)[-1:])
    if following:
        return tail + following != length
    return _lone_line(before)[0] == length and line_lengths(after)[:1] != [length - tail]


def without_stray_tails(rows: list[str]) -> list[str]:
    """Where verse is set a line a row, what follows a line is no part of the next, unless that needs it."""
    rows = ["", *rows, ""]
    for at, parts in enumerate(map(_LINE_AND_TAIL.match, rows)):
        if (
            parts
            and parts[1].count("་") >= _LONGEST_STRAY
            and not _NO_STRAY.search(parts[2])
            and _is_stray(*rows[at - 1 : at + 2])
        ):
            rows[at] = parts[1]
    return rows[1:-1]
