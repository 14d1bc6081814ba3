"""Which of a poem's samples is best so far: by fluency, topic and rhythm."""

from dataclasses import dataclass

import numpy as np

from ..prosody.feet import foot_starts
from ..prosody.metre import LINES_IN_STANZA
from .decoders import Ids
from .search import Draft, Scores
from .syllabary import Syllabary

# Weights in nats, to be set against the log probability.
_TOPIC = 1.5
_ECHO = 2.0
_FILLER = 1.0
_JARRING = 4.0
_STUMBLE = 3.0
_LINE_END = 1.5


@dataclass
class Ranking:
    syllabary: Syllabary
    affinity: Scores  # (jobs, V): how much each syllable belongs with the job's topics, from 0 to 1

    def appeal(self, draft: Draft, candidates: Ids) -> Scores:
        """What to add to each candidate's log probability.

        A small model finds repeating a word, or padding, likeliest of all. This leans the other way.
        """
        traits = self.syllabary.traits
        line, in_line = divmod(draft.place, draft.metre)
        by_itself = -_FILLER * traits["filler"] - _JARRING * traits["jarring"]
        if in_line in foot_starts(draft.metre):
            by_itself -= _STUMBLE * traits["leaning"]
        if in_line + 1 == draft.metre:
            by_itself += _LINE_END * traits["ends_line"][:, line % LINES_IN_STANZA] - 2 * _FILLER * traits["filler"]
        uses = draft.tally(np.ones(draft.beats.shape, np.int8), candidates)
        topic = self.affinity[draft.jobs[:, None], candidates] * (uses == 0)
        return by_itself[candidates] + _TOPIC * topic - _ECHO * uses * traits["content"][candidates]
