"""Per-syllable work is done once: a corpus has far fewer distinct syllables than occurrences."""

from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")
_MOST_ENTRIES = 500_000


class _Memo(dict[str, Value]):
    def __init__(self, compute: Callable[[str], Value]) -> None:
        self.compute = compute

    def __missing__(self, key: str) -> Value:
        if len(self) >= _MOST_ENTRIES:
            self.clear()
        value = self[key] = self.compute(key)
        return value


def per_syllable(compute: Callable[[str], Value]) -> Callable[[str], Value]:
    """Like `functools.lru_cache`, but a hit is a bare dictionary look-up."""
    return _Memo(compute).__getitem__
