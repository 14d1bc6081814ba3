"""To Wylie and from it, for whole lines and whole books."""

from collections.abc import Sequence

from .ewts import convert, spell
from .markup import WYLIE_ASIDE
from .memo import per_syllable
from .rows import WYLIE_PAGE_MARK, as_rows, read_pieces
from .syllable import has_tibetan

_SAMPLE = 1_500  # characters


def to_wylie(line: Sequence[str]) -> str:
    return " ".join(map(spell, line))


def is_wylie(text: str) -> bool:
    """Whether every word is sound Wylie or ACIP. Some English is: `sun` and `dog` are, `moon` and `lama` are not."""
    converted = convert(text)
    return converted.words > 0 and not converted.unread


def _converted(line: str) -> str:
    return convert(line).text.replace("༔", "།")


_lower_case_token = per_syllable(_converted)


def _all_converted(text: str) -> str:
    """Lower-case Wylie needs no context, so each distinct word of a book is converted once."""
    rows = WYLIE_ASIDE.sub("", WYLIE_PAGE_MARK.sub("", text)).splitlines()
    converted = ["".join(map(_lower_case_token, row.split())) if row.islower() else _converted(row) for row in rows]
    return "\n".join(converted)


def to_unicode(text: str) -> str:
    """A book in Tibetan script, with `UNREADABLE` for a mistyped word; empty if it is neither that nor Wylie."""
    middle = max(0, len(text) - _SAMPLE) // 2
    sample = text[middle : middle + _SAMPLE]
    rows = list(map(convert, sample.splitlines())) if 4 * sample.count("་") <= sample.count(" ") else []
    sure = sum(row.known for row in rows if row.is_marked or row.known == row.words > 6)
    words = sum(row.words for row in rows)
    if 4 * sure <= words:
        return text if has_tibetan(text) else ""
    if sure > 0.85 * words and len(text) > _SAMPLE and not has_tibetan(text):
        return _all_converted(text)
    pieces = [piece for piece in read_pieces(text) if piece.kind not in ("foreign", "aside")]
    return "".join(as_rows(pieces)).replace("༔", "།")
