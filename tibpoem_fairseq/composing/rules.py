"""The constraints on a poem. Each only masks the next beat, so any of them combine, with any model.

A rule that concerns two places also looks ahead, since the later place may be fixed already.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..decoding.decoder import Ids, Mask
from ..prosody.feet import foot_starts
from ..vocabulary.fingerprint import PLACE_FACTORS, Fingerprint, Hashes
from ..vocabulary.symbols import BEAT_ID, PAD_ID
from .search import Draft, Forbidden
from .syllabary import DISAGREES, Syllabary

_RECITED = 2  # a line is being recited if one of this many likeliest syllables would finish a known one


@dataclass
class AnySyllable:
    """The least that makes a line at all: no reserved symbol."""

    syllabary: Syllabary
    demand: str = "being a syllable"

    def forbids(self, draft: Draft, candidates: Ids) -> Forbidden:
        return Forbidden(self.syllabary.traits["code"][candidates] == 0)


@dataclass
class SoundSyllables:
    syllabary: Syllabary
    demand: str = "right spelling and an exact count"

    def forbids(self, draft: Draft, candidates: Ids) -> Forbidden:
        return Forbidden(~self.syllabary.traits["sound"][candidates])


@dataclass
class Agreement:
    syllabary: Syllabary
    demand: str = "particle agreement"

    def forbids(self, draft: Draft, candidates: Ids) -> Forbidden | None:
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
        return Forbidden(wrong)


@dataclass
class Rhythm:
    syllabary: Syllabary
    demand: str = "the rhythm of the feet"

    def forbids(self, draft: Draft, candidates: Ids) -> Forbidden | None:
        in_line = draft.place % draft.metre
        if in_line not in foot_starts(draft.metre):
            return None
        return Forbidden(self.syllabary.traits["particle" if in_line else "leaning"][candidates])


@dataclass
class ClosedSentence:
    syllabary: Syllabary
    demand: str = "a last line that closes its sentence"

    def forbids(self, draft: Draft, candidates: Ids) -> Forbidden | None:
        is_last = draft.place + 1 == draft.beats.shape[1]
        return Forbidden(~self.syllabary.traits["closes"][candidates]) if is_last else None


class NoLoop:
    """No pair of syllables twice in a line or thrice in a stanza, no three twice, and no syllable thrice in a line."""

    demand = "not repeating itself"

    def forbids(self, draft: Draft, candidates: Ids) -> Forbidden:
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
        return Forbidden(draft.tally(cost.astype(np.int8), candidates) >= 2)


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
    is_strict: Mask  # (jobs,): also give up a line that one of the likeliest syllables would make a copy
    demand: str = "a line that is new"

    def forbids(self, draft: Draft, candidates: Ids) -> Forbidden | None:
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
        known, recited = np.zeros(candidates.shape, bool), np.zeros(len(candidates), bool)
        known[rows] = (finished[:, :, None] == taken[:, None]).any(2)
        for fingerprint in self.fingerprints:
            copies = fingerprint.holds(finished)
            known[rows] |= copies
            recited[rows] |= copies[:, :_RECITED].any(1)
        return Forbidden(known, recited & self.is_strict[draft.jobs])


@dataclass
class Acrostic:
    syllabary: Syllabary
    letters: Ids  # (jobs, T): the number in the alphabet of the letter that a place must start with, or -1
    demand: str = "the acrostic's letter"

    def forbids(self, draft: Draft, candidates: Ids) -> Forbidden:
        wanted = self.letters[draft.jobs, draft.place, None]
        return Forbidden((wanted >= 0) & (self.syllabary.traits["root"][candidates] != wanted))


@dataclass
class HoldsTopic:
    """The model begins a topic where it likes. It must then finish it and not lengthen it; at the last place, begin it."""

    words: Ids  # (jobs, longest), padded
    may_begin: Mask  # (jobs, T)
    latest: Ids  # (jobs,)
    lengthening: Mask  # (jobs, V): syllables that would make it the start of another word
    demand: str

    def forbids(self, draft: Draft, candidates: Ids) -> Forbidden | None:
        words = self.words[draft.jobs]
        begins = self.may_begin[draft.jobs] & (draft.beats == words[:, :1])
        written = draft.place - np.where(begins.any(1), begins.argmax(1), self.latest[draft.jobs])
        size = (words != PAD_ID).sum(1)
        rows = np.flatnonzero((written >= 0) & (written <= size))
        if not len(rows):
            return None
        forbidden = np.zeros(candidates.shape, bool)
        inside, after = rows[written[rows] < size[rows]], rows[written[rows] == size[rows]]
        forbidden[inside] = candidates[inside] != words[inside, written[inside], None]
        if draft.place % draft.metre:
            forbidden[after] = self.lengthening[draft.jobs[after, None], candidates[after]]
        return Forbidden(forbidden)
