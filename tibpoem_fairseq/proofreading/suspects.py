"""Every conceivable correction of some verse, with the evidence that needs no network."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain

import numpy as np

from ..decoding.decoder import Floats, Ids, Mask
from ..prosody.metre import BEAT
from ..script.syllable import Spelling, attested, spelling
from ..vocabulary.symbols import Vocabulary
from .confusions import Confusions, Kind, by_grammar
from .known_words import word_pairs
from .ngrams import LINE_END, OTHER_ID, joined, look_up, shipped_ngrams
from .weights import COSTS, RARER_STEM, SURE, WEIGHTS

_COSTS = np.array([COSTS[kind] for kind in Kind], np.float32)


@dataclass
class Suspects:
    """Each array has a value for each correction."""

    passage: Ids
    place: Ids
    right: Ids  # in the model's vocabulary
    kind: Ids
    evidence: dict[str, Floats]  # by the names in `WEIGHTS`

    def scores(self) -> Floats:
        scores = sum(WEIGHTS[name] * values for name, values in self.evidence.items()) - _COSTS[self.kind]
        # The e-texts have ཆར་བ so often that a model thinks nothing of it.
        is_sure = (self.kind == Kind.ENDING_OF_NOUN) & (self.evidence["was_word"] == 0)
        return np.where(is_sure, scores.clip(min=SURE), scores)

    def select(self, chosen: Ids | Mask) -> "Suspects":
        evidence = {name: values[chosen] for name, values in self.evidence.items()}
        return Suspects(self.passage[chosen], self.place[chosen], self.right[chosen], self.kind[chosen], evidence)


@cache
def _word_pair_ids() -> Ids:
    ids = shipped_ngrams().encode(chain.from_iterable(word_pairs())).reshape(-1, 2)
    return np.unique(joined(*ids[(ids != OTHER_ID).all(1)].T))


def _fit(windows: Ids) -> Floats:
    """Of the middle one of five syllables (5, N): how well it follows, leads on and fits triples, and if it is in a word."""
    ngrams = shipped_ngrams()
    is_in_word = look_up(_word_pair_ids(), joined(windows[1:3], windows[2:4]))[1].any(0)
    lift = ngrams.lift(windows[:3], windows[1:4], windows[2:]).sum(0)
    return np.stack([*ngrams.log_prob(windows[1:3], windows[2:4]), lift, is_in_word])


class Suggester:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._ids = vocabulary.ids
        self._in_ngrams = shipped_ngrams().encode(vocabulary.symbols)
        self._confusions = Confusions(attested() & vocabulary.ids.keys())
        self._options = lru_cache(1 << 14)(self._listed)

    def _listed(self, syllable: str, grammar: tuple[tuple[str, Kind], ...]) -> Ids:
        """Rows of a correction's id, its kind, and how many spellings it has if it sounds just like `syllable`."""
        if syllable == BEAT or spelling(syllable) == Spelling.LOAN:
            return np.empty((0, 3), np.int64)
        kinds, alike = self._confusions.of(syllable) | dict(grammar), self._confusions.homophones(syllable)
        rows = [
            (self._ids[right], kind, len(alike) * (right in alike))
            for right, kind in kinds.items()
            if right in self._ids
        ]
        return np.array(rows, np.int64).reshape(-1, 3)

    def suspects(self, passages: Sequence[Sequence[Sequence[str]]], metre: int) -> Suspects:
        """Of passages, each of them lines of beats, in the order of their places."""
        options, spots, text = [], [], [LINE_END] * 2
        for number, lines in enumerate(passages):
            for row, line in enumerate(lines):
                for at, beat in enumerate(line):
                    options.append(self._options(beat, tuple(by_grammar(line[at - 1], beat)) if at else ()))
                    spots.append((number, row * metre + at, len(text) + at))
                text += [*line, LINE_END, LINE_END]
        passage, place, in_text = np.array(spots).T
        right, kind, spellings = np.concatenate(options).T
        spot = np.arange(len(spots)).repeat(list(map(len, options)))
        written = shipped_ngrams().encode(text)[in_text + np.arange(-2, 3)[:, None]]
        corrected = written[:, spot]
        corrected[2] = self._in_ngrams[right]
        before, after = _fit(written)[:, spot], _fit(corrected)
        evidence = dict(zip(("pair_gain_here", "pair_gain_after", "triple_gain"), after - before, strict=False))
        evidence |= {"was_word": before[-1], "is_word": after[-1]}
        evidence |= {"sounds_the_same": spellings > 0, "log_spellings": np.log(spellings.clip(min=1))}
        is_usage = (kind == Kind.VERB_STEM) & (evidence["pair_gain_here"] < RARER_STEM)
        kept = np.flatnonzero(~is_usage)
        kept = kept[np.argsort(place[spot[kept]], kind="stable")]
        return Suspects(passage[spot], place[spot], right, kind, evidence).select(kept)
