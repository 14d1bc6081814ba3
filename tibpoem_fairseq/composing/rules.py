"""The constraints on a poem. Each only masks the next beat, so any of them combine, with any model.

A rule that concerns two places also looks ahead, since the later place may be fixed already.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..prosody.feet import foot_starts
from ..vocabulary.fingerprint import PLACE_FACTORS, Fingerprint, Hashes
from ..vocabulary.symbols import BEAT_ID, PAD_ID
from .decoders import Ids
from .search import Draft, Mask
from .syllabary import DISAGREES, Syllabary


@dataclass
class AnySyllable:
    """The least that makes a line at all: no reserved symbol."""

    syllabary: Syllabary
    demand: str = "being a syllable"

    def forbids(self, draft: Draft, candidates: Ids) -> Mask:
        return self.syllabary.traits["code"][candidates] == 0


@dataclass
class SoundSyllables:
    syllabary: Syllabary
    demand: str = "right spelling and an exact count"

    def forbids(self, draft: Draft, candidates: Ids) -> Mask:
        return ~self.syllabary.traits["sound"][candidates]


@dataclass
class Agreement:
    syllabary: Syllabary
    demand: str = "particle agreement"

    def forbids(self, draft: Draft, candidates: Ids) -> Mask | None:
        classes, particles = self.syllabary.traits["agreement"], self.syllabary.traits["checked"]
        in_line = draft.place % draft.metre
        # A particle has nothing to lean on at the start of a line.
        wrong = (
            DISAGREES[classes[draft.beats[:, draft.place - 1, None]], particles[candidates]]
            if in_line
            else particles[candidates] > 0
        )
        if in_line + 1 < draft.metre:
            wrong |= DISAGREES[classes[candidates], particles[draft.beats[:, draft.place + 1, None]]]
        return wrong


@dataclass
class Rhythm:
    syllabary: Syllabary
    demand: str = "the rhythm of the feet"

    def forbids(self, draft: Draft, candidates: Ids) -> Mask | None:
        in_line = draft.place % draft.metre
        if in_line not in foot_starts(draft.metre):
            return None
        return self.syllabary.traits["particle" if in_line else "leaning"][candidates]


@dataclass
class ClosedSentence:
    syllabary: Syllabary
    demand: str = "a last line that closes its sentence"

    def forbids(self, draft: Draft, candidates: Ids) -> Mask | None:
        return ~self.syllabary.traits["closes"][candidates] if draft.place + 1 == draft.beats.shape[1] else None


class NoLoop:
    """No pair of syllables twice in a line or thrice in a stanza, no three twice, and no syllable thrice in a line."""

    demand = "not repeating itself"

    def forbids(self, draft: Draft, candidates: Ids) -> Mask:
        place, metre = draft.place, draft.metre
        # Padded so that every place has two neighbours on each side; open places match nothing.
        beats = np.full((len(draft.beats), draft.beats.shape[1] + 4), PAD_ID)
        beats[:, 2:-2] = draft.beats
        size = draft.beats.shape[1]

        def same_neighbour(step: int) -> Mask:
            own = beats[:, place + 2 + step, None]
            return (beats[:, 2 + step : size + 2 + step] == own) & (own != PAD_ID)

        before, after = same_neighbour(-1), same_neighbour(1)
        in_line = np.arange(size) // metre == place // metre
        at_once = (before & (same_neighbour(-2) | after)) | (after & same_neighbour(2)) | ((before | after) & in_line)
        # Repeating the syllable at another place costs 2 where that is a loop at once, and 1 where twice makes one.
        cost = 2 * at_once + (before | after | in_line)
        return draft.tally(cost.astype(np.int8), candidates) >= 2


def line_hashes(syllabary: Syllabary, lines: Ids) -> tuple[Hashes, Hashes]:
    """The hash of each line (..., metre), and the factor of each of its places. Open places count as nothing."""
    factors = PLACE_FACTORS[(lines != BEAT_ID).cumsum(-1) - 1]
    return (syllabary.traits["code"][lines] * factors).sum(-1), factors


@dataclass
class Original:
    """At a line's last open place, whatever would make it a line of the corpus or of this poem."""

    syllabary: Syllabary
    fingerprints: Sequence[Fingerprint]
    earlier_lines: Hashes  # (jobs, N): those of the poem's other stanzas
    is_strict: Mask  # (jobs,): also give up on a line that one likely syllable would make a copy
    demand: str = "a line that is new"

    def forbids(self, draft: Draft, candidates: Ids) -> Mask | None:
        line, in_line = divmod(draft.place, draft.metre)
        lines = draft.beats.reshape(len(draft.beats), -1, draft.metre)
        is_open = lines[:, line, in_line:] == PAD_ID
        rows = np.flatnonzero(is_open[:, 0] & ~is_open[:, 1:].any(1))
        if not len(rows):
            return None
        hashes, factors = line_hashes(self.syllabary, lines[rows])
        finished = (
            hashes[:, line, None] + self.syllabary.traits["code"][candidates[rows]] * factors[:, line, in_line, None]
        )
        taken = np.concatenate([hashes, self.earlier_lines[draft.jobs[rows]]], 1)
        known = np.zeros(candidates.shape, bool)
        known[rows] = (finished[:, :, None] == taken[:, None]).any(2)
        for fingerprint in self.fingerprints:
            copies = fingerprint.holds(finished)
            known[rows] |= copies
            draft.totals[rows[copies.any(1) & self.is_strict[draft.jobs[rows]]]] = -np.inf
        return known


@dataclass
class AtPlaces:
    """Forbids given symbols at given places: all but an acrostic's letter, or what would lengthen a topic."""

    forbidden: Sequence[dict[int, Mask]]  # for each job, a mask of the vocabulary by place
    demand: str

    def forbids(self, draft: Draft, candidates: Ids) -> Mask | None:
        concerned = [job for job, places in enumerate(self.forbidden) if draft.place in places]
        if not concerned:
            return None
        mask = np.zeros(candidates.shape, bool)
        for job in concerned:
            rows = slice(*np.searchsorted(draft.jobs, (job, job + 1)))
            mask[rows] = self.forbidden[job][draft.place][candidates[rows]]
        return mask
