"""Extraction from a whole library, on every core, in order."""

import gc
import multiprocessing
import os
import re
import signal
import sys
import threading
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from ..documents.entries import Document, Entry, Failure, Skipped
from ..documents.limits import MB
from ..documents.text import document_text
from ..errors import InputError
from ..script.wylie import to_unicode
from .extract import WORK_START, find_stanzas

_LARGE = 16 * MB  # bytes; a larger document is shared out in pieces
_PIECE = 2_000_000  # characters
_MOST_ON_WINDOWS = 61  # ProcessPoolExecutor refuses more
_TASK = 1 * MB  # small documents travel together
# Longer than any two lines of verse, so a cut here loses nothing.
_PROSE = re.compile("།(?:[ཀ-\u0f7e\u0f80-\u0fbc ]|་\n?){300}[^།]*།+|/[^/\u0f00-\u0fff]{400}[^/]*/+")


@dataclass
class Piece:
    source: str
    text: str


@dataclass
class Harvest:
    """What one document, or one piece of a large one, gave."""

    source: str
    rows: bytes = b""  # JSON Lines
    metres: Counter[int] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    has_tibetan: bool = True


Outcome = Harvest | Failure | Skipped


def _text(document: Document) -> Piece | Failure:
    content = document.content
    try:
        return Piece(
            document.source,
            document_text(document.source, content.read_bytes() if isinstance(content, Path) else content),
        )
    except (InputError, OSError) as error:
        return Failure(document.source, getattr(error, "strerror", None) or str(error))


def _harvest(item: Entry | Piece) -> Outcome:
    piece = _text(item) if isinstance(item, Document) else item
    if not isinstance(piece, Piece):
        return piece
    text = to_unicode(piece.text)
    harvest = Harvest(piece.source, has_tibetan=bool(text))
    rows = []
    for stanza in find_stanzas(text, piece.source, harvest.dropped):
        harvest.metres[stanza.metre] += 1
        rows.append(stanza.to_json())
    harvest.rows = b"".join(rows)
    return harvest


def _harvest_all(items: list[Entry | Piece]) -> list[Outcome]:
    outcomes = list(map(_harvest, items))
    gc.collect(0)  # parsed documents do have cycles
    return outcomes


def _pieces(whole: Piece) -> Iterator[Piece]:
    text, start, work = whole.text, 0, ""
    while start < len(text):
        prose = _PROSE.search(text, start + _PIECE)
        end = prose.end() if prose else len(text)
        yield Piece(whole.source, work + text[start:end])
        works = WORK_START.findall(text, start, end)
        start, work = end, f"{{{works[-1]}}}" if works else work


def _tasks(entries: Iterable[Entry]) -> Iterator[list[Entry | Piece]]:
    task: list[Entry | Piece] = []
    weight = 0
    for entry in entries:
        content = entry.content if isinstance(entry, Document) else b""
        size = content.stat().st_size if isinstance(content, Path) else len(content)
        is_here = isinstance(content, Path) and not content.is_file()  # a pipe can be read only by this process
        if isinstance(entry, Document) and (size > _LARGE or is_here):
            whole = _text(entry)
            for part in _pieces(whole) if isinstance(whole, Piece) else [whole]:
                yield [*task, part]
                task, weight = [], 0
            continue
        task.append(entry)
        if (weight := weight + size + 1000) > _TASK:
            yield task
            task, weight = [], 0
    yield task


def _end_with(parent: multiprocessing.process.BaseProcess) -> None:
    parent.join()
    os._exit(1)


def _start_worker() -> None:
    if parent := multiprocessing.parent_process():  # which may be killed outright
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    gc.disable()  # millions of tuples and no cycles: the collector would only rescan them
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def harvest(entries: Iterable[Entry], workers: int) -> Iterator[Outcome]:
    workers = min(workers, _MOST_ON_WINDOWS) if sys.platform == "win32" else workers
    with ProcessPoolExecutor(workers, initializer=_start_worker) as pool:
        waiting: deque[Future[list[Outcome]]] = deque()
        for task in _tasks(entries):
            waiting.append(pool.submit(_harvest_all, task))
            if len(waiting) > 4 * workers:  # bounds what is held in memory
                yield from waiting.popleft().result()
        for future in waiting:
            yield from future.result()
