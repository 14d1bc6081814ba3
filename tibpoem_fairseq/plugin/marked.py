"""Stanzas that a reader marked line by line, from which a network learns to judge its own."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from ..documents.marks import Marked, read_marks
from ..errors import InputError
from ..vocabulary.rows import cued_source
from ..vocabulary.symbols import METRES, PAD_ID, Vocabulary
from .mix import draw_epoch
from .views import Example, View

_AFTER_ANOTHER = 0.08  # the share that are read after a sound stanza, as those of a longer poem are
_ILL_OMENED_RATE = 3  # times that of the rest: they are few, and matter most


@cache
def _read(path: Path) -> list[Marked]:
    if not (marked := [one for one in read_marks(path) if one.stanza.metre in METRES]):
        raise InputError(f"{path} holds no marked stanza")
    return marked


class MarkedView(View):
    def __init__(self, path: Path, vocabulary: Vocabulary, rate: float, epoch: int, seed: int) -> None:
        marked, chance = _read(path), np.random.default_rng([seed, epoch])
        rates = rate * np.where([one.is_ill_omened for one in marked], _ILL_OMENED_RATE, 1)
        self.vocabulary, self.marked = vocabulary, [marked[at] for at in draw_epoch(rates, epoch, seed)]
        sound = defaultdict(list)
        for one in marked:
            if all(one.passed):
                sound[one.stanza.topics, one.stanza.occasion, one.stanza.metre].append(one.stanza)
        self.beats = []
        for one in self.marked:
            others = sound[one.stanza.topics, one.stanza.occasion, one.stanza.metre]
            before = others[chance.integers(len(others))] if others and chance.random() < _AFTER_ANOTHER else None
            self.beats.append([*(before.beats if before and before is not one.stanza else ()), *one.stanza.beats])
        super().__init__(np.array(list(map(len, self.beats)), np.int64) + 1, is_training=True)

    def __getitem__(self, index: int) -> Example:
        stanza, passed = self.marked[index].stanza, self.marked[index].passed
        topics, beats = map(self.vocabulary.encode, stanza.topics), self.vocabulary.encode(self.beats[index])
        source = cued_source(self.vocabulary, stanza.metre, topics, stanza.style, stanza.occasion, stanza.kind)
        verdicts = {len(beats) - line * stanza.metre: own for line, own in enumerate(reversed(passed))}
        return Example(int(index), source, [*beats, PAD_ID], [PAD_ID] * (len(beats) + 1), verdicts=verdicts)
