"""Passages of prose, which teach a model more of the language than its verse alone can."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tqdm import tqdm

from ..documents.entries import Document
from ..documents.library import entries, list_files
from ..documents.text import document_text
from ..prosody.stanza import Stanza
from ..script.lines import Line, split_lines
from ..script.syllable import TSHEG, Spelling, spelling
from ..script.wylie import to_unicode

_FEWEST_SYLLABLES, _FULL, _MOST_SYLLABLES = 32, 48, 80  # of a passage; a stanza and the one before have about 60
_SHORTEST_TELLING = 6  # syllables; shorter clauses recur by chance
_MOST_KNOWN = 0.3  # of a passage's syllables, in clauses that were met before
Passage = list[Line]  # its clauses


def _texts(paths: Sequence[Path]) -> Iterator[str]:
    for source, path in tqdm(list_files(paths), "prose", unit=" files", disable=None):
        for entry in entries(source, path):
            if isinstance(entry, Document):
                content = entry.content
                yield to_unicode(
                    document_text(entry.source, content.read_bytes() if isinstance(content, Path) else content)
                )


def _passages(clauses: Iterable[Line]) -> Iterator[Passage]:
    """Runs of clauses with no misspelt syllable, cut to size."""
    passage: Passage = []
    size = 0
    for clause in clauses:
        is_sound = len(clause) <= _MOST_SYLLABLES and Spelling.WRONG not in map(spelling, clause)
        if not is_sound or size >= _FULL or size + len(clause) > _MOST_SYLLABLES:
            if size >= _FEWEST_SYLLABLES:
                yield passage
            passage, size = [], 0
        if is_sound:
            passage.append(clause)
            size += len(clause)
    if size >= _FEWEST_SYLLABLES:
        yield passage


class Quotations:
    """Finds held-out lines inside a passage, even where the shads round them are lost."""

    def __init__(self, stanzas: Iterable[Stanza]) -> None:
        self.lines: dict[Line, list[str]] = {}
        for line in (line for stanza in stanzas for line in stanza.lines):
            self.lines.setdefault(line[:3], []).append(TSHEG.join(line))

    def are_in(self, passage: Passage) -> bool:
        syllables = [syllable for clause in passage for syllable in clause]
        openings = self.lines.keys() & zip(syllables, syllables[1:], syllables[2:], strict=False)
        text = TSHEG.join(syllables)
        return any(line in text for opening in openings for line in self.lines[opening])


def find_prose(paths: Sequence[Path], verse: Iterable[Stanza], held_out: Iterable[Stanza]) -> Iterator[Passage]:
    """Passages that are mostly neither `verse` nor repeats, and that quote no line of `held_out`."""
    quotations = Quotations(held_out)
    known = {hash(line) for stanza in verse for line in stanza.lines}
    for text in _texts(paths):
        for passage in _passages(split_lines(text)):
            telling = [(hash(clause), len(clause)) for clause in passage if len(clause) >= _SHORTEST_TELLING]
            new = sum(size for code, size in telling if code not in known)
            if new >= (1 - _MOST_KNOWN) * sum(map(len, passage)) and not quotations.are_in(passage):
                known.update(code for code, _ in telling)
                yield passage
