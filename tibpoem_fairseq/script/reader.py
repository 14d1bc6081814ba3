"""The one reader of typed text: its lines, each with the marks that its writer put in and after it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .lines import CRIES, SHAD, Line, split_raw_lines, to_syllables, write_word
from .markup import strip_markup
from .rows import Piece, as_rows, read_pieces
from .syllable import TSHEG

_MARKS = "་། \nཿ"
_LETTERS_AND_MARKS = re.compile(f"([^{_MARKS}]+)([{_MARKS}]*)")
_NO_MARKS = str.maketrans("", "", _MARKS)
_BLANK_ROW = re.compile(r"\n *\n")
_STAND_IN = "༔\ufffd༔\n"  # holds an unread line's place
_LONGEST_CRY = 4  # syllables


@dataclass(frozen=True)
class WrittenLine:
    syllables: Line  # none, if it is unread
    ending: str  # the marks after the last letter; ཿ stands for any that no rule of the shad's applies to
    has_doubled_tsheg: bool
    piece: Piece  # where it starts
    ends_row: bool
    ends_block: bool
    beside: tuple[Piece, ...] = ()  # other languages and text in brackets, up to the next line

    @property
    def is_unread(self) -> bool:
        return not self.syllables

    @property
    def shads(self) -> int:
        """0, 1 or 2, counting the one that ཀ, ག and ཤ swallow."""
        written = self.ending.count(SHAD) + self.ending.count("ཿ")
        return min(2, written + (not self.is_unread and self.syllables[-1][-1] in "ཀགཤ"))

    @property
    def is_closed(self) -> bool:
        return self.shads > 0 or self.ending == " "


def _lines_of(pieces: list[Piece]) -> Iterator[tuple[int, WrittenLine]]:
    """Each line, after the index of its first piece."""
    rows = [_STAND_IN if piece.kind == "unread" else row for piece, row in zip(pieces, as_rows(pieces), strict=True)]
    text, apart = "".join(rows), "\n".join(row.removesuffix("\n") for row in rows)
    plain = strip_markup(apart.replace("༔", "ཿ").replace("༎", "།།"))
    chunks = _LETTERS_AND_MARKS.finditer(plain)
    at, done, chunk = 0, 0, None
    for raw in split_raw_lines(text):
        letters_left, marks, first = len(raw.translate(_NO_MARKS)), [""], at
        if not letters_left:  # a visarga by itself
            continue
        while letters_left > 0 and (chunk := next(chunks, None)):
            at, done = at + plain.count("\n", done, chunk.start()), chunk.start()
            first = at if len(marks) == 1 else first
            letters_left -= len(chunk[1])
            marks.append(chunk[2])
        piece, following = pieces[first], min(at + marks[-1].count("\n"), len(pieces) - 1)
        ending = marks[-1] if piece.kind == "tibetan" else "ཿ" * min(pieces[at].text.count("༔"), 2) or " "
        doubled = any(mark.startswith(2 * TSHEG) for mark in marks[:-1])
        syllables = () if piece.kind == "unread" else to_syllables(raw)
        ends_row = pieces[following].row > pieces[at].row or not chunk or chunk.end() == len(plain)
        ends_block = any(between.kind == "blank" for between in pieces[at + 1 : following])
        yield first, WrittenLine(syllables, ending, doubled, piece, ends_row, ends_block)


def _is_first_part(lines: list[WrittenLine], at: int) -> bool:
    """Whether a cry's shad, or a space after ག, has cut one line in two."""
    first, second = lines[at : at + 2]
    if first.ends_row or first.is_unread or second.is_unread:
        return False
    is_cry = len(first.syllables) <= _LONGEST_CRY and (
        first.shads < second.shads or write_word(first.syllables) in CRIES
    )
    if not is_cry and first.ending.strip(" ") not in ("", "ཿ" * first.syllables[-1].endswith("ཿ")):
        return False
    beside = {len(line.syllables) for line in (*lines[max(at - 2, 0) : at], *lines[at + 2 : at + 4])}
    whole = len(first.syllables) + len(second.syllables)
    if not beside:
        return is_cry or first.syllables[-1].endswith("ཿ") and len(first.syllables) <= _LONGEST_CRY
    return whole in beside and len(second.syllables) < whole and (is_cry or len(first.syllables) not in beside)


def _rejoin(lines: list[WrittenLine]) -> list[WrittenLine]:
    joined: list[WrittenLine] = []
    for at, line in enumerate(lines):
        if at and joined[-1] is lines[at - 1] and _is_first_part(lines, at - 1):
            first = joined.pop()
            beside = first.beside + line.beside
            line = replace(line, syllables=first.syllables + line.syllables, piece=first.piece, beside=beside)
        joined.append(line)
    return joined


def written_lines(text: str) -> list[WrittenLine]:
    """The lines of a text in Tibetan script, Wylie or ACIP, or all three. Empty if it has none."""
    pieces: list[Piece] = []
    others = []
    for piece in read_pieces(text):
        if piece.kind in ("foreign", "aside"):
            others.append((len(pieces), piece))
        else:
            pieces.append(piece)
    found = list(_lines_of(pieces))
    beside, line = defaultdict(list), 0
    for place, piece in others:
        while line + 1 < len(found) and found[line + 1][0] < place:
            line += 1
        beside[line].append(piece)
    lines = [replace(line, beside=tuple(beside[at])) if at in beside else line for at, (_, line) in enumerate(found)]
    return _rejoin(lines)
