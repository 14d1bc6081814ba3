"""What each row of a typed text is: Tibetan, Wylie, another language, or something that cannot be read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby, zip_longest
from typing import Literal

from .ewts import Conversion, convert, is_acip, spell
from .lines import split_lines, syllables
from .markup import LETTER, SHADS, take_asides, without_page_heads
from .syllable import UNREADABLE, has_tibetan

Kind = Literal["blank", "tibetan", "wylie", "unread", "foreign", "aside"]
_SPELT = ("wylie", "unread")

_OTHER_LETTER = r"[^\W\d_\u0f00-\u0fff]"
_HAS_OTHER_LETTER = re.compile(_OTHER_LETTER)
_OTHER_WORDS = re.compile(rf"['’‘]?{_OTHER_LETTER}[^{LETTER}་{SHADS}]*")
_FOLIO_SIDE = re.compile(rf"(?<=\d)[ab](?!{_OTHER_LETTER})|(?<=[་།])[ab](?=[{LETTER}])")
_LINE_HAS_ENDED = re.compile(rf"(?:[{SHADS}ཿ][^{LETTER}]{{0,12}}|[ཀག][ིེོུ]? [^{LETTER}་]{{0,12}})\Z")
# Folio and head marks bring their own shads into the middle of a line.
WYLIE_PAGE_MARK = re.compile(r"@(?:#+[/_]*|\d+[abAB]?(?: \* //)?) *")
_WYLIE_LINE = re.compile(r"[^/|]+[/|_ ]*|[/|_ ]+")
_ACIP_LINE = re.compile(r"[^,;]+[,; ]*|[,; ]+")
_LONGEST_ECHO = 200  # characters


@dataclass(slots=True)
class Piece:
    """A row, or a part of one that differs from the rest."""

    row: int  # from 1
    kind: Kind
    typed: str
    text: str = ""  # in Tibetan script
    unread: tuple[str, ...] = ()  # the words at fault


def _latin_pieces(number: int, row: str) -> Iterator[tuple[Piece, Conversion | None]]:
    row = WYLIE_PAGE_MARK.sub("", row)
    lines = (_ACIP_LINE if is_acip(row) else _WYLIE_LINE).findall(row)
    converted = list(map(convert, lines))
    whole = Conversion(
        "",
        [word for line in converted for word in line.unread],
        sum(line.words for line in converted),
        sum(line.known for line in converted),
        any(line.is_marked for line in converted),
    )
    could_be_wylie = 4 * whole.known >= whole.words if whole.is_marked else 2 * whole.known >= whole.words >= 4
    if whole.unread and (not could_be_wylie or "://" in row):
        yield Piece(number, "foreign", row.strip(), unread=tuple(whole.unread)), None
        return
    for typed, line in zip(lines, converted, strict=True):
        kind: Kind = "unread" if line.unread else "wylie"
        yield Piece(number, kind, typed.strip(), line.text, tuple(line.unread)), whole


def _mixed_pieces(number: int, row: str) -> Iterator[tuple[Piece, Conversion | None]]:
    """Other letters before or after a line stand by themselves; inside one they are a fault in it."""
    row = _FOLIO_SIDE.sub("", row)
    tibetan, done = [], 0
    for words in _OTHER_WORDS.finditer(row):
        tibetan.append(row[done : words.start()])
        is_first = not done and not has_tibetan(tibetan[0])
        done = words.end()
        stands_apart = is_first or done == len(row) or _LINE_HAS_ENDED.search(tibetan[-1][-16:])
        touches = has_tibetan(row[done - 1 : done + 1]) and words[0][-1].isalpha()
        if stands_apart and not (len(words[0].strip()) == 1 and (touches or tibetan[-1][-1:] >= "ཀ")):
            yield from _tibetan_pieces(number, "".join(tibetan))
            yield from _latin_pieces(number, words[0])
            tibetan = []
        else:
            tibetan.append(UNREADABLE + " " * words[0].endswith(" "))
    yield from _tibetan_pieces(number, "".join([*tibetan, row[done:]]), row)


def _tibetan_pieces(number: int, text: str, typed: str = "") -> Iterator[tuple[Piece, None]]:
    if text.strip():
        yield Piece(number, "tibetan", (typed or text).strip(), text.replace("/", "༔")), None


def _pieces(text: str) -> Iterator[tuple[Piece, Conversion | None]]:
    for number, typed in enumerate(without_page_heads("\n".join(text.splitlines())).split("\n"), 1):
        row, asides = take_asides(typed)
        if not typed.strip():
            yield Piece(number, "blank", ""), None
        elif not _HAS_OTHER_LETTER.search(row):
            yield from _tibetan_pieces(number, row) if row.strip() or asides else [(Piece(number, "blank", ""), None)]
        else:
            yield from (_mixed_pieces if has_tibetan(row) else _latin_pieces)(number, row)
        for aside in asides:
            yield Piece(number, "aside", aside), None


def _echoes(piece: Piece, whole: Conversion, line: Piece) -> bool:
    """Whether Latin letters repeat the line before them, as a transliteration or phonetics does."""
    if max(len(piece.typed), len(line.typed)) > _LONGEST_ECHO or (line.kind == "wylie" and whole.is_marked):
        return False
    if line.kind == "wylie" and not whole.unread and not line.text.endswith("༔"):
        return False
    spelt = "".join(map(spell, syllables(line.text)))
    alike = SequenceMatcher(None, spelt.lower(), piece.typed.lower().replace(" ", "")).ratio()
    return alike > (0.9 if whole.is_marked else 0.55)


def _settle_doubts(found: list[tuple[Piece, Conversion | None]]) -> None:
    """Short English words are Wylie too, so a row with no sure sign of Wylie is judged by its company."""
    line = None
    for piece, whole in found:
        if whole and line and 0 < piece.row - line.row <= 3 and _echoes(piece, whole, line):
            piece.kind = "foreign"
        elif piece.kind in ("tibetan", "wylie") and has_tibetan(piece.text):
            line = piece
    rows = {kind: {piece.row for piece, _ in found if piece.kind == kind} for kind in ("tibetan", "foreign")}
    sure = {piece.row for piece, whole in found if whole and whole.is_marked and piece.kind != "foreign"}
    is_translated = len(rows["foreign"]) > 1 and 2 * len(rows["foreign"]) >= len(rows["tibetan"] | sure)
    for piece, whole in found:
        is_title = whole and rows["tibetan"] and (piece.row in rows["tibetan"] or (not sure and whole.words < 5))
        if whole and not whole.is_marked and (is_translated or is_title):
            piece.kind = "foreign"


def _claim_missing_lines(pieces: list[Piece]) -> None:
    """A row that is neither, just where a stanza lacks a line, is that line."""
    for _, members in groupby(pieces, lambda piece: piece.kind == "blank"):
        block = list(members)
        lines = {piece.row for piece in block if piece.kind in ("tibetan", "wylie", "unread")}
        others = [piece for piece in block if piece.kind == "foreign" and piece.row not in lines]
        is_line_a_row = all(len(split_lines(piece.text)) <= 1 for piece in block[:8])
        if others and len(lines) % 4 and (len(lines) + len(others)) % 4 == 0 and 2 * len(others) < len(lines):
            for piece in others if is_line_a_row else ():
                piece.kind = "unread"


def read_pieces(text: str) -> list[Piece]:
    """Every letter of the text is in one of these, in order."""
    found = list(_pieces(text))
    pieces = [piece for piece, _ in found]
    if any(piece.kind in ("wylie", "unread", "foreign") for piece in pieces):
        _settle_doubts(found)
        _claim_missing_lines(pieces)
    return pieces


def as_rows(pieces: list[Piece]) -> list[str]:
    """Each piece in Tibetan script, with a newline unless its row goes on."""
    wylie = [piece for piece in pieces if piece.kind in _SPELT and piece.text.strip("༔ ")]
    is_wrapped = 8 * (len(wylie) - len({piece.row for piece in wylie})) > len(wylie)  # else each row is a line
    rows = []
    for piece, following in zip_longest(pieces, pieces[1:]):
        is_spelt = piece.kind in _SPELT
        goes_on = is_spelt and following and following.row == piece.row and following.kind in _SPELT
        rows.append(piece.text + "༔" * (is_spelt and not is_wrapped) + "\n" * (not goes_on))
    return rows
