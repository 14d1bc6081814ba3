"""The best stanzas on a subject: an index proposes, and the glossary confirms and ranks."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..prosody.metre import beat_range
from ..script.lines import syllables
from ..words.reading import Reading, read_topics
from ..words.synonyms import subjects_of, synonyms_of
from .anthology import anthology_candidates
from .database import library_candidates
from .matching import Candidate, Matcher, Subject

MOST_SUBJECTS = 8
MOST_FOUND = 1_000
_LONGEST_PHRASE = 50  # syllables
_RANKED = 100  # matches that are ranked, besides twice as many as are asked for
_READ_FOR_EACH = 8  # candidates that are read in the hope of a match


@dataclass(frozen=True)
class Found:
    lines: list[str]
    metre: int
    source: str
    work: str  # where a source holds several
    words: list[str]  # those of the search, or their synonyms, that the stanza has
    model_written: bool  # true of the anthology

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def _is_telling(name: str) -> bool:
    return subjects_of(name) == [name] or max(beat_range(syllables(name))) > 1


def _subject(word: str) -> Subject:
    """A synonym of one syllable, or one that names other things too, would mostly find those."""
    synonyms = synonyms_of(word) if len(subjects_of(word)) == 1 else []
    return Subject(word, [name for name in synonyms if subjects_of(name) == subjects_of(word) and _is_telling(name)])


def _candidates(subjects: Sequence[Sequence[str]], library: str | Path | None, most: int) -> list[Candidate]:
    if library is None:
        return anthology_candidates(subjects)[:most]
    return library_candidates(Path(library), subjects, most)


def _different(ranked: Sequence[Found]) -> Iterator[Found]:
    """Books quote each other, with small changes, and cut a passage into stanzas in different places."""
    seen: set[str] = set()
    for found in ranked:
        if 2 * len(seen.intersection(found.lines)) < len(found.lines):
            seen.update(found.lines)
            yield found


def find_read(readings: Sequence[Reading], library: str | Path | None = None, n: int = 5) -> list[Found]:
    """`find`, for words that `read_topics` has read."""
    if not 1 <= len(readings) <= MOST_SUBJECTS:
        raise InputError(f"a search takes 1 to {MOST_SUBJECTS} words, not {len(readings)}")
    if any(len(reading.syllables) > _LONGEST_PHRASE for reading in readings):
        raise InputError(f"a word or phrase to find has at most {_LONGEST_PHRASE} syllables")
    if not 1 <= n <= MOST_FOUND:
        raise InputError(f"the number of stanzas must be 1 to {MOST_FOUND:,}, not {n}")
    subjects = [_subject(reading.word) for reading in readings]
    matcher, wanted = Matcher(subjects), _RANKED + 2 * n
    # Apart, or BM25 would put every rare synonym ahead of the word itself.
    searches = [[[subject.word] for subject in subjects]]
    if any(subject.synonyms for subject in subjects):
        searches.append([subject.words if len(subjects) > 1 else list(subject.synonyms) for subject in subjects])
    scored = []
    for search in searches:
        candidates = _candidates(search, library, _READ_FOR_EACH * wanted)
        matches = ((candidate, match) for candidate in candidates if (match := matcher.match(candidate)))
        for (lines, metre, source, work, _), (score, words) in islice(matches, wanted):
            scored.append((score, Found(lines, metre, source, work, words, model_written=library is None)))
    ranked = [found for _, found in sorted(scored, key=lambda pair: -pair[0])]
    return list(islice(_different(ranked), n))


def find(*words: str, library: str | Path | None = None, n: int = 5, language: str | None = None) -> list[Found]:
    """The best `n` stanzas that hold each word or a synonym of it. Without a library, the anthology's."""
    return find_read(read_topics(words, language), library, n)
