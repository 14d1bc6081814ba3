"""Writing a batch of poems in one metre: for each stanza, search for several, rank them, and keep the best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..decoding.decoder import Ids, padded_ids
from ..prosody.forms import OPEN
from ..prosody.metre import LINES_IN_STANZA
from ..vocabulary.fingerprint import Fingerprint
from ..vocabulary.symbols import PAD_ID
from .choosers import Culling
from .finalists import first_sound
from .judge import LineJudge, line_scores
from .layout import Layout, Window
from .model import Model
from .request import Brief
from .rulebook import rules_for
from .rules import Agreement
from .scoring import each_line
from .search import Draft, search
from .syllabary import Syllabary

_TURNS = 3  # at a stanza; a few samples may all meet a dead end by chance, which must not cost the whole poem


@dataclass(frozen=True)
class Job:
    brief: Brief
    layout: Layout  # with the stanzas written so far
    seed: int
    attempt: int
    blocked_by: frozenset[str] = frozenset()  # the demands that could not be met, once the search has failed


@dataclass(frozen=True)
class Composer:
    model: Model
    syllabary: Syllabary
    fingerprints: Sequence[Fingerprint]
    metre: int
    effort: int
    all_rules: bool = True

    def _source(self, job: Job, window: Window) -> list[int]:
        """The topic that is due in this stanza comes first, since WPM reads only one."""
        due = [topic.word for topic in job.layout.topics if window.start <= topic.latest < window.end]
        topics = list(map(self.syllabary.encode, dict.fromkeys([*due, *job.brief.topics])))
        return self.model.source(self.metre, topics, job.brief.style, job.brief.occasion, job.brief.kind)

    def _search(self, jobs: Sequence[Job], window: Window, sources: Ids, beats: Ids, turn: int) -> Draft:
        settings, decoder = self.model.settings, self.model.decoder
        seeds = [(job.seed, job.attempt, window.start, turn) for job in jobs]
        ahead = np.full((len(beats), beats.shape[1] + 1), PAD_ID)  # the last verdict comes a place after the stanza
        ahead[:, window.context : -1] = beats[:, window.context :]
        return search(
            decoder,
            decoder.start(sources, ahead),
            Draft.of(self.metre, beats, window.context),
            rules_for(jobs, window, self.syllabary, self.fingerprints, settings.samples[self.effort], self.all_rules),
            Culling(seeds, settings.samples[self.effort], settings.temperatures[self.effort], settings.top_k),
            LineJudge(self.model, sources, window.context),
        )

    def _ranked(self, found: Draft, window: Window, source: Ids, has_fixed_beats: bool) -> Ids:
        """The beats of each finished stanza, best first."""
        scores, own = found.scores, slice(window.context, None)
        # A model that is told the fixed beats beforehand is never surprised by them.
        # So ask again without telling it, to see how well each stanza leads into them.
        if has_fixed_beats and self.model.sees_ahead and len(scores) > 1:
            lines = each_line(self.model, np.tile(source, (len(scores), 1)), found.beats, self.metre)
            scores = np.sum([line_scores(self.model, line) for line in lines], 0)
        return found.beats[np.argsort(-scores, kind="stable"), own]

    def _write_stanza(self, jobs: Sequence[Job], stanza: int, turn: int) -> list[Job]:
        window = Window.of_stanza(stanza, self.metre, with_previous=self.model.sees_ahead)
        slots = (job.layout.slots[window.first : window.end] for job in jobs)
        beats = np.array([[PAD_ID if slot == OPEN else self.syllabary.ids[slot] for slot in row] for row in slots])
        sources = padded_ids([self._source(job, window) for job in jobs])
        draft = self._search(jobs, window, sources, beats, turn)
        is_finished = np.isfinite(draft.totals)
        finalists = [
            self._ranked(
                draft.select(np.flatnonzero(is_finished & (draft.jobs == number))),
                window,
                sources[number],
                (beats[number, window.context :] != PAD_ID).any(),
            )
            for number in range(len(jobs))
        ]
        if self.all_rules:
            was_open = beats[:, window.context :] == PAD_ID
            bests = first_sound(self.model, self.syllabary, finalists, was_open, is_last_turn=turn + 1 == _TURNS)
        else:
            bests = [next(iter(own), None) for own in finalists]
        written = []
        for number, (job, best) in enumerate(zip(jobs, bests, strict=True)):
            if best is None:
                demands = [Agreement.demand] if len(finalists[number]) else draft.blocked_by.get(number, ["the rules"])
                written.append(replace(job, blocked_by=frozenset(demands)))
                continue
            layout = job.layout.with_beats(window.start, [self.syllabary.symbols[beat] for beat in best])
            written.append(replace(job, layout=layout, blocked_by=frozenset()))
        return written

    def write(self, jobs: Sequence[Job], on_stanzas: Callable[[int], None]) -> list[Job]:
        """The jobs with their layouts filled, or else with their `blocked_by`."""
        jobs = list(jobs)
        for stanza in range(max(job.layout.lines for job in jobs) // LINES_IN_STANZA):
            pending = [at for at, job in enumerate(jobs) if stanza < job.brief.stanzas and not job.blocked_by]
            for turn in range(_TURNS):
                if not pending:
                    break
                for at, job in zip(
                    pending, self._write_stanza([jobs[at] for at in pending], stanza, turn), strict=True
                ):
                    jobs[at] = job
                on_stanzas(sum(not jobs[at].blocked_by for at in pending))
                pending = [at for at in pending if jobs[at].blocked_by]
        return jobs
