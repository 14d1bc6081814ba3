"""The slips in stanzas: syllables that are far less likely than one that is easily taken for them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, Protocol

import numpy as np

from ..decoding.decoder import Decoder, Ids, padded_ids
from ..prosody.metre import LINES_IN_STANZA, from_beats, to_beats
from ..prosody.stanza import Stanza
from ..vocabulary.symbols import METRES, PAD_ID, Vocabulary
from .confusions import Kind
from .rescoring import rescore
from .suspects import Suggester, Suspects
from .weights import MARGIN, REACH, SHORTLIST

_BATCH = 48  # passages; each has a few branches at a time
_MOST_ROUNDS = 4
_LINES_FOR_STYLE = 2


class LanguageModel(Protocol):
    """A whole-stanza model, as `composing` loads it."""

    vocabulary: Vocabulary
    metres: list[int]
    default_style: str

    @property
    def decoder(self) -> Decoder: ...

    def source(self, metre: int, topics: Sequence[Sequence[int]] = (), style: str = "") -> list[int]: ...


class Slip(NamedTuple):
    line: int  # from 0
    syllable: int  # from 0
    right: str
    kind: Kind
    score: float


@dataclass
class Passage:
    """Lines that a network reads together. Only one that is alone may be shorter than the metre."""

    stanza: int
    first_line: int
    metre: int
    lines: list[list[str]]  # of beats

    def locate(self, place: int) -> tuple[int, int]:
        """Which line of the stanza a beat is in, and which of its syllables."""
        line, beat = divmod(int(place), self.metre)
        return self.first_line + line, len(from_beats(self.lines[line][:beat]))


_suggester = lru_cache(maxsize=4)(Suggester)


def _passages(model: LanguageModel, number: int, stanza: Stanza) -> Iterator[Passage]:
    rows = enumerate(to_beats(line, stanza.metre) for line in stanza.lines)
    for count, run in groupby(rows, lambda row: len(row[1])):
        if 1 < count <= METRES[-1]:
            numbers, lines = zip(*run, strict=True)
            metre = min((metre for metre in model.metres if metre >= count), default=max(count, METRES[0]))
            step = LINES_IN_STANZA if metre == count else 1
            for at in range(0, len(lines), step):
                yield Passage(number, numbers[at], metre, list(lines[at : at + step]))


def batches(model: LanguageModel, stanzas: Sequence[Stanza]) -> Iterator[list[Passage]]:
    by_metre = defaultdict(list)
    for number, stanza in enumerate(stanzas):
        for passage in _passages(model, number, stanza):
            by_metre[passage.metre].append(passage)
    return (alike[at : at + _BATCH] for alike in by_metre.values() for at in range(0, len(alike), _BATCH))


def _beats(model: LanguageModel, passages: Sequence[Passage]) -> Ids:
    return padded_ids([model.vocabulary.encode(beat for line in own.lines for beat in line) for own in passages])


def _sources(model: LanguageModel, passages: Sequence[Passage]) -> Ids:
    """Each is read as classical verse or in the model's own everyday style, whichever its start is likelier in."""
    metre = passages[0].metre
    styles = np.array([model.source(metre, style=style) for style in dict.fromkeys(("", model.default_style))])
    beats = _beats(model, passages)[:, : _LINES_FOR_STYLE * metre].repeat(len(styles), 0)
    cache, totals = model.decoder.start(np.tile(styles, (len(passages), 1))), np.zeros(len(beats))
    for place, written in enumerate(beats.T):
        log_probs, cache = model.decoder.step(cache, beats[:, :place])
        totals += log_probs[np.arange(len(beats)), written] * (written != PAD_ID)
    return styles[totals.reshape(len(passages), -1).argmax(1)]


def _suspects(model: LanguageModel, passages: Sequence[Passage], sources: Ids) -> Suspects:
    metre = passages[0].metre
    suspects = _suggester(model.vocabulary).suspects([passage.lines for passage in passages], metre)
    suspects.evidence["is_everyday"] = (sources != model.source(metre)).any(1)[suspects.passage].astype(np.float32)
    return suspects


def weigh(model: LanguageModel, passages: Sequence[Passage], least: float = MARGIN - SHORTLIST) -> Suspects:
    """The likeliest corrections of one of `batches`, with all the evidence on them."""
    sources, beats = _sources(model, passages), _beats(model, passages)
    return rescore(model.decoder, sources, beats, passages[0].metre, _suspects(model, passages, sources), least)


def _best_apart(found: Suspects, margin: float) -> Iterator[tuple[int, float]]:
    """A slip makes its neighbours look wrong too, so only the best correction in a stretch can be trusted."""
    scores = found.scores()
    taken: dict[int, list[int]] = defaultdict(list)
    for at in sorted(np.flatnonzero(scores > margin).tolist(), key=lambda at: -scores[at]):
        places = taken[found.passage[at]]
        if all(abs(found.place[at] - place) > REACH for place in places):
            places.append(found.place[at])
            yield at, float(scores[at])


def _proofread(model: LanguageModel, passages: list[Passage], margin: float) -> Iterator[tuple[int, Slip]]:
    """Corrects `passages`, and then looks again round each correction."""
    metre, sources, beats = passages[0].metre, _sources(model, passages), _beats(model, passages)
    is_open, is_corrected = np.ones(beats.shape, bool), np.zeros(beats.shape, bool)
    for _ in range(_MOST_ROUNDS):
        rows = np.flatnonzero(is_open.any(1))
        if not len(rows):
            break
        suspects = _suspects(model, [passages[row] for row in rows], sources[rows])
        suspects = suspects.select((is_open & ~is_corrected)[rows[suspects.passage], suspects.place])
        found = rescore(model.decoder, sources[rows], beats[rows], metre, suspects, margin - SHORTLIST)
        is_open[:] = False
        for at, score in _best_apart(found, margin):
            row, place = rows[found.passage[at]], int(found.place[at])
            passage, (line, beat) = passages[row], divmod(place, metre)
            beats[row, place], is_corrected[row, place] = found.right[at], True
            is_open[row, max(place - REACH, 0) : place + REACH + 1] = True
            right = passage.lines[line][beat] = model.vocabulary.symbols[found.right[at]]
            number, syllable = passage.locate(place)
            yield passage.stanza, Slip(number, syllable, right, Kind(found.kind[at]), score)


def find_slips(model: LanguageModel, stanzas: Sequence[Stanza], margin: float = MARGIN) -> list[list[Slip]]:
    """For each stanza, in the order of their places. It is the same alone or among others."""
    slips: list[list[Slip]] = [[] for _ in stanzas]
    for passages in batches(model, stanzas):
        for stanza, slip in _proofread(model, passages, margin):
            slips[stanza].append(slip)
    return list(map(sorted, slips))
