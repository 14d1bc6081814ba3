"""Passing over the finished stanzas that `check` would fault. What the user gave is never held against one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ..decoding.decoder import Ids, Mask
from ..proofreading.proofreader import find_slips
from ..prosody.metre import LINES_IN_STANZA, from_beats
from ..prosody.particles import line_corrections
from ..prosody.stanza import Stanza
from ..vocabulary.symbols import BEAT_ID
from .model import Model
from .syllabary import Syllabary

_MOST_PROOFREAD = 4  # of a job's finalists


class Finalist:
    def __init__(self, beats: Ids, was_open: Mask, syllabary: Syllabary) -> None:
        self.beats, lines = beats, beats.reshape(LINES_IN_STANZA, -1)
        self.stanza = Stanza(
            tuple(from_beats([syllabary.symbols[beat] for beat in line]) for line in lines), len(lines[0])
        )
        self.is_ours = [own[line != BEAT_ID] for line, own in zip(lines, was_open.reshape(lines.shape), strict=True)]

    def has_wrong_particle(self) -> bool:
        """Some are wrong only in company that the rules cannot see, such as the syllable after them."""
        lines = zip(self.stanza.lines, self.is_ours, strict=True)
        return any(is_ours[at - 1 : at + 1].any() for line, is_ours in lines for at, _ in line_corrections(line))


def _without_wrong_particles(ranked: Iterable[Ids], was_open: Mask, syllabary: Syllabary) -> Iterator[Finalist]:
    finalists = (Finalist(beats, was_open, syllabary) for beats in ranked)
    return islice((one for one in finalists if not one.has_wrong_particle()), _MOST_PROOFREAD)


def _needs_proofreading(model: Model, one: Finalist) -> bool:
    """A wrong word nearly always makes a pair of syllables that has no precedent."""
    lines = one.beats.reshape(LINES_IN_STANZA, -1)
    return model.proofreads and not (model.precedents and model.precedents.has_every_pair(lines))


def first_sound(
    model: Model, syllabary: Syllabary, ranked: Sequence[Ids], was_open: Mask, is_last_turn: bool
) -> list[Ids | None]:
    """For each job, the first of its `ranked` stanzas with no wrong particle and no wrong word.

    A wrong word is only a judgement, so at the last turn it does not cost the poem.
    """
    queues = [_without_wrong_particles(*own, syllabary) for own in zip(ranked, was_open, strict=True)]
    chosen: list[Ids | None] = [None] * len(queues)
    pending: Iterable[int] = range(len(queues))
    while tried := {job: one for job in pending if (one := next(queues[job], None))}:
        doubted = {job: one for job, one in tried.items() if _needs_proofreading(model, one)}
        slips = zip(doubted.items(), find_slips(model, [one.stanza for one in doubted.values()]), strict=True)
        pending = [job for (job, one), own in slips if any(one.is_ours[slip.line][slip.syllable] for slip in own)]
        for job, one in tried.items():
            if job not in pending or (is_last_turn and chosen[job] is None):
                chosen[job] = one.beats
    return chosen
