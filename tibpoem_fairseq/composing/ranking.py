"""Which of a poem's samples is best so far: by fluency, topic and rhythm."""

from dataclasses import dataclass

import numpy as np

from ..prosody.feet import foot_starts
from ..prosody.metre import LINES_IN_STANZA
from .search import Draft, Scores
from .syllabary import Syllabary

# Weights in nats, to be set against the log probability.
_TOPIC = 1.5
_STUMBLE = 3.0
_LINE_END = 1.5
_ECHO = 1.5


@dataclass
class Ranking:
    syllabary: Syllabary
    affinity: Scores  # (jobs, V): how much each syllable belongs with the job's topics, from 0 to 1

    def merits(self, draft: Draft) -> Scores:
        """All but fluency."""
        traits = self.syllabary.traits
        beats = draft.beats[:, : draft.place]
        lines = beats.reshape(len(beats), -1, draft.metre)
        ordered = np.sort(beats, 1)
        is_first_use = np.diff(ordered, axis=1, prepend=-1) != 0
        topic = (self.affinity[draft.jobs[:, None], ordered] * is_first_use).sum(1)
        stumbles = traits["leaning"][lines[:, :, foot_starts(draft.metre)]].sum((1, 2))
        line_ends = traits["ends_line"][lines[:, :, -1], np.arange(lines.shape[1]) % LINES_IN_STANZA].sum(1)
        # Repeating a word is likely, so fluency alone would reward it.
        echoes = (~is_first_use & ~traits["leaning"][ordered]).sum(1)
        return _TOPIC * topic - _STUMBLE * stumbles + _LINE_END * line_ends - _ECHO * echoes

    def __call__(self, draft: Draft) -> Scores:
        return draft.log_probs.sum(1) + self.merits(draft)
