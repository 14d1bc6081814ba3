"""A library file: SQLite, with a full-text index of each stanza's syllables and pairs of syllables."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice, pairwise
from pathlib import Path

from ..atomic import new_file
from ..errors import InputError
from ..prosody.feet import PARTICLES
from ..prosody.stanza import Stanza
from ..script.lines import Line, syllables, write_line
from ..script.syllable import TSHEG, without_affix
from .matching import Candidate, case_forms

_APPLICATION_ID = int.from_bytes(b"tibp")
_BATCH = 10_000  # stanzas
# The `ascii` tokenizer leaves Tibetan alone and cuts only at our spaces; the default one would cut at vowel signs.
_SCHEMA = f"""
    PRAGMA journal_mode = OFF;
    PRAGMA synchronous = OFF;
    PRAGMA application_id = {_APPLICATION_ID};
    CREATE TABLE stanzas (id INTEGER PRIMARY KEY, lines TEXT, metre INTEGER, source TEXT, work TEXT);
    CREATE VIRTUAL TABLE terms USING fts5 (text, content = '', tokenize = 'ascii');
    INSERT INTO terms (terms, rank) VALUES ('hashsize', 64000000);
"""
_SEARCH = """
    SELECT lines, metre, source, work
    FROM (SELECT rowid, bm25(terms) AS score FROM terms WHERE terms MATCH ? ORDER BY score LIMIT ?) AS best
    JOIN stanzas ON id = best.rowid ORDER BY score
"""


def _pairs(stems: Sequence[str]) -> list[str]:
    return [first + TSHEG + second for first, second in pairwise(stems) if first not in PARTICLES]


def _terms(stanza: Stanza) -> str:
    """Pairs are terms because most words are two syllables, and one of them is often in every other stanza."""
    terms: list[str] = []
    for line in stanza.lines:
        stems = list(map(without_affix, line))
        terms += stems
        terms += _pairs(stems)
    return " ".join(terms)


def _query_for(word: Line) -> str:
    stems = tuple(map(without_affix, word))
    endings = " OR ".join(f'"{(_pairs(form[-2:]) or form)[-1]}"' for form in case_forms(stems))
    return " AND ".join([*(f'"{pair}"' for pair in _pairs(stems[:-1])), f"({endings})"])


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    check_library(path)
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            yield database
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} is damaged ({error}); run `tibpoem index` again") from None


def _is_library(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(72)[68:] == _APPLICATION_ID.to_bytes(4)  # where SQLite's header has it


def check_library(path: Path) -> None:
    if not path.is_file() or not _is_library(path):
        raise InputError(
            f"{path} {'is not a library' if path.exists() else 'does not exist'}; `tibpoem index` makes one"
        )


def check_replaceable(path: Path) -> None:
    """So that `index -o book1.txt book2.txt` does not lose a book."""
    if path.exists() and not (path.is_file() and (not path.stat().st_size or _is_library(path))):
        raise InputError(f"{path} exists and is not a library; name another file")


def build_library(stanzas: Iterable[Stanza], path: Path) -> int:
    """Write a library, whole or not at all, and return how many stanzas it holds."""
    check_replaceable(path)
    count, numbered = 0, enumerate(stanzas)
    try:
        with new_file(path) as partial, closing(sqlite3.connect(partial)) as database:
            database.executescript(_SCHEMA)
            while batch := list(islice(numbered, _BATCH)):
                rows = ((at, "\n".join(map(write_line, s.lines)), s.metre, s.source, s.work) for at, s in batch)
                database.executemany("INSERT INTO stanzas VALUES (?, ?, ?, ?, ?)", rows)
                terms = ((at, _terms(stanza)) for at, stanza in batch)
                database.executemany("INSERT INTO terms (rowid, text) VALUES (?, ?)", terms)
                count += len(batch)
            if not count:
                raise InputError("no stanzas were found, so no library was written")
            database.commit()
    except sqlite3.OperationalError as error:
        raise InputError(f"cannot write {path}: {error}") from None
    return count


def library_candidates(path: Path, subjects: Sequence[Sequence[str]], most: int) -> list[Candidate]:
    """The stanzas that seem to hold a word for every subject, by BM25."""
    alternatives = (" OR ".join(f"({_query_for(syllables(word))})" for word in words) for words in subjects)
    query = " AND ".join(f"({either})" for either in alternatives)
    with _opened(path) as database:
        return [Candidate(lines.split("\n"), *rest) for lines, *rest in database.execute(_SEARCH, (query, most))]
