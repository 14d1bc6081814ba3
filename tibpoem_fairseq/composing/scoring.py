"""The probability of given verse, knowing its metre and the syllables before, and nothing else."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch

from ..networks.base import Network
from ..networks.batch import padded_ids
from ..networks.output import Odds
from ..prosody.metre import LINES_IN_STANZA, to_beats
from ..prosody.stanza import Stanza
from ..script.lines import Line
from ..vocabulary.rows import line_source, module_source, stanza_source
from ..vocabulary.symbols import ANY_STYLE_ID, BEAT_ID, METRES, UNK_ID, is_syllable
from .decoders import Ids, after_start, for_network
from .model import Model
from .search import Scores
from .threads import in_batches

_BATCH_BEATS = 2048
LineScores = list[float] | None


@torch.inference_mode()
def _score_rows(model: Model, network: Network, sources: list[list[int]], beats: Ids) -> Scores:
    # The metre is given, so it is known that a beat comes next and not, say, the line's end.
    is_beat = torch.tensor(list(map(is_syllable, model.vocabulary.symbols)))
    is_beat[[UNK_ID, BEAT_ID]] = True
    others = torch.nonzero(~is_beat)[:, 0]
    scores = []
    step = max(_BATCH_BEATS // beats.shape[1], 1)
    for start in range(0, len(beats), step):
        source, rows = padded_ids(sources[start : start + step]), beats[start : start + step]
        hidden = network(for_network(network, source), for_network(network, after_start(rows[:, :-1])))
        odds, every_row = Odds(network.output, hidden.flatten(0, 1)), np.arange(rows.size)
        own = odds.of(every_row, rows.ravel())
        not_beats = (odds.common if others[-1] < odds.common.shape[1] else odds.whole(every_row))[:, others]
        scores.append((own - torch.log1p(-not_beats.exp().sum(1).clamp(max=1 - 1e-6))).cpu().numpy())
    return np.concatenate(scores).reshape(beats.shape)


def score_beats(model: Model, metre: int, beats: Ids) -> Scores:
    """Log probabilities for rows of whole lines (B, T); NaN in lines for which a chain has no network."""
    if not model.is_chain:
        return _score_rows(
            model, model.networks["stanza"], [stanza_source(metre, ANY_STYLE_ID, [])] * len(beats), beats
        )
    lines = beats.reshape(len(beats), -1, metre)
    scores = np.full(lines.shape, np.nan, np.float32)
    for line in range(1, lines.shape[1]):  # WPM needs a topic, and none is given
        if module := model.module_for(line):
            sources = [module_source(module, metre, row) for row in lines[:, :line].tolist()]
            scores[:, line] = _score_rows(model, model.networks[module], sources, lines[:, line])
    return scores.reshape(beats.shape)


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


def _by_syllable(ids: list[int], scores: Scores) -> LineScores:
    if UNK_ID in ids or np.isnan(scores).any():
        return None
    return np.add.reduceat(scores.astype(float), np.flatnonzero(np.array(ids) != BEAT_ID)).tolist()


def score_stanzas(model: Model, stanzas: Sequence[Stanza]) -> list[list[LineScores]]:
    """For each line, each syllable's natural log probability.

    None for a line with a syllable that the model lacks, for one out of metre and those after it,
    and for a chain's first.
    """
    results: list[list[LineScores]] = [[None] * len(stanza.lines) for stanza in stanzas]
    alike = defaultdict(list)
    for number, stanza in enumerate(stanzas):
        if stanza.metre in METRES:
            for passage in _passages(model, number, stanza):
                alike[stanza.metre, len(passage.beats)].append(passage)
    for (metre, size), passages in alike.items():
        beats = np.array([passage.beats for passage in passages]).reshape(len(passages), -1)
        for passage, scores in zip(passages, score_beats(model, metre, beats).reshape(-1, size, metre), strict=True):
            for line in range(passage.skipped, size):
                results[passage.stanza][passage.first_line + line] = _by_syllable(passage.beats[line], scores[line])
    return results


def score_first_lines(model: Model, stanzas: Sequence[Stanza], topics: Sequence[Line]) -> list[LineScores]:
    """By a chain's WPM, which is also given a topic. The stanzas must be in metre."""
    encode = model.vocabulary.encode

    def score(numbers: list[int]) -> list[LineScores]:
        metre = stanzas[numbers[0]].metre
        lines = [encode(to_beats(stanzas[at].lines[0], metre)) for at in numbers]
        sources = [line_source(metre, [encode(topics[at])]) for at in numbers]
        return list(map(_by_syllable, lines, _score_rows(model, model.networks["wpm"], sources, np.array(lines))))

    device = model.networks["wpm"].embedding.weight.device
    return in_batches(score, [stanza.metre for stanza in stanzas], device, lambda _: 1)
