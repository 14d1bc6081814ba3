"""To Wylie and from it, for whole lines and whole books."""

from collections.abc import Sequence

from .ewts import convert, spell
from .rows import as_rows, read_pieces
from .syllable import has_tibetan

_SAMPLE = 3_000  # characters


def to_wylie(line: Sequence[str]) -> str:
    return " ".join(map(spell, line))


def is_wylie(text: str) -> bool:
    """Whether every word is sound Wylie or ACIP. Some English is: `sun` and `dog` are, `moon` and `lama` are not."""
    converted = convert(text)
    return converted.words > 0 and not converted.unread


def _is_transliterated(sample: str) -> bool:
    if 4 * sample.count("་") > sample.count(" "):
        return False
    rows = list(map(convert, sample.splitlines()))
    sure = (row for row in rows if row.is_marked or row.known == row.words > 6)
    return 4 * sum(row.known for row in sure) > sum(row.words for row in rows)


def to_unicode(text: str) -> str:
    """A book in Tibetan script, with `UNREADABLE` for a mistyped word; empty if it is neither that nor Wylie."""
    middle = max(0, len(text) - _SAMPLE) // 2
    if not _is_transliterated(text[middle : middle + _SAMPLE]):
        return text if has_tibetan(text) else ""
    pieces = [piece for piece in read_pieces(text) if piece.kind not in ("foreign", "aside")]
    return "".join(as_rows(pieces)).replace("༔", "།")
