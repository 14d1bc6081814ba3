"""Writing a batch of poems in one metre, stanza by stanza."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import torch

from ..networks.batch import padded_ids
from ..prosody.forms import OPEN
from ..prosody.metre import LINES_IN_STANZA, from_beats
from ..script.lines import Line
from ..script.syllable import LETTERS
from ..vocabulary.fingerprint import Fingerprint, hash_lines
from ..vocabulary.rows import stanza_source
from ..vocabulary.symbols import PAD_ID, style_symbol
from .choosers import RankedSampling, Sampling
from .decoders import ChainDecoder, Decoder, Ids, NetworkDecoder
from .layout import Layout
from .model import Model
from .ranking import Ranking
from .request import Brief
from .rules import Agreement, AnySyllable, AtPlaces, ClosedSentence, NoLoop, Original, Rhythm, SoundSyllables
from .scoring import score_beats
from .search import Draft, Mask, Rule, Scores, search
from .syllabary import Syllabary

_MORE_FOR_A_TEMPLATE = 6
_TURNS = 3  # at a stanza; so few samples may all meet a dead end by chance, which must not cost the whole poem


@dataclass(frozen=True)
class Settings:
    candidates: int = 6
    temperature: float = 0.87
    top_k: int = 48
    rules: bool = True  # off only to measure what the model has learnt by itself

    def for_brief(self, brief: Brief) -> "Settings":
        """Few samples lead well into a template's text, so it gets more of them."""
        return replace(self, candidates=self.candidates + _MORE_FOR_A_TEMPLATE) if brief.template else self


CHAIN_SETTINGS = Settings(3, temperature=1.25, top_k=64)  # any cooler, a chain keeps returning to a few stock lines


@dataclass
class Job:
    brief: Brief
    layout: Layout
    seed: int
    attempt: int
    blocked_by: set[str] = field(default_factory=set)  # not empty once the search has failed


class Composer:
    def __init__(
        self, model: Model, syllabary: Syllabary, fingerprints: Sequence[Fingerprint], settings: Settings, metre: int
    ) -> None:
        self.model, self.syllabary, self.fingerprints, self.settings = model, syllabary, fingerprints, settings
        self.metre, self.size = metre, LINES_IN_STANZA * metre
        self.is_welcome = syllabary.traits["sound"] & ~syllabary.traits["jarring"]

    def _related(self, job: Job) -> list[Line]:
        """Words that go with the job's topics, closest first, where the model could have written them itself."""
        lists = [self.model.lexicon.related_to(topic) for topic in job.brief.topics]
        words = (words[rank] for rank in range(max(map(len, lists), default=0)) for words in lists if rank < len(words))
        ids = self.model.vocabulary.ids
        return [word for word in words if all(syllable in ids and self.is_welcome[ids[syllable]] for syllable in word)]

    def _affinity(self, jobs: Sequence[Job]) -> Scores:
        affinity = np.zeros((len(jobs), len(self.syllabary.symbols)), np.float32)
        for row, job in zip(affinity, jobs, strict=True):
            for rank, word in reversed(list(enumerate(self._related(job)))):
                row[self.syllabary.encode(word)] = 1 - 0.5 * min(rank / 16, 1)
        return affinity * ~self.syllabary.traits["leaning"]

    def _decoder(self, jobs: Sequence[Job], beats: Ids, first: int, offset: int) -> Decoder:
        encode = self.syllabary.encode
        if self.model.is_chain:
            topics = [self._opening_topic(job, offset + first) for job in jobs]
            return ChainDecoder(self.model, self.metre, list(map(encode, topics)))
        sources = [
            stanza_source(self.metre, self.syllabary.ids[style_symbol(job.brief.style)], map(encode, job.brief.topics))
            for job in jobs
        ]
        ahead = beats.copy()
        ahead[:, :first] = PAD_ID
        return NetworkDecoder(self.model.networks["stanza"], padded_ids(sources), ahead)

    def _opening_topic(self, job: Job, start: int) -> Line:
        in_first_line = [word for end, word in job.layout.words.items() if start < end <= start + self.metre]
        return (*in_first_line, *job.brief.topics, ())[0]

    def _letters(self, job: Job, offset: int) -> dict[int, Mask]:
        roots = self.syllabary.traits["root"]
        return {place - offset: roots != LETTERS.index(letter) for place, letter in job.layout.letters.items()}

    def _word_ends(self, job: Job, offset: int) -> dict[int, Mask]:
        ends = ((end, word) for end, word in job.layout.words.items() if end % self.metre)
        return {end - offset: self.syllabary.mask(self.model.lexicon.continuations(word)) for end, word in ends}

    def _rules(self, jobs: Sequence[Job], offset: int) -> list[Rule]:
        syllabary = self.syllabary
        letters = AtPlaces([self._letters(job, offset) for job in jobs], "the acrostic's letter")
        if not self.settings.rules:
            return [letters, AnySyllable(syllabary)]
        taken = np.zeros((len(jobs), max(job.layout.lines + len(job.brief.avoided) for job in jobs)), np.uint64)
        for row, job in zip(taken, jobs, strict=True):
            lines = [
                from_beats(line) for number in range(job.layout.lines) if OPEN not in (line := job.layout.line(number))
            ]
            lines += job.brief.avoided
            row[: len(lines)] = hash_lines(lines)
        is_strict = np.array([not (job.attempt or job.brief.template) for job in jobs])
        return [
            letters,
            SoundSyllables(syllabary),
            Agreement(syllabary),
            Rhythm(syllabary),
            ClosedSentence(syllabary),
            NoLoop(),
            Original(syllabary, self.fingerprints, taken, is_strict),
            AtPlaces([self._word_ends(job, offset) for job in jobs], "keeping the topic a whole word"),
        ]

    def _final_scores(self, jobs: Sequence[Job], draft: Draft, merits: Scores) -> Scores:
        scores = draft.totals + merits
        # A model that is told the fixed beats beforehand is never surprised by them. So where the
        # user's text comes after a gap, ask one that was not told how well the gap leads into it.
        rows = np.flatnonzero(np.array([bool(job.brief.template) for job in jobs])[draft.jobs] & np.isfinite(scores))
        if len(rows) and not self.model.is_chain:
            scores[rows] = score_beats(self.model, self.metre, draft.beats[rows]).sum(1) + merits[rows]
        return scores

    def _write_stanza(self, jobs: Sequence[Job], stanza: int, turn: int) -> None:
        first = self.size if stanza else 0  # the stanza before comes along as context
        offset = stanza * self.size - first
        slots = (job.layout.slots[offset : offset + first + self.size] for job in jobs)
        beats = np.array([[PAD_ID if slot == OPEN else self.syllabary.ids[slot] for slot in row] for row in slots])
        ranking = Ranking(self.syllabary, self._affinity(jobs))
        width = self.settings.candidates
        seeds = [(job.seed, job.attempt, stanza, turn) for job in jobs]
        sampling = (seeds, width, self.settings.temperature, self.settings.top_k)
        chooser = RankedSampling(*sampling, ranking) if self.settings.rules else Sampling(*sampling)
        draft = search(
            self._decoder(jobs, beats, first, offset),
            Draft.of(self.metre, beats, max(int((beats == PAD_ID).any(0).argmax()), first)),
            self._rules(jobs, offset),
            chooser,
        )
        merits = chooser.merits if isinstance(chooser, RankedSampling) else np.zeros_like(draft.totals)
        scores = self._final_scores(jobs, draft, merits)
        for number, (job, rows) in enumerate(zip(jobs, chooser.rows.reshape(-1, width), strict=True)):
            if np.isinf(scores[rows].max()):
                job.blocked_by = draft.blocked_by.get(number, {"the rules"})
                continue
            job.blocked_by = set()
            best = draft.beats[rows[scores[rows].argmax()]]
            job.layout.slots[offset : offset + len(best)] = [self.syllabary.symbols[beat] for beat in best]

    @torch.inference_mode()
    def write(self, jobs: Sequence[Job]) -> Sequence[Job]:
        """Fill each job's layout, or set its `blocked_by`."""
        for stanza in range(max(job.brief.stanzas for job in jobs)):
            pending = [job for job in jobs if stanza < job.brief.stanzas and not job.blocked_by]
            for turn in range(_TURNS):
                if pending:
                    self._write_stanza(pending, stanza, turn)
                pending = [job for job in pending if job.blocked_by]
        return jobs
