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

    def _worth(self, draft: Draft, ids: Ids, other_uses: Ids) -> Scores:
        """A small model finds repeating a word, or padding, likeliest of all. This leans the other way."""
        traits = self.syllabary.traits
        topic = self.affinity[draft.jobs[:, None], ids] * (other_uses == 0)
        unwanted = _FILLER * traits["filler"][ids] + _JARRING * traits["jarring"][ids]
        return _TOPIC * topic - _ECHO * other_uses * traits["content"][ids] - unwanted

    def appeal(self, draft: Draft, candidates: Ids) -> Scores:
        """What to add to each candidate's log probability when sampling."""
        return self._worth(draft, candidates, (candidates[:, :, None] == draft.beats[:, None]).sum(2))

    def merits(self, draft: Draft) -> Scores:
        """All but fluency, for rows of whole lines."""
        traits = self.syllabary.traits
        beats = draft.beats[:, : draft.place]
        lines = beats.reshape(len(beats), -1, draft.metre)
        earlier_uses = np.tril(beats[:, :, None] == beats[:, None], -1).sum(2)
        stumbles = traits["leaning"][lines[:, :, foot_starts(draft.metre)]].sum((1, 2))
        line_ends = traits["ends_line"][lines[:, :, -1], np.arange(lines.shape[1]) % LINES_IN_STANZA].sum(1)
        padded_ends = traits["filler"][lines[:, :, -1]].sum(1)
        worth = self._worth(draft, beats, earlier_uses).sum(1)
        return worth - _STUMBLE * stumbles + _LINE_END * line_ends - 2 * _FILLER * padded_ends

    def __call__(self, draft: Draft) -> Scores:
        return draft.log_probs.sum(1) + self.merits(draft)
