"""The probability of given verse, knowing its metre and the syllables before, and nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..decoding.decoder import Floats, Ids, known, padded_ids
from ..prosody.metre import LINES_IN_STANZA, to_beats
from ..prosody.stanza import Stanza
from ..script.lines import Line
from ..vocabulary.symbols import BEAT_ID, METRES, UNK_ID
from .model import Model
from .precedents import subjects_of
from .ranker import NewLines, verdicts_of
from .threads import in_batches

_MOST_BEATS = 1536  # scored at once; each has a value for the whole vocabulary
LineScores = list[float] | None


def _predictions(model: Model, sources: Ids, beats: Ids) -> Iterator[tuple[Floats, Floats]]:
    """For a few rows at a time, the log probability of each beat (B, T), and of every symbol there (B, T, V)."""
    # The metre is given, so it is known that a beat comes next and not, say, the line's end.
    others = [at for at in model.vocabulary.labels if at not in (UNK_ID, BEAT_ID)]
    step = max(_MOST_BEATS // beats.shape[1], 1)
    for start in range(0, len(beats), step):
        rows = known(beats[start : start + step], len(model.vocabulary))
        log_probs = model.decoder.score(sources[start : start + step], rows)
        own = np.take_along_axis(log_probs, rows[..., None], 2)[..., 0]
        yield own - np.log1p(-np.exp(log_probs[..., others]).sum(2).clip(max=1 - 1e-6)), log_probs


def score_rows(model: Model, sources: Ids, beats: Ids) -> Floats:
    return np.concatenate([own for own, _ in _predictions(model, sources, beats)])


def each_line(model: Model, sources: Ids, beats: Ids, metre: int) -> Iterator[NewLines]:
    """The lines of each row's last stanza, as the ranker would have seen them being written."""
    size = beats.shape[1]
    if model.gives_verdicts:  # the last one comes a place after the stanza
        parts = _predictions(model, sources, np.pad(beats, ((0, 0), (0, 1)), constant_values=UNK_ID))
        log_probs, verdicts = np.concatenate([(own, verdicts_of(every)) for own, every in parts], 1)
    else:
        log_probs, verdicts = score_rows(model, sources, beats), np.zeros((len(beats), size + 1), np.float32)
    start, subjects = size - LINES_IN_STANZA * metre, subjects_of(sources)
    for end in range(start + metre, size + 1, metre):
        written = beats[:, start:end].reshape(len(beats), -1, metre)
        yield NewLines(written, log_probs[:, end - metre : end], verdicts[:, end], subjects, model.precedents)


def score_beats(model: Model, metre: int, beats: Ids) -> Floats:
    """Log probabilities for rows of whole lines (B, T); NaN in lines that the model cannot score."""
    scores = score_rows(model, np.tile(model.source(metre), (len(beats), 1)), beats)
    is_scored = np.repeat(list(map(model.scores_line, range(beats.shape[1] // metre))), metre)
    return np.where(is_scored, scores, np.float32("nan"))


@dataclass
class _Passage:
    """Consecutive lines in metre, scored together."""

    stanza: int
    first_line: int
    skipped: int  # lines at its start that are only context
    beats: list[list[int]]


def _passages(model: Model, number: int, stanza: Stanza) -> Iterator[_Passage]:
    lines = [model.vocabulary.encode(to_beats(line, stanza.metre)) for line in stanza.lines]
    fitting = next((at for at, line in enumerate(lines) if len(line) != stanza.metre), len(lines))
    for start in range(0, fitting, LINES_IN_STANZA):  # a model sees at most the stanza before
        first = max(start - LINES_IN_STANZA, 0)
        yield _Passage(number, first, start - first, lines[first : min(start + LINES_IN_STANZA, fitting)])


def _by_syllable(ids: list[int], scores: Floats) -> LineScores:
    if UNK_ID in ids or np.isnan(scores).any():
        return None
    return np.add.reduceat(scores.astype(float), np.flatnonzero(np.array(ids) != BEAT_ID)).tolist()


def score_stanzas(model: Model, stanzas: Sequence[Stanza]) -> list[list[LineScores]]:
    """For each line, each syllable's natural log probability.

    None for a line with a syllable that the model lacks, for one out of metre and those after it,
    and for a chain's first.
    """
    results: list[list[LineScores]] = [[None] * len(stanza.lines) for stanza in stanzas]
    passages = [
        passage
        for number, stanza in enumerate(stanzas)
        if stanza.metre in METRES
        for passage in _passages(model, number, stanza)
    ]
    shapes = [(len(passage.beats), stanzas[passage.stanza].metre) for passage in passages]

    def score(numbers: list[int]) -> list[Floats]:
        lines, metre = shapes[numbers[0]]
        beats = np.array([passages[at].beats for at in numbers]).reshape(len(numbers), -1)
        return list(score_beats(model, metre, beats).reshape(-1, lines, metre))

    for passage, scores in zip(passages, in_batches(score, shapes, model.decoder, lambda _: 1), strict=True):
        for line in range(passage.skipped, len(scores)):
            results[passage.stanza][passage.first_line + line] = _by_syllable(passage.beats[line], scores[line])
    return results


def score_first_lines(model: Model, stanzas: Sequence[Stanza], topics: Sequence[Line]) -> list[LineScores]:
    """Given a topic, which a chain's WPM needs. The stanzas must be in metre."""
    encode = model.vocabulary.encode

    def score(numbers: list[int]) -> list[LineScores]:
        metre = stanzas[numbers[0]].metre
        lines = [encode(to_beats(stanzas[at].lines[0], metre)) for at in numbers]
        sources = padded_ids([model.source(metre, [encode(topics[at])]) for at in numbers])
        return list(map(_by_syllable, lines, score_rows(model, sources, np.array(lines))))

    return in_batches(score, [stanza.metre for stanza in stanzas], model.decoder, lambda _: 1)
