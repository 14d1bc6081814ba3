"""What one system makes of the test stanzas, line by line, in a form that can be summed and compared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..composing.poet import Poet
from ..composing.scoring import LineScores, score_first_lines, score_stanzas
from ..preparation.topics import TopicPicker
from ..prosody.metre import LINES_IN_STANZA
from ..prosody.stanza import Stanza
from ..script.lines import Line
from ..vocabulary.lexicon import shipped_lexicon
from ..vocabulary.rows import opening_topic
from . import overlap, perplexity
from .bootstrap import Estimate, Measure, Totals, difference, estimate
from .next_line import BEAM, write_line

MEASURES: dict[str, tuple[str, Measure]] = {
    "perplexity": ("perplexity", perplexity.measure),
    "BLEU-2": ("overlap", overlap.MEASURES["bleu_2"]),
    "ROUGE-1": ("overlap", overlap.MEASURES["rouge_1"]),
    "ROUGE-2": ("overlap", overlap.MEASURES["rouge_2"]),
}


@dataclass
class Outcome:
    """Lines are counted from 0, and those that the system cannot write or score are left out."""

    stanzas: Sequence[Stanza]
    written: dict[int, Sequence[Line]] = field(default_factory=dict)
    scores: dict[int, Sequence[LineScores]] = field(default_factory=dict)
    tokens: str = "syllables"

    def __post_init__(self) -> None:
        self._statistics = {
            "perplexity": {line: perplexity.statistics(scores) for line, scores in self.scores.items()},
            "overlap": {
                line: overlap.statistics(written, [stanza.lines[line] for stanza in self.stanzas], self.tokens)
                for line, written in self.written.items()
            },
        }

    def _totals(self, measure: str, lines: Sequence[int]) -> Totals | None:
        by_line = self._statistics[MEASURES[measure][0]]
        return np.sum([by_line[line] for line in lines], 0) if by_line.keys() >= set(lines) else None

    def estimate(self, measure: str, lines: Sequence[int]) -> Estimate | None:
        totals = self._totals(measure, lines)
        return None if totals is None else estimate(totals, MEASURES[measure][1])

    def minus(self, other: "Outcome", measure: str, lines: Sequence[int], others: Sequence[int]) -> Estimate | None:
        """On the same stanzas: this outcome's `lines`, less `other`'s `others`."""
        ours, theirs = self._totals(measure, lines), other._totals(measure, others)
        return None if ours is None or theirs is None else difference(ours, theirs, MEASURES[measure][1])


def by_line(rows: Iterable[Sequence[Line]]) -> dict[int, Sequence[Line]]:
    """From each stanza's lines 2 to 4."""
    return dict(enumerate(zip(*rows, strict=True), 1))


def _topics(stanzas: Sequence[Stanza]) -> list[Line]:
    picker = TopicPicker(shipped_lexicon())
    return [tuple(opening_topic(picker.of_stanza(stanza), stanza.lines[0])) for stanza in stanzas]


def _lines(poet: Poet) -> list[int]:
    """Line 1 counts only for a model that has a network for it alone."""
    return [
        line
        for line in range(LINES_IN_STANZA)
        if (poet.model.scores_line(line) if line else "wpm" in poet.model.decoders)
    ]


def from_true_lines(poet: Poet, stanzas: Sequence[Stanza], beam: int = BEAM) -> Outcome:
    lines, topics = _lines(poet), _topics(stanzas)
    every_score: list[Sequence[LineScores]] = list(zip(*score_stanzas(poet.model, stanzas), strict=True))
    if 0 in lines:
        every_score[0] = score_first_lines(poet.model, stanzas, topics)
    written: dict[int, Sequence[Line]] = {line: write_line(poet, stanzas, line, topics, beam) for line in lines}
    return Outcome(stanzas, written, {line: every_score[line] for line in lines})


def from_own_lines(poet: Poet, stanzas: Sequence[Stanza]) -> Outcome:
    """The system is given only what it cannot write: a topic, or the first line or two."""
    written: dict[int, Sequence[Line]] = {}
    drafts, topics = list(stanzas), _topics(stanzas)
    for line in _lines(poet):
        written[line] = write_line(poet, drafts, line, topics)
        drafts = [
            replace(draft, lines=(*draft.lines[:line], new)) for draft, new in zip(drafts, written[line], strict=True)
        ]
    return Outcome(stanzas, written)
