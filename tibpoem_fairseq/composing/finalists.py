"""Passing over the finished stanzas that `check` would fault. What the user gave is never held against one."""

from collections.abc import Iterable, Sequence
from itertools import islice

from ..decoding.decoder import Ids, Mask
from ..proofreading.proofreader import find_slips
from ..prosody.metre import LINES_IN_STANZA, from_beats
from ..prosody.particles import line_corrections
from ..prosody.stanza import Stanza
from ..vocabulary.symbols import BEAT_ID
from .model import Model
from .syllabary import Syllabary

_MOST_PROOFREAD = 4  # of a job's finalists. A wrong word is only a judgement, so it never costs the poem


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


def _without_wrong_particles(ranked: Iterable[Ids], was_open: Mask, syllabary: Syllabary) -> list[Finalist]:
    finalists = (Finalist(beats, was_open, syllabary) for beats in ranked)
    return list(islice((one for one in finalists if not one.has_wrong_particle()), _MOST_PROOFREAD))


def first_sound(model: Model, syllabary: Syllabary, ranked: Sequence[Ids], was_open: Mask) -> list[Ids | None]:
    """For each job, the first of its `ranked` stanzas with no wrong particle and, if it can be, no wrong word.

    A wrong word nearly always makes a pair of syllables that has no precedent, so only such stanzas are proofread.
    """
    queues = [_without_wrong_particles(*own, syllabary) for own in zip(ranked, was_open, strict=True)]
    chosen = [queue[0].beats if queue else None for queue in queues]
    pending = [job for job, queue in enumerate(queues) if len(queue) > 1 and model.proofreads]
    while pending:
        tried = {job: queues[job].pop(0) for job in pending}
        for job in pending:
            if model.precedents and model.precedents.has_every_pair(tried[job].beats.reshape(LINES_IN_STANZA, -1)):
                chosen[job] = tried.pop(job).beats
        pending = []
        for (job, one), slips in zip(
            tried.items(), find_slips(model, [one.stanza for one in tried.values()]), strict=True
        ):
            if not any(one.is_ours[slip.line][slip.syllable] for slip in slips):
                chosen[job] = one.beats
            elif queues[job]:
                pending.append(job)
    return chosen
