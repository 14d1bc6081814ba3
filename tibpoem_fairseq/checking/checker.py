"""What `tibpoem check`, the page and Python callers use."""

from collections.abc import Sequence

from ..prosody.scansion import Scansion, scan, scan_rows


def check(text: str, metre: int | None = None) -> list[Scansion]:
    """Each stanza of a poem in Tibetan script, Wylie or ACIP, with its problems and notes."""
    return scan(text, metre)


def check_rows(rows: Sequence[str], metre: int | None = None) -> list[Scansion | None]:
    """For an editor: each row is one line. None for an empty one."""
    return scan_rows(rows, metre)
