"""Quotations and variant copies of a stanza already seen."""

from collections.abc import Iterable, Iterator

from ..prosody.stanza import Stanza, only

_SHARED_LINES, _SHARED_HALVES = 3, 5


def distinct(stanzas: Iterable[Stanza]) -> Iterator[Stanza]:
    """Keep the first copy. A later one has three known lines, or five of its eight half-lines in one earlier stanza."""
    known_lines: set[int] = set()
    halves_of: list[tuple[int, ...]] = []
    latest_with: dict[int, int] = {}

    def is_new(stanza: Stanza) -> bool:
        lines = list(map(hash, stanza.lines))
        middle = stanza.metre // 2
        halves = {hash(half) for line in stanza.lines for half in (line[:middle], line[middle:])}
        suspects = {latest_with[half] for half in halves if half in latest_with}
        is_copy = sum(line in known_lines for line in lines) >= _SHARED_LINES or any(
            len(halves.intersection(halves_of[suspect])) >= _SHARED_HALVES for suspect in suspects
        )
        if not is_copy:
            known_lines.update(lines)
            latest_with.update(dict.fromkeys(halves, len(halves_of)))
            halves_of.append(tuple(halves))
        return not is_copy

    return only(stanzas, is_new)
