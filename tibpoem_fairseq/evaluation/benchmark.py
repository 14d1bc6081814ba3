"""Finding the benchmark's stanzas in their source files, by the hashes of their lines.

Nothing here uses the package's reading of text, so the benchmark stays the same when that changes.
"""

import csv
import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError

_TSHEG = "་"
_SYLLABLE = re.compile("[ཀ-\u0f7e\u0f80-\u0fbc]+")
_FOLIO_MARK = re.compile(r"\[[^\[\]\nཀ-\u0fbc]*\]")
_CORRECTION = re.compile(r"\(([^(),\n]*),([^(),\n]*)\)")
_SPELLING = re.compile(r"\{([^{},\n]*),([^{},\n]*)\}")
_GLOSS = re.compile(r"\([^()\n]*\)|༼[^༼༽\n]*༽")
_STRAY = re.compile("[^ཀ-\u0fbc་༌།-༔ ]")


class Place(NamedTuple):
    """A stanza, with no text."""

    source: str
    group: str
    metre: int
    hashes: tuple[str, ...]


def line_hash(syllables: Iterable[str]) -> str:
    return hashlib.sha256(_TSHEG.join(syllables).encode()).hexdigest()[:12]


def read_places(path: Path) -> list[Place]:
    rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines()[1:], delimiter="\t")
    try:
        return [Place(source, group, int(metre), tuple(hashes.split())) for source, group, metre, hashes in rows]
    except ValueError:
        raise InputError(f"{path} needs the columns source, group, metre and hashes") from None


def _readings(text: str) -> Iterator[str]:
    """Each way to take the editors' marks. A line's hash says which was right for it."""
    text = _FOLIO_MARK.sub("", unicodedata.normalize("NFD", text.replace("ༀ", "ཨོཾ")))
    for stray, gloss, correction, spelling in product(("", " "), ("", r"\g<0>"), (r"\2", r"\1"), (r"\2", r"\1")):
        yield _STRAY.sub(stray, _GLOSS.sub(gloss, _SPELLING.sub(spelling, _CORRECTION.sub(correction, text))))


def _written(syllables: Sequence[str]) -> str:
    line = _TSHEG.join(syllables)
    return line + (" །" if line.endswith("ག") else "་། །" if re.search("ང[ིེོུ]?$", line) else "། །")


def _find_lines(path: Path, places: Sequence[Place]) -> dict[str, str]:
    """The written line of each hash."""
    metres = {digest: place.metre for place in places for digest in place.hashes}
    found = {}
    for reading in _readings(path.read_text(encoding="utf-8", errors="replace")):
        syllables = _SYLLABLE.findall(reading)
        for metre, start in product(set(metres.values()), range(len(syllables))):
            if metres.pop(digest := line_hash(line := syllables[start : start + metre]), None):
                found[digest] = _written(line)
        if not metres:
            return found
    raise InputError(f"{path} lacks {len(metres)} of the benchmark's lines; is it from the commit in SOURCES.tsv?")


def rebuild(places: Sequence[Place], sources: Path) -> bytes:
    """The stanza file."""
    lines: dict[str, str] = {}
    for source, own in groupby(sorted(places), lambda place: place.source):
        if not (sources / source).is_file():
            raise InputError(f"{sources / source} is missing: run `scripts/fetch_corpus.py --only-held-out FOLDER`")
        lines |= _find_lines(sources / source, list(own))
    rows = (
        {"lines": [lines[digest] for digest in hashes], "metre": metre, "source": source, "group": group}
        for source, group, metre, hashes in places
    )
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()
