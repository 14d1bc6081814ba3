"""What fairseq-generate and fairseq-interactive decode with. All of them keep the metre."""

import logging
import zlib
from collections import Counter
from itertools import chain
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from ..composing.choosers import Beam, Sampling
from ..composing.poet import Poem, Poet
from ..composing.request import ANY_STYLE, Request
from ..composing.rules import SoundSyllables
from ..composing.scoring import score_beats
from ..composing.search import Draft, Rule, search
from ..composing.syllabary import Syllabary
from ..composing.threads import in_batches
from ..decoding.decoder import Decoder, Floats, Ids
from ..errors import InputError
from ..prosody.metre import to_beats
from ..script.lines import write_word
from ..vocabulary.rows import split_at
from ..vocabulary.symbols import EOS_ID, METRE_OFFSET, PAD_ID, TOPIC_END_ID, UNK_ID, style_of
from .dictionary import PoemDictionary

logger = logging.getLogger(__name__)
Hypotheses = list[list[dict[str, Any]]]


def hypotheses(beats: Ids, log_probs: Floats, length_penalty: float = 1.0) -> list[dict[str, Any]]:
    """Rows (N, T) in fairseq's form. The metre decides where the end comes, so the end costs nothing."""
    tokens = F.pad(torch.as_tensor(beats), (0, 1), value=EOS_ID)
    scores = F.pad(torch.as_tensor(log_probs), (0, 1))
    totals = (scores.sum(1) / scores.shape[1] ** length_penalty).tolist()
    return [
        {"tokens": row, "score": total, "positional_scores": row_scores, "attention": None, "alignment": None}
        for row, total, row_scores in zip(tokens, totals, scores, strict=True)
    ]


def no_answer() -> list[dict[str, Any]]:
    return hypotheses(np.zeros((1, 0), np.int64), np.zeros((1, 0), np.float32))


def _metres(source: Tensor) -> Tensor:
    """The first symbol, on whichever side the padding is."""
    return source.gather(1, (source != PAD_ID).int().argmax(1, keepdim=True))[:, 0] - METRE_OFFSET


class Generator:
    eos = EOS_ID  # which fairseq's commands strip from the output


class OwnSearch(Generator):
    """Beam search and sampling by the loop that writes poems, which is faster than fairseq's."""

    def __init__(self, decoder: Decoder, syllabary: Syllabary, lines: int, cfg: Any, seed: int) -> None:
        self.size = len(syllabary.symbols)
        self.decoder, self.lines, self.cfg, self.seed = decoder, lines, cfg, seed
        self.rules: list[Rule] = [SoundSyllables(syllabary)]
        self.times_seen: Counter[int] = Counter()

    def _seed(self, source: Ids) -> tuple[int, ...]:
        """By what is asked and how often, not by where it is in a batch."""
        content = zlib.crc32(source[source != PAD_ID].tobytes())
        self.times_seen[content] += 1
        return self.seed, content, self.times_seen[content]

    def _sampling(self, seeds: list[tuple[int, ...]]) -> Sampling:
        cfg = self.cfg
        top_k = cfg.sampling_topk if cfg.sampling_topk > 0 else self.size
        return Sampling(seeds, cfg.beam, cfg.temperature, top_k, cfg.sampling_topp if cfg.sampling_topp > 0 else 1.0)

    def _search(self, metre: int, source: Ids, prefix: Tensor | None, seeds: list[tuple[int, ...]]) -> Hypotheses:
        beats = np.full((len(source), self.lines * metre), PAD_ID)
        if prefix is not None:
            beats[:, : prefix.shape[1]] = prefix[:, : beats.shape[1]].cpu().numpy()
        chooser = self._sampling(seeds) if seeds else Beam(len(source), self.cfg.beam)
        cache = self.decoder.start(source[:, : (source != PAD_ID).sum(1).max()])
        draft = search(self.decoder, cache, Draft.of(metre, beats), self.rules, chooser)
        rows = chooser.rows if isinstance(chooser, Sampling) else np.arange(len(draft.jobs))
        rows = rows[np.isfinite(draft.totals[rows])]
        draft = draft.select(rows[np.argsort(-draft.totals[rows], kind="stable")])
        found: Hypotheses = [[] for _ in range(len(source))]
        penalty = 0.0 if self.cfg.unnormalized else self.cfg.lenpen
        for job, hypothesis in zip(draft.jobs, hypotheses(draft.beats, draft.log_probs, penalty), strict=True):
            found[job].append(hypothesis)
        return found

    def generate(
        self, models: Any, sample: dict[str, Any], prefix_tokens: Tensor | None = None, **unused: Any
    ) -> Hypotheses:
        source = sample["net_input"]["src_tokens"]
        ids, metres = source.cpu().numpy(), _metres(source).tolist()
        seeds = list(map(self._seed, ids)) if self.cfg.sampling else []

        def answer(rows: list[int]) -> Hypotheses:
            prefix = None if prefix_tokens is None else prefix_tokens[rows]
            return self._search(metres[rows[0]], ids[rows], prefix, seeds and [seeds[row] for row in rows])

        return in_batches(answer, metres, self.decoder, lambda _: self.cfg.beam)


class FairseqSearch(Generator):
    """fairseq's `SequenceGenerator` held to the metre, for ensembles, its rarer flags and its own architectures."""

    def __init__(self, generator: Any, syllabary: Syllabary, lines: int) -> None:
        self.generator, self.lines = generator, lines
        self.unsound = torch.from_numpy(~syllabary.traits["sound"])
        self.free_step = generator.search.step
        generator.search.step = self._step

    def _step(self, step: int, log_probs: Tensor, scores: Tensor, tokens: Tensor, rows: Tensor) -> Any:
        if step >= self.given:
            log_probs.masked_fill_(self.unsound.to(log_probs.device), -torch.inf)
        is_full = self.lengths[rows] == step
        log_probs[is_full] = -torch.inf
        log_probs[is_full, :, EOS_ID] = 0.0
        return self.free_step(step, log_probs, scores, tokens, rows)

    def generate(
        self, models: Any, sample: dict[str, Any], prefix_tokens: Tensor | None = None, **options: Any
    ) -> Hypotheses:
        source = sample["net_input"]["src_tokens"]
        self.lengths = self.lines * _metres(source)
        self.given = 0 if prefix_tokens is None else prefix_tokens.shape[1]
        known = sample["net_input"] | {"src_tokens": source.masked_fill(source >= len(self.unsound), UNK_ID)}
        return self.generator.generate(models, {"net_input": known}, prefix_tokens=prefix_tokens, **options)


class PoetSearch(Generator):
    """Whole stanzas from topics, with every promise of `tibpoem write`."""

    def __init__(self, poet: Poet, dictionary: PoemDictionary, poems: int, seed: int) -> None:
        self.poet, self.dictionary, self.poems, self.seed = poet, dictionary, poems, seed

    def _request(self, source: list[int]) -> Request:
        metre, style, *topics = (index for index in source if index != PAD_ID)
        words = [
            write_word([self.dictionary[index] for index in word])
            for word in split_at(TOPIC_END_ID, topics)
            if UNK_ID not in word
        ]
        style_name = style_of(self.dictionary[style]) if self.poet.styles else ""
        return Request(words, metre - METRE_OFFSET, style_name or ANY_STYLE, seed=self.seed)

    def _hypotheses(self, poems: list[Poem]) -> list[dict[str, Any]]:
        rows = [
            self.dictionary.ids_of(beat for line in poem.syllables for beat in to_beats(line, poem.metre))
            for poem in poems
        ]

        def scored(numbers: list[int]) -> list[dict[str, Any]]:
            metre, beats = poems[numbers[0]].metre, np.array([rows[at] for at in numbers])
            return hypotheses(beats, np.nan_to_num(score_beats(self.poet.model, metre, beats)))

        return in_batches(scored, [poem.metre for poem in poems], self.poet.model.decoder, lambda _: 1)

    def _answer(self, requests: list[Request]) -> Hypotheses:
        try:
            found = self._hypotheses(list(chain.from_iterable(self.poet.write_all(requests, self.poems))))
            return [found[start : start + self.poems] for start in range(0, len(found), self.poems)]
        except InputError as error:
            if len(requests) > 1:  # so that the others are still answered
                return [answer for request in requests for answer in self._answer([request])]
            logger.error("%s", error)
            return [no_answer()]

    def generate(self, models: Any, sample: dict[str, Any], **unused: Any) -> Hypotheses:
        return self._answer(list(map(self._request, sample["net_input"]["src_tokens"].tolist())))
