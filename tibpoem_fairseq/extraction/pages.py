"""Taking a printed book's furniture out of its text: page numbers, running heads and stray rows.

What is left is rows of text, with a blank row only where the verse itself divides.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import mode
from string import ascii_letters

from ..script.lines import is_cut_anywhere, is_open, line_lengths
from ..script.markup import LETTER, SHADS
from .strays import mend_scan, without_stray_tails

_HAS_WORDS = re.compile(f"[{LETTER}]་+ ?[{LETTER}]+་+ ?[{LETTER}]")
_ENDS_A_LINE = re.compile(f"[{LETTER}]+(་ ?[{LETTER}]+)?[་ ]*[{SHADS}]")
_NUMBER = re.compile(r"\W{0,4}(\d{1,4})\W{0,4}")
_LEADING_NUMBER = re.compile(r"[(\[༼（]?(\d{1,4})(?:[)\]༽）.།、]| )")
_PAGE_NUMBER = re.compile(r"[-–—~]\s*\d+\s*[-–—~]?|\d+\s*[-–—~]")
_HAS_TIBETAN = re.compile(f"[{LETTER}{SHADS}]")
_NOT_LETTERS = re.compile(f"[^{LETTER}]+")
_SPECK = re.compile(f"^(?![^\n]*[{LETTER}][་ ]*[{SHADS}]) *\\S[^\n]{{0,11}}$", re.MULTILINE)
_LATIN = ascii_letters + " ,|"
_SAMPLE = 30_000  # characters
_PAGE_WIDE, _WIDEST_HEAD = 200, 120  # characters a row
_TWO_LINES = 100  # characters, at most
_SONG_ROWS, _SONG_LETTERS = 9, 400  # numbers that stand further apart than this count pages, not songs


@dataclass(slots=True)
class _Passage:
    """Rows of text with nothing between them, and what stood before the first."""

    rows: list[str] = field(default_factory=list)
    blank_rows: int = 0
    number: int | None = None  # the last one
    starts_page: bool = False

    @property
    def is_short(self) -> bool:
        return len(self.rows) <= _SONG_ROWS and sum(map(len, self.rows)) <= _SONG_LETTERS


def _is_scan(text: str) -> bool:
    """OCR leaves specks: short rows that end no line."""
    middle = max(0, len(text) - _SAMPLE) // 2
    sample = text[middle : middle + _SAMPLE]
    return 60 * len(_SPECK.findall(sample)) > sample.count("\n")


def _is_text(row: str, previous: str) -> bool:
    if _HAS_WORDS.search(row):
        return True
    short = _ENDS_A_LINE.match(row)
    return bool(short and (short[1] or is_open(previous)))


def _passages(rows: list[str], is_scan: bool) -> list[_Passage]:
    passages, previous = [passage := _Passage()], ""
    for row in rows:
        if "ཀ" <= row[:1] <= "ཬ" and (len(row) > 40 or row.count("་") > 3):  # nearly always, so it is worth a short cut
            passage.rows.append(previous := row)
            continue
        number = _NUMBER.fullmatch(row)
        is_text = not number and (_is_text(row, previous) if is_scan else bool(_HAS_TIBETAN.search(row)))
        if row and is_scan and not (number or is_text):
            continue
        label = number or (_LEADING_NUMBER.match(row) if is_text and not is_open(previous) else None)
        if (label or not is_text) and passage.rows:
            passages.append(passage := _Passage())
        if label:
            passage.number = int(label[1])
            passage.starts_page |= bool(number and _PAGE_NUMBER.fullmatch(row))
        if is_text:
            passage.rows.append(previous := row)
        elif not number:  # a row in another language divides no more than a blank one
            passage.blank_rows += 1
    return [passage for passage in passages if passage.rows]


def _shape(row: str) -> tuple[list[int], bool]:
    return line_lengths(row), row.replace(" ", "").endswith(("།།", "ག།", "༎"))


def _drop_running_heads(passages: list[_Passage]) -> None:
    """A row that recurs at the edges of pages and, unlike a refrain, is not shaped like the row beside it."""
    edges = defaultdict(list)
    for before, after in pairwise([_Passage(), *passages]):
        if after.number is not None or after.blank_rows > 1 or not before.rows:
            for passage, at in ((after, 0), (before, -1)):
                if len(passage.rows) > -at and len(row := passage.rows[at]) < _WIDEST_HEAD:
                    edges[_NOT_LETTERS.sub("", row)].append((passage, at, after))
    for places in edges.values():
        for passage, at, page in places if len(places) > 1 else ():
            rows = passage.rows
            if len(rows) == 1 or _shape(rows[at]) != _shape(rows[-2 if at else 1]):
                del rows[at]
                page.starts_page = True
    for before, after in pairwise(passages):
        after.starts_page |= not before.rows


def _counts_on(before: _Passage, after: _Passage) -> bool:
    """Whether two numbers count songs or sayings, rather than lines or pages."""
    if before.number is None or after.number is None or not 0 < after.number - before.number <= 2:
        return False
    return before.is_short and sum(len(line_lengths(row)) for row in before.rows) > 1


def _interrupts(last: str, page: list[str]) -> bool:
    """Whether the first row of a page stands in the middle of a line or a stanza, as a misread running head does."""
    row, following = [*page, ""][:2]
    if is_open(row) or len(row) > _TWO_LINES or len(lengths := line_lengths(row)) != 1:
        return False
    if is_open(last):
        return len(row) < 0.8 * len(following) and lengths[0] > 4 and not _shape(row)[1]
    metre = line_lengths(last)[-1:]
    return metre == line_lengths(following)[:1] and (lengths != metre or _shape(row)[1] < _shape(last)[1])


def _join(passages: list[_Passage], is_scan: bool) -> list[str]:
    passages = [passage for passage in passages if passage.rows]
    numbered = [False, *(_counts_on(*pair) for pair in pairwise(passages)), False]
    # Where most rows have a blank one after them, that is only how the rows are spaced.
    lone = [passage.blank_rows for passage in passages if len(passage.rows) == 1 and len(passage.rows[0]) < _TWO_LINES]
    spacing = mode(lone) if len(lone) > 3 and 5 * len(lone) > 4 * len(passages) else 0
    rows = passages[0].rows[:] if passages else []
    for at, (before, passage) in enumerate(pairwise(passages), 1):
        is_counted = (numbered[at] or numbered[at + 1]) and not is_open(before.rows[-1])
        ends_page = passage.starts_page or (is_scan and not before.is_short) or passage.number is not None
        if (is_counted and not passage.starts_page) or (passage.blank_rows > spacing and not ends_page):
            rows.append("")
        elif is_scan and ends_page and passage.blank_rows and _interrupts(before.rows[-1], passage.rows):
            rows += passage.rows[1:]
            continue
        rows += passage.rows
    return rows


def body_text(text: str) -> str:
    text = text.replace("༌", "་")
    if is_cut_anywhere(text):
        return text
    is_scan = _is_scan(text)
    if not is_scan and len(text) > _PAGE_WIDE * (text.count("\n") + 10):  # typed running text has nothing to take out
        return text
    rows = list(map(str.strip, (mend_scan(text) if is_scan else text).splitlines()))
    if is_scan:  # a library's stamp, or a speck read as a letter
        rows = [row.strip(_LATIN) or row for row in rows]
    passages = _passages(rows, is_scan)
    if is_scan:
        _drop_running_heads(passages)
    return "\n".join(without_stray_tails(_join(passages, is_scan)))
