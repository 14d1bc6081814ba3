"""Names as people spell them in English and Chinese: Tenzin Dolma, 丹增卓玛."""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache

from ..script.lines import Line, syllables
from .glossary import table_rows

_LONGEST_NAME = 80  # letters
_BETWEEN_PARTS = re.compile(r"[\s.·・-]+")
# Spellings of one sound: Phuntsok and Puntsog, Dolma and Drolma, Pema and Pemma.
_ALIKE = (
    (r"(?<=[kpt])h|(?<=ts)h|(?<=[dgbr])h", ""), (r"(?<=[dt])r", ""), ("oe", "o"), ("ue", "u"), ("ee", "i"),
    (r"g\b(?<!ng)", "k"), (r"b\b", "p"), (r"(.)\1", r"\1"),
)  # fmt: skip


def _plain(spelt: str) -> str:
    return "".join(
        letter for letter in unicodedata.normalize("NFKD", spelt.casefold()) if not unicodedata.combining(letter)
    )


def _sound(spelt: str) -> str:
    for pattern, replacement in _ALIKE:
        spelt = re.sub(pattern, replacement, spelt)
    return spelt


@cache
def _by_spelling() -> dict[str, str]:
    return {spelt: name for name, spellings in table_rows("names.tsv") for spelt in spellings.split()}


@cache
def _by_sound() -> dict[str, str]:
    return {_sound(spelt): name for spelt, name in reversed(_by_spelling().items()) if len(spelt) > 4}


def _run_together(spelt: str) -> list[str]:
    """The fewest names that spell this: Chinese puts no space between them, and English need not."""
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(spelt) + 1):
        ways = [
            [*names, _by_spelling()[spelt[start:end]]]
            for start, names in best.items()
            if spelt[start:end] in _by_spelling()
        ]
        if ways:
            best[end] = min(ways, key=len)
    return best.get(len(spelt), [])


def _part(spelt: str) -> list[str]:
    name = _by_spelling().get(spelt) or _by_sound().get(_sound(spelt))
    return [name] if name else _run_together(spelt)


def name_parts(text: str) -> list[str]:
    return [part for part in _BETWEEN_PARTS.split(_plain(text)) if part]


def spelt_name(text: str) -> Line:
    """Empty unless every part of the name is known."""
    parts = [_part(part) for part in name_parts(text)] if len(text) <= _LONGEST_NAME else []
    return tuple(syllable for part in parts for name in part for syllable in syllables(name)) if all(parts) else ()


def common_name(text: str) -> Line:
    """A single name in one of its listed spellings, which is also a word: Nyima, Metok."""
    return syllables(name) if (name := _by_spelling().get(_plain(text))) else ()


def nearest_names(text: str) -> list[str]:
    unknown = [part for part in name_parts(text[:_LONGEST_NAME]) if not _part(part)]
    return [name.title() for part in unknown for name in get_close_matches(part, _by_spelling(), cutoff=0.5)]
