"""Writing a batch of poems in one metre: for each stanza, search for several, rank them, and keep the best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..decoding.decoder import Ids, Mask, padded_ids
from ..prosody.forms import OPEN
from ..prosody.metre import LINES_IN_STANZA, from_beats
from ..prosody.particles import line_corrections
from ..vocabulary.fingerprint import Fingerprint
from ..vocabulary.symbols import BEAT_ID, PAD_ID
from .choosers import Sampling
from .layout import Layout, Window
from .model import Model
from .ranker import Candidates
from .request import Brief
from .rulebook import rules_for
from .rules import Agreement
from .scoring import as_candidates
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
    samples: int
    all_rules: bool = True

    def _source(self, job: Job, window: Window) -> list[int]:
        """The topic that is due in this stanza comes first, since WPM reads only one."""
        due = [topic.word for topic in job.layout.topics if window.start <= topic.latest < window.end]
        topics = list(map(self.syllabary.encode, dict.fromkeys([*due, *job.brief.topics])))
        return self.model.source(self.metre, topics, job.brief.style, job.brief.occasion)

    def _search(self, jobs: Sequence[Job], window: Window, sources: Ids, beats: Ids, turn: int) -> Draft:
        settings, decoder = self.model.settings, self.model.decoder
        seeds = [(job.seed, job.attempt, window.start, turn) for job in jobs]
        ahead = np.where(np.arange(beats.shape[1]) < window.context, PAD_ID, beats)
        return search(
            decoder,
            decoder.start(sources, ahead),
            Draft.of(self.metre, beats, window.context),
            rules_for(jobs, window, self.syllabary, self.fingerprints, self.all_rules),
            Sampling(seeds, self.samples, settings.temperature, settings.top_k),
        )

    def _ranked(self, found: Draft, window: Window, source: Ids, has_fixed_beats: bool) -> Ids:
        """The beats of each finished stanza, best first."""
        if len(found.beats) < 2:
            return found.beats
        own = slice(window.context, None)
        # A model that is told the fixed beats beforehand is never surprised by them.
        # So ask again without telling it, to see how well each stanza leads into them.
        if has_fixed_beats and self.model.sees_ahead:
            candidates = as_candidates(self.model, np.tile(source, (len(found.beats), 1)), found.beats, window.context)
        else:
            candidates = Candidates(
                found.beats[:, own], found.log_probs[:, own], found.hidden / np.float32(window.end - window.start)
            )
        return found.beats[np.argsort(-self.model.ranker.scores(candidates), kind="stable")]

    def _passes_check(self, beats: Ids, was_open: Mask) -> bool:
        """Some particles are wrong only in company that the rules cannot see, such as the syllable after them."""
        for line, is_open in zip(beats.reshape(-1, self.metre), was_open.reshape(-1, self.metre), strict=True):
            is_ours = is_open[line != BEAT_ID]
            wrong = line_corrections(from_beats([self.syllabary.symbols[beat] for beat in line]))
            if any(is_ours[at - 1 : at + 1].any() for at, _ in wrong):
                return False
        return True

    def _write_stanza(self, jobs: Sequence[Job], stanza: int, turn: int) -> list[Job]:
        window = Window.of_stanza(stanza, self.metre, with_previous=self.model.sees_ahead)
        slots = (job.layout.slots[window.first : window.end] for job in jobs)
        beats = np.array([[PAD_ID if slot == OPEN else self.syllabary.ids[slot] for slot in row] for row in slots])
        sources = padded_ids([self._source(job, window) for job in jobs])
        draft = self._search(jobs, window, sources, beats, turn)
        is_finished = np.isfinite(draft.totals)
        written = []
        for number, job in enumerate(jobs):
            rows = np.flatnonzero(is_finished & (draft.jobs == number))
            was_open = beats[number] == PAD_ID
            ranked = self._ranked(draft.select(rows), window, sources[number], not was_open[window.context :].all())
            best = next((row for row in ranked if not self.all_rules or self._passes_check(row, was_open)), None)
            if best is None:
                demands = [Agreement.demand] if len(rows) else draft.blocked_by.get(number, ["the rules"])
                written.append(replace(job, blocked_by=frozenset(demands)))
                continue
            layout = job.layout.with_beats(window.first, [self.syllabary.symbols[beat] for beat in best])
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
