"""Our search against fairseq's `SequenceGenerator`, with beam 5, on test stanzas of seven syllables."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from fairseq import checkpoint_utils
from fairseq.dataclass.configs import GenerationConfig
from fairseq.sequence_generator import SequenceGenerator
from measure import heading, median_seconds, row

from tibpoem_fairseq import Poet
from tibpoem_fairseq.composing.folder import load_model
from tibpoem_fairseq.composing.model import Model
from tibpoem_fairseq.composing.request import Request
from tibpoem_fairseq.composing.saving import save_model
from tibpoem_fairseq.composing.search import Draft, Forbidden
from tibpoem_fairseq.composing.syllabary import Syllabary
from tibpoem_fairseq.decoding.decoder import Decoder, Ids
from tibpoem_fairseq.networks.decoder import networks_of
from tibpoem_fairseq.plugin.dictionary import PoemDictionary
from tibpoem_fairseq.plugin.export import model_from_checkpoints
from tibpoem_fairseq.plugin.generators import OwnSearch
from tibpoem_fairseq.plugin.models import BiLSTMLuongModel, StanzaTransformerModel
from tibpoem_fairseq.preparation.topics import TopicPicker
from tibpoem_fairseq.prosody.metre import LINES_IN_STANZA, to_beats
from tibpoem_fairseq.prosody.stanza import Stanza
from tibpoem_fairseq.script.lines import write_word
from tibpoem_fairseq.vocabulary.lexicon import shipped_lexicon
from tibpoem_fairseq.vocabulary.rows import CONTEXT_LINES, line_source, stanza_source
from tibpoem_fairseq.vocabulary.symbols import ANY_STYLE_ID, EOS_ID, PAD_ID

METRE, BEAM, BATCH = 7, 5, 128
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
Sources = Sequence[Sequence[int]]


class NoEnd:
    """All that `SequenceGenerator` forbids before its minimum length."""

    demand = "going on"

    def forbids(self, draft: Draft, candidates: Ids) -> Forbidden:
        return Forbidden(np.isin(candidates, (PAD_ID, EOS_ID)))


def stock_generator(model: Any, dictionary: Any, length: int) -> Any:
    return SequenceGenerator([model.to(DEVICE)], dictionary, BEAM, min_len=length, max_len_b=length)


@torch.inference_mode()
def decode(generator: Any, sources: Sources, batch: int) -> list[list[tuple[int, ...]]]:
    """Every input's hypotheses, best first. The sources have one length."""
    found = []
    for tokens in torch.tensor(sources, device=DEVICE).split(batch):
        lengths = torch.full((len(tokens),), tokens.shape[1], device=DEVICE)
        found += generator.generate([], {"net_input": {"src_tokens": tokens, "src_lengths": lengths}})
    return [[tuple(hypothesis["tokens"].tolist()[:-1]) for hypothesis in beam] for beam in found]


def sources_for(model: Model, module: str, stanzas: Sequence[Stanza]) -> Sources:
    lines = [[model.vocabulary.encode(to_beats(line, METRE)) for line in stanza.lines] for stanza in stanzas]
    if module == "stanza":
        return [stanza_source(METRE, ANY_STYLE_ID, [first[:2]]) for first, *_ in lines]
    return [line_source(METRE, own[: CONTEXT_LINES[module]]) for own in lines]


def same_weights(name: str, folder: str | Path, module: str, stanzas: Sequence[Stanza]) -> None:
    """On a CPU ours is the exported graph, and fairseq's the torch module with the same weights."""
    model = load_model(folder, DEVICE)
    network, dictionary = networks_of(model.decoders)[module], PoemDictionary(model.vocabulary)
    decoder: Decoder = (load_model(folder) if DEVICE == "cpu" else model).decoders[module]
    wrapper, lines = (StanzaTransformerModel, LINES_IN_STANZA) if module == "stanza" else (BiLSTMLuongModel, 1)
    stock = stock_generator(wrapper(network, dictionary), dictionary, lines * METRE)
    ours, unruled = (
        OwnSearch(one, Syllabary(model.vocabulary), lines, GenerationConfig(BEAM), 1)
        for one in (decoder, model.decoders[module])
    )
    unruled.rules = [NoEnd()]
    sources = sources_for(model, module, stanzas)[: 4 * BATCH // lines]
    # fairseq also scores the end, which may reorder a beam but cannot change what is in it.
    beams = zip(decode(unruled, sources, BATCH), decode(stock, sources, BATCH), strict=True)
    same = f"{sum(set(one) == set(other) for one, other in beams)} of {len(sources)}"
    for work, inputs, batch in (("one input", sources[: 40 // lines], 1), ("in bulk", sources, BATCH)):
        seconds = median_seconds(*(partial(decode, one, inputs, batch) for one in (ours, stock)), repeats=3)
        speeds = (
            f"{1000 * each / len(inputs):.1f} ms" if batch == 1 else f"{len(inputs) / each:,.0f}/s" for each in seconds
        )
        row(f"{name}, {work}", *speeds, f"{seconds[1] / seconds[0]:.1f}", same if batch > 1 else "")


def stanzas_a_second(stock_checkpoint: Path, stanzas: Sequence[Stanza]) -> None:
    (lstm,), _, task = checkpoint_utils.load_model_ensemble_and_task([str(stock_checkpoint)])
    generator, poets = (
        stock_generator(lstm, task.target_dictionary, METRE),
        [Poet(name, DEVICE) for name in ("gtpm", "default")],
    )
    picker = TopicPicker(shipped_lexicon())
    topics = [next(chain(*picker.content_words(stanza)), stanza.lines[0][:1]) for stanza in stanzas]
    requests = [Request(write_word(topic), METRE, seed=seed) for seed, topic in enumerate(topics)]

    def stock() -> None:
        """Each line from the one before. This costs a little less than GTPM, whose CPM reads two."""
        lines: Sources = [task.vocabulary.encode((*topic, *topic)[:2]) for topic in topics]
        for _ in range(LINES_IN_STANZA):
            lines = [beam[0] for beam in decode(generator, [line_source(METRE, [line]) for line in lines], BATCH)]

    def write(poet: Poet, effort: str) -> None:
        list(poet.write_all(replace(request, effort=effort) for request in requests))

    cases = [(poets[0], "normal"), (poets[1], "normal"), (poets[1], "quick")]
    theirs, *ours = median_seconds(stock, *(partial(write, *case) for case in cases), repeats=3)
    heading("Stanzas a second", "Ours", "`lstm` at the paper's size", "Ratio")
    for (poet, effort), seconds in zip(cases, ours, strict=True):
        speeds = (f"{len(topics) / each:.0f}" for each in (seconds, theirs))
        row(f"`{poet.name}`, {effort}", *speeds, f"{theirs / seconds:.2f}")


def compare_decoding(stanzas: Sequence[Stanza], our_checkpoint: Path, stock_checkpoint: Path) -> None:
    """Both checkpoints are SPMs at the paper's size."""
    stanzas = [stanza for stanza in stanzas if stanza.metre == METRE][: 4 * BATCH]
    heading("Decoding", "Ours", "`SequenceGenerator`", "Ratio", "Same beams in float32, rules off")
    same_weights("`gtpm`'s SPM", "gtpm", "spm", stanzas)
    same_weights("`gtpm`'s CPM", "gtpm", "cpm", stanzas)
    same_weights("`default`", "default", "stanza", stanzas)
    with TemporaryDirectory() as folder:
        save_model(model_from_checkpoints([our_checkpoint])[0], Path(folder), int8=True)
        same_weights("The paper's size", Path(folder), "spm", stanzas)
    stanzas_a_second(stock_checkpoint, stanzas)
