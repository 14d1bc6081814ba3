"""WPM, SPM, CPM and whole stanzas, as views of one `StanzaStore`."""

import random
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from typing import Any

import numpy as np
import torch
from fairseq.data import FairseqDataset
from torch import Tensor

from ..decoding.decoder import padded_ids
from ..prosody.metre import LINES_IN_STANZA
from ..vocabulary.rows import CONTEXT_LINES, MOST_TOPICS, find, line_source, opening_topic, prose_source, stanza_source
from ..vocabulary.symbols import ANY_STYLE_ID, EOS_ID, NAME, PAD_ID, UNK_ID, Vocabulary, is_cue, is_syllable
from .store import Indices, ProseStore, StanzaStore

NO_VERDICT = -1
_TOPICS_FIXED = 0.15  # as a woven name is; the model mostly finds a topic's place by itself


def padded(rows: Sequence[Sequence[int]]) -> Tensor:
    return torch.from_numpy(padded_ids(rows))


@dataclass
class Example:
    id: int
    source: list[int]
    target: list[int] | None = None
    ahead: list[int] | None = None
    clauses: list[tuple[int, int]] | None = (
        None  # for each syllable of prose, its place in its clause and that one's size
    )
    verdicts: dict[int, bool] | None = None  # a reader's, by the place after each line; its beats are then not learnt


class View(FairseqDataset):
    """Batches examples of like size, padded on the right."""

    pads_left = False  # for sources, and puts the longest first, as fairseq's own architectures expect

    def __init__(self, sizes: Indices, is_training: bool) -> None:
        super().__init__()
        self.sizes, self.is_training = sizes, is_training

    def __len__(self) -> int:
        return len(self.sizes)

    def size(self, index: int) -> int:
        return int(self.sizes[index])

    num_tokens = size

    def num_tokens_vec(self, indices: Indices) -> Indices:
        return self.sizes[indices]

    def filter_indices_by_size(self, indices: Indices, max_sizes: Any) -> tuple[Indices, list[int]]:
        return indices, []  # a row's length is bounded by its metre

    def ordered_indices(self) -> Indices:
        order = np.random.permutation(len(self)) if self.is_training else np.arange(len(self))
        return order[np.argsort(self.sizes[order], kind="stable")]

    def collater(self, samples: list[Example]) -> dict[str, Any]:
        if not samples:
            return {}
        if self.pads_left:
            samples = sorted(samples, key=lambda sample: -len(sample.source))
        sources = [sample.source for sample in samples]
        source = padded([row[::-1] for row in sources]).flip(1) if self.pads_left else padded(sources)
        inputs = {"src_tokens": source, "src_lengths": torch.tensor(list(map(len, sources)))}
        ids = torch.tensor([sample.id for sample in samples])
        batch: dict[str, Any] = {"id": ids, "nsentences": len(samples), "net_input": inputs}
        if targets := [sample.target for sample in samples if sample.target]:
            inputs["prev_output_tokens"] = padded([[EOS_ID, *target[:-1]] for target in targets])
            batch |= {"target": padded(targets), "ntokens": sum(map(len, targets))}
        if self.pads_left:
            return batch
        if ahead := [sample.ahead for sample in samples if sample.ahead and self.is_training]:
            inputs["ahead"] = padded(ahead)
        if any(sample.verdicts for sample in samples):
            batch["verdicts"] = torch.full_like(batch["target"], NO_VERDICT)
            for row, sample in enumerate(samples):
                if sample.verdicts:
                    batch["target"][row] = PAD_ID
                    batch["verdicts"][row, list(sample.verdicts)] = torch.tensor(list(sample.verdicts.values())).long()
        if any(sample.clauses for sample in samples):
            clauses = torch.zeros(*inputs["prev_output_tokens"].shape, 2, dtype=torch.long)
            for row, sample in zip(clauses, samples, strict=True):
                if sample.clauses:
                    row[: len(sample.clauses)] = torch.tensor(sample.clauses)
            inputs["clauses"] = clauses
        return batch


class LineView(View):
    """A topic and line 1 (WPM), or each line after the one (SPM) or two (CPM) before it."""

    def __init__(
        self, store: StanzaStore, rows: Indices, module: str, vocabulary: Vocabulary, is_training: bool
    ) -> None:
        self.store, self.rows, self.context, self.symbols = store, rows, CONTEXT_LINES[module], vocabulary.symbols
        self.pairs = LINES_IN_STANZA - self.context if self.context else 1
        super().__init__(np.repeat(store.metres[rows] + 1, self.pairs), is_training)

    def __getitem__(self, index: int) -> Example:
        row, first = self.rows[index // self.pairs], index % self.pairs
        beats, metre = self.store.beats(row), int(self.store.metres[row])
        *context, target = (beats[line * metre : (line + 1) * metre] for line in range(first, first + self.context + 1))
        return Example(int(index), line_source(metre, context or [self._topic(row, target)]), [*target, EOS_ID])

    def _topic(self, row: int, first_line: list[int]) -> Sequence[int]:
        words = [topic for topic in self.store.topics(row) if topic[0] == UNK_ID or is_syllable(self.symbols[topic[0]])]
        return opening_topic(words, first_line)


@dataclass
class Hints:
    """The share of stanzas that are trained with each kind of hint. The rest teach writing without it."""

    style: float = 0.6
    topics: float = 0.5
    template: float = 0.1
    previous: float = 0.1
    all_topics: bool = False  # or a few, drawn anew each time


def _some(topics: list[list[int]], chance: random.Random) -> list[list[int]]:
    wanted = chance.choices(range(1, MOST_TOPICS + 1), (5, 3, 1, 1))[0]
    return chance.sample(topics, min(wanted, len(topics)))


class StanzaView(View):
    def __init__(
        self, store: StanzaStore, rows: Indices, hints: Hints, vocabulary: Vocabulary, seed: int, is_training: bool
    ) -> None:
        self.store, self.rows, self.hints, self.symbols, self.seed = store, rows, hints, vocabulary.symbols, seed
        self.with_previous = store.follows[rows] & (np.random.default_rng(seed).random(len(rows)) < hints.previous)
        super().__init__(LINES_IN_STANZA * store.metres[rows] * (1 + self.with_previous), is_training)

    @staticmethod
    def _template(metre: int, lines: int, chance: random.Random) -> list[int]:
        """Places that a user might fix: the lines' first beats, whole lines, or pieces of lines."""
        kind = chance.random()
        if kind < 0.2:
            return list(range(0, lines * metre, metre))
        places: list[int] = []
        for line in chance.sample(range(lines), chance.randint(1, 3)):
            first = 0 if kind < 0.4 else chance.randrange(metre)
            last = metre if kind < 0.4 else min(first + chance.randint(1, 3), metre)
            places += range(line * metre + first, line * metre + last)
        return places

    def __getitem__(self, index: int) -> Example:
        chance = random.Random(self.seed << 32 | int(index))
        last = self.rows[index]
        rows = range(last - self.with_previous[index], last + 1)
        beats, metre = [beat for row in rows for beat in self.store.beats(row)], int(self.store.metres[last])
        known = list({tuple(topic): topic for row in rows for topic in self.store.topics(row)}.values())
        cues = [topic for topic in known if is_cue(self.symbols[topic[0]])]
        names = [topic for topic in known if self.symbols[topic[0]] == NAME]
        topics: list[list[int]] = []
        # A name is always told ahead, so that the model never learns to make one up.
        given = [name[at : at + 2] for name in names for at in range(1, len(name), 2)]
        if chance.random() < self.hints.topics:
            topics = [topic for topic in known if topic not in cues + names]
            if not self.is_training:
                topics = topics[:1]
            elif self.hints.all_topics:
                chance.shuffle(topics)
            else:
                topics = _some(topics, chance)
            given += topics * (chance.random() < _TOPICS_FIXED)
        fixed = [at + step for word in given if (at := find(word, beats)) is not None for step in range(len(word))]
        if chance.random() < self.hints.template:
            fixed += self._template(metre, len(beats) // metre, chance)
        ahead = [PAD_ID] * len(beats)
        for place in fixed:
            ahead[place] = beats[place]
        style = int(self.store.styles[last]) if chance.random() < self.hints.style else ANY_STYLE_ID
        return Example(int(index), stanza_source(metre, style, cues + topics), beats, ahead)


class ProseView(View):
    """Passages, with each clause counted down as a line of verse is."""

    def __init__(self, store: ProseStore, rows: Indices, seed: int) -> None:
        self.store, self.rows, self.seed = store, rows, seed
        super().__init__(store.sizes[rows], is_training=True)

    def __getitem__(self, index: int) -> Example:
        chance = random.Random(self.seed << 32 | int(index))
        clauses = self.store.clauses(self.rows[index])
        topics = _some(self.store.topics(self.rows[index]), chance) if chance.random() < Hints.topics else []
        places = [(place, len(clause)) for clause in clauses for place in range(len(clause))]
        return Example(int(index), prose_source(topics), list(chain(*clauses)), [PAD_ID] * len(places), places)


class Blend(View):
    """Several training views as one."""

    def __init__(self, views: Sequence[View]) -> None:
        self.views, self.starts = views, list(accumulate(map(len, views), initial=0))
        super().__init__(np.concatenate([view.sizes for view in views]), is_training=True)

    def __getitem__(self, index: int) -> Example:
        number = bisect_right(self.starts, index) - 1
        return replace(self.views[number][index - self.starts[number]], id=int(index))


class TypedView(View):
    """What a user typed into fairseq-interactive."""

    def __init__(self, sources: list[Tensor]) -> None:
        self.sources = sources
        super().__init__(np.array(list(map(len, sources))), is_training=False)

    def __getitem__(self, index: int) -> Example:
        return Example(int(index), self.sources[index].tolist())
