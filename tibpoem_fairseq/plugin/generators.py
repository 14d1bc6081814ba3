"""What fairseq-generate and fairseq-interactive decode with. All of them keep the metre."""

import logging
import zlib
from collections import Counter
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ..composing.choosers import Beam, Sampling
from ..composing.decoders import NetworkDecoder
from ..composing.poet import Poet
from ..composing.request import ANY_STYLE, Request
from ..composing.rules import SoundSyllables
from ..composing.scoring import score_beats
from ..composing.search import Chooser, Draft, search
from ..composing.syllabary import Syllabary
from ..corpus.rows import split_topics
from ..corpus.vocabulary import EOS_ID, METRE_OFFSET, PAD_ID, UNK_ID, style_of
from ..errors import InputError
from ..networks.base import Network
from ..prosody.metre import to_beats
from ..script.lines import write_word
from .dictionary import PoemDictionary

logger = logging.getLogger(__name__)
Hypotheses = list[list[dict[str, Any]]]


def hypothesis(beats: Any, log_probs: Any, length_penalty: float = 1.0) -> dict[str, Any]:
    """In fairseq's form. The metre decides where the end comes, so the end costs nothing."""
    scores = np.append(np.asarray(log_probs, np.float32), np.float32(0))
    return {
        "tokens": torch.from_numpy(np.append(np.asarray(beats, np.int64), EOS_ID)),
        "score": float(scores.sum()) / len(scores) ** length_penalty,
        "positional_scores": torch.from_numpy(scores),
        "attention": None,
        "alignment": None,
    }


def _metres(source: Tensor) -> Tensor:
    """The first symbol, on whichever side the padding is."""
    return source.gather(1, (source != PAD_ID).int().argmax(1, keepdim=True))[:, 0] - METRE_OFFSET


class Generator:
    eos = EOS_ID  # which fairseq's commands strip from the output


class OwnSearch(Generator):
    """Beam search and sampling by the loop that writes poems, which is faster than fairseq's."""

    def __init__(self, network: Network, syllabary: Syllabary, lines: int, cfg: Any, seed: int) -> None:
        self.network, self.rules, self.lines, self.cfg, self.seed = (
            network,
            [SoundSyllables(syllabary)],
            lines,
            cfg,
            seed,
        )
        self.times_seen: Counter[int] = Counter()

    def _chooser(self, source: Tensor) -> Chooser:
        cfg = self.cfg
        if not cfg.sampling:
            return Beam(len(source), cfg.beam)
        seeds = []
        for row in source.cpu().numpy():  # seeded by what is asked and how often, not by where it is in a batch
            content = zlib.crc32(row[row != PAD_ID].tobytes())
            self.times_seen[content] += 1
            seeds.append((self.seed, content, self.times_seen[content]))
        top_k = cfg.sampling_topk if cfg.sampling_topk > 0 else self.network.embedding.num_embeddings
        return Sampling(seeds, cfg.beam, cfg.temperature, top_k, cfg.sampling_topp if cfg.sampling_topp > 0 else 1.0)

    @torch.inference_mode()
    def _search(self, source: Tensor, metre: int, prefix: Tensor | None) -> Draft:
        beats = np.full((len(source), self.lines * metre), PAD_ID)
        if prefix is not None:
            beats[:, : prefix.shape[1]] = prefix[:, : beats.shape[1]].cpu().numpy()
        decoder = NetworkDecoder(self.network, source[:, : (source != PAD_ID).sum(1).max()])
        return search(decoder, Draft.of(metre, beats), self.rules, self._chooser(source))

    def generate(
        self, models: Any, sample: dict[str, Any], prefix_tokens: Tensor | None = None, **unused: Any
    ) -> Hypotheses:
        source = sample["net_input"]["src_tokens"]
        metres = _metres(source)
        penalty = 0.0 if self.cfg.unnormalized else self.cfg.lenpen
        found: Hypotheses = [[] for _ in source]
        for metre in metres.unique().tolist():
            rows = torch.nonzero(metres == metre)[:, 0].tolist()
            draft = self._search(source[rows], metre, None if prefix_tokens is None else prefix_tokens[rows])
            totals = draft.log_probs.sum(1)
            for row in np.argsort(-totals, kind="stable")[: np.isfinite(totals).sum()]:
                found[rows[draft.jobs[row]]].append(hypothesis(draft.beats[row], draft.log_probs[row], penalty))
        return found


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
            for word in split_topics(topics)
            if UNK_ID not in word
        ]
        style_name = "" if self.poet.model.is_chain else style_of(self.dictionary[style])
        return Request(words, metre - METRE_OFFSET, style_name or ANY_STYLE, seed=self.seed)

    def _answer(self, source: list[int]) -> list[dict[str, Any]]:
        try:
            poems = next(self.poet.write_all([self._request(source)], self.poems))
        except InputError as error:
            logger.error("%s", error)
            return [hypothesis([], [])]
        metre = poems[0].metre
        beats = np.array(
            [
                self.dictionary.ids_of(beat for line in poem.syllables for beat in to_beats(line, metre))
                for poem in poems
            ]
        )
        return list(map(hypothesis, beats, np.nan_to_num(score_beats(self.poet.model, metre, beats))))

    def generate(self, models: Any, sample: dict[str, Any], **unused: Any) -> Hypotheses:
        return list(map(self._answer, sample["net_input"]["src_tokens"].tolist()))
