"""The public `Poet`, which the command line, the page and fairseq-interactive all call."""

import random
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..prosody.feet import in_words
from ..prosody.forms import OPEN
from ..prosody.metre import BEAT, LINES_IN_STANZA, commonest_metre, from_beats, to_beats
from ..prosody.stanza import Stanza
from ..resources import DATA
from ..script.lines import Line, write_line, write_word
from ..script.pronunciation import pronounce
from ..script.syllable import emphasised
from ..script.typed import read_line
from ..script.wylie import to_wylie
from ..vocabulary.fingerprint import FINGERPRINT_FILE, Fingerprint
from ..words.glossing import Gloss, gloss
from ..words.reading import Reading
from .composer import Composer, Job
from .folder import load_model
from .layout import Layout
from .model import Model
from .placing import lay_out
from .request import Brief, Request, check_whole_number, read_request
from .scoring import LineScores, score_stanzas
from .syllabary import Syllabary
from .threads import capacity, in_batches

MOST_POEMS = 10_000
_ATTEMPTS = 4  # layouts to try before giving up on a poem
_ROUNDS = 2  # of batches, at least, to take in hand at once
Progress = Callable[[int], None]


@dataclass(frozen=True)
class Poem:
    lines: list[str]
    metre: int
    topics: list[str]
    style: str
    seed: int  # with the same request, gives this poem again
    model: str
    syllables: list[Line] = field(repr=False)
    occasion: str = ""
    readings: Sequence[Reading] = field(default=(), repr=False, compare=False)  # how topics and a name were read

    def __str__(self) -> str:
        starts = range(0, len(self.lines), LINES_IN_STANZA)
        return "\n\n".join("\n".join(self.lines[start : start + LINES_IN_STANZA]) for start in starts)

    @property
    def wylie(self) -> list[str]:
        return list(map(to_wylie, self.syllables))

    @property
    def pronunciation(self) -> list[str]:
        return [pronounce(in_words(to_beats(line, self.metre))) for line in self.syllables]

    @property
    def gloss(self) -> list[list[Gloss]]:
        return [gloss(line, self.metre) for line in self.syllables]

    def to_dict(self) -> dict[str, Any]:
        names = ("lines", "metre", "topics", "style", "seed", "model", *["occasion"] * bool(self.occasion))
        return {name: getattr(self, name) for name in names}


def _lines(layout: Layout, marked: bool) -> list[Line]:
    slots = [
        emphasised(slot) if marked and at in layout.marked and slot != BEAT else slot
        for at, slot in enumerate(layout.slots)
    ]
    return [from_beats(slots[at : at + layout.metre]) for at in range(0, len(slots), layout.metre)]


class Poet:
    """Writes and scores verse with one model: "default", "gtpm", or a folder made by `export` or `finetune`."""

    def __init__(
        self, model: str | Path | Model = "default", device: str | None = None, all_rules: bool = True
    ) -> None:
        """Any `device` but the CPU takes torch. `all_rules` is off only to measure what a model has learnt by itself."""
        self.name = "checkpoint" if isinstance(model, Model) else str(model)
        self.model = (
            model if isinstance(model, Model) else load_model(model, None if device in (None, "cpu") else str(device))
        )
        self.all_rules = all_rules
        self.syllabary = Syllabary(self.model.vocabulary, self.model.own_syllables)
        self.fingerprints = [Fingerprint.load(DATA / FINGERPRINT_FILE), *self.model.own_lines]

    @property
    def metres(self) -> list[int]:
        return self.model.metres

    @property
    def styles(self) -> list[str]:
        return self.model.styles

    @property
    def occasions(self) -> list[str]:
        return self.model.occasions

    def write(self, *topics: str, **options: Any) -> Poem:
        """One poem. The options are the fields of `Request`, such as metre, style, template, weave and seed."""
        return self.write_several(*topics, n=1, **options)[0]

    def write_several(self, *topics: str, n: int = 3, **options: Any) -> list[Poem]:
        """`n` different poems."""
        return next(self.write_all([Request(topics, **options)], n))

    def write_all(
        self, requests: Iterable[Request], n: int = 1, on_stanzas: Progress = lambda count: None
    ) -> Iterator[list[Poem]]:
        """`n` different poems for each request, in order. Requests are written in batches, which is much faster.

        `on_stanzas` is told how many more have been finished, from any thread. To stop the work, it raises.
        """
        check_whole_number("n", n)
        if not 1 <= n <= MOST_POEMS:
            raise InputError(f"the number of poems must be 1 to {MOST_POEMS:,}, not {n}")
        remaining = iter(requests)
        while batch := list(islice(remaining, max(capacity(self.model.decoder, 1) * _ROUNDS // n, 1))):
            briefs = [self.read(request) for request in batch]
            seeds = [secrets.randbelow(10**6) if request.seed is None else int(request.seed) for request in batch]
            poems = self._compose(
                [(brief, seed + at) for brief, seed in zip(briefs, seeds, strict=True) for at in range(n)], on_stanzas
            )
            for at, brief in enumerate(briefs):
                yield self._all_different(poems[at * n : (at + 1) * n], brief, on_stanzas)

    def read(self, request: Request) -> Brief:
        """Check a request without writing it; raises `InputError` as `write` would."""
        if not self.model.can_write:
            raise InputError("this model can score lines but not write a stanza: that needs a WPM and an SPM")
        return read_request(request, self.model)

    def score(self, lines: Sequence[str], metre: int | None = None) -> list[LineScores]:
        """For each line, the natural log probability of each syllable; None where the model cannot tell."""
        check_whole_number("metre", metre)
        read = tuple(map(read_line, lines))
        return score_stanzas(self.model, [Stanza(read, metre or commonest_metre(read))])[0] if read else []

    def _all_different(self, poems: list[Poem], brief: Brief, on_stanzas: Progress) -> list[Poem]:
        """A small gap gets the same best answer from many seeds. Write those again, without the lines used so far."""
        different: dict[str, Poem] = {}
        for poem in poems:
            if str(poem) in different:
                used = frozenset(line for other in different.values() for line in other.syllables)
                with suppress(InputError):
                    (poem,) = self._compose([(replace(brief, avoided=used), poem.seed)], on_stanzas)
            if str(poem) in different:
                raise InputError(
                    f"so little is open that only {len(different)} of {len(poems)} different poems were found"
                )
            different[str(poem)] = poem
        return list(different.values())

    def _job(self, brief: Brief, seed: int, attempt: int) -> Job:
        """Should the model find no way to its topics, they are given places."""
        free = [topic for topic in brief.topics if attempt < _ATTEMPTS // 2 and self.syllabary.can_write(topic)]
        return Job(
            brief, lay_out(brief, free, self.model.topic_lines, random.Random(f"{seed} {attempt}")), seed, attempt
        )

    def _run(self, jobs: Sequence[Job], on_stanzas: Progress) -> list[Job]:
        kinds = [(job.brief.metre, job.brief.effort) for job in jobs]
        syllabary = self.syllabary.with_own({slot for job in jobs for slot in job.layout.slots} - {OPEN})

        def width(kind: tuple[int, int]) -> int:
            return self.model.settings.samples[kind[1]]

        def write(batch: list[int]) -> Sequence[Job]:
            composer = Composer(self.model, syllabary, self.fingerprints, *kinds[batch[0]], self.all_rules)
            return composer.write([jobs[at] for at in batch], on_stanzas)

        return in_batches(write, kinds, self.model.decoder, width)

    def _compose(self, orders: Sequence[tuple[Brief, int]], on_stanzas: Progress) -> list[Poem]:
        jobs: dict[int, Job] = {}
        pending = list(range(len(orders)))
        for attempt in range(_ATTEMPTS):
            tried = self._run([self._job(*orders[at], attempt) for at in pending], on_stanzas)
            jobs.update(zip(pending, tried, strict=True))
            if not (pending := [at for at in pending if jobs[at].blocked_by]):
                return [self._poem(job) for job in jobs.values()]
        demands = " and ".join(sorted(jobs[pending[0]].blocked_by))
        raise InputError(f"at one open place, no syllable that the model knows fits {demands}; leave more open")

    def _poem(self, job: Job) -> Poem:
        brief = job.brief
        lines = list(map(write_line, _lines(job.layout, marked=True)))
        return Poem(
            lines,
            brief.metre,
            list(map(write_word, brief.topics)),
            brief.style,
            job.seed,
            self.name,
            _lines(job.layout, False),
            brief.occasion,
            brief.readings,
        )
