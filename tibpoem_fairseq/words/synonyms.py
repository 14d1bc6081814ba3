"""Looking a word up: its meanings, and its poetic synonyms (mngon brjod), which are model-written like the glossary."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Any

from ..errors import InputError
from ..prosody.metre import beat_range
from ..script.lines import syllables
from .glossary import Sense, senses_by_form, senses_of, table_rows
from .reading import read_topics
from .segmenting import segment


@cache
def subjects() -> dict[str, list[str]]:
    """Each subject's usual word, and its synonyms."""
    return {subject: synonyms.split() for subject, synonyms in table_rows("synonyms.tsv")}


@cache
def _subjects_by_synonym() -> dict[str, list[str]]:
    found = defaultdict(list)
    for subject, synonyms in subjects().items():
        for synonym in synonyms:
            found[synonym].append(subject)
    return dict(found)


def subjects_of(word: str) -> list[str]:
    """What a word is a name for. Some name several things: གཉིས་སྐྱེས, "twice born", is a bird and a tooth."""
    return [word] if word in subjects() else _subjects_by_synonym().get(word, [])


def synonyms_of(word: str, length: int | None = None) -> list[str]:
    """The other names of whatever the word names, shortest first; with `length`, those that fill so many places."""
    names = dict.fromkeys(name for subject in subjects_of(word) for name in (subject, *subjects()[subject]))
    fitting = (name for name in names if name != word and (length is None or length in beat_range(syllables(name))))
    return sorted(fitting, key=lambda name: len(syllables(name)))


@dataclass(frozen=True)
class Entry:
    word: str
    senses: list[Sense]
    synonyms: list[str]

    def to_dict(self) -> dict[str, Any]:
        return {
            "word": self.word,
            "senses": [sense.to_dict() for sense in self.senses],
            "synonyms": [{"word": name, "syllables": len(syllables(name))} for name in self.synonyms],
        }


def _entry(word: str, length: int | None) -> Entry:
    senses = senses_of(word) or [senses_of(subject)[0] for subject in subjects_of(word)]
    if not senses and len(pieces := segment(syllables(word))) == 1 and pieces[0].senses:  # ཟླ་བའི, མཐོང་བ
        word, senses = pieces[0].base, list(pieces[0].senses)
    return Entry(word, senses, synonyms_of(word, length))


def look_up(text: Sequence[str] | str, syllables: int | None = None, language: str | None = None) -> list[Entry]:
    """An entry for each Tibetan word that the text may mean, the likeliest first."""
    if syllables is not None and syllables < 1:
        raise InputError(f"a word has at least 1 syllable, not {syllables}")
    entries = []
    for reading in read_topics(text, language):
        entries += [_entry(word, syllables) for word in (reading.word, *(sense.word for sense in reading.others))]
    if unknown := [entry.word for entry in entries if not entry.senses]:
        raise InputError(f"the glossary does not have {unknown[0]}{_nearest_advice(unknown[0])}")
    return entries


def _nearest_advice(word: str) -> str:
    known = get_close_matches(word, senses_by_form(), cutoff=0.6)
    listed = ", ".join(f"{near} ({senses_of(near)[0].meanings()[0]})" for near in known)
    return f"; the nearest known words are {listed}" if known else ""
