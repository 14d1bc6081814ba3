"""Writing each line from the true lines before it: by a model, and by rules that learn nothing."""

import random
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from tqdm import tqdm

from ..composing.choosers import Beam
from ..composing.decoders import ChainDecoder, Decoder, NetworkDecoder
from ..composing.poet import Poet
from ..composing.rules import SoundSyllables
from ..composing.search import Draft, search
from ..corpus.rows import stanza_source
from ..corpus.stanza import Stanza
from ..corpus.vocabulary import ANY_STYLE_ID, PAD_ID
from ..prosody.metre import to_beats
from ..script.lines import Line

BEAM = 5
_BATCH = 64


@torch.inference_mode()
def write_line(poet: Poet, stanzas: Sequence[Stanza], line: int, topics: Sequence[Line] | None = None) -> list[Line]:
    """Line `line`, from 0, of each stanza, by beam search. Only a chain's first line uses `topics`."""
    model, vocabulary = poet.model, poet.model.vocabulary
    by_metre = defaultdict(list)
    for number, stanza in enumerate(stanzas):
        by_metre[stanza.metre].append(number)
    written: list[Line] = [()] * len(stanzas)
    batches = [
        (metre, numbers[at : at + _BATCH])
        for metre, numbers in by_metre.items()
        for at in range(0, len(numbers), _BATCH)
    ]
    for metre, numbers in tqdm(batches, f"line {line + 1}", disable=None, leave=False):
        before = (
            [beat for true in stanzas[number].lines[:line] for beat in to_beats(true, metre)] for number in numbers
        )
        beats = np.array([vocabulary.encode(row) + [PAD_ID] * metre for row in before])
        decoder: Decoder
        if model.is_chain:
            decoder = ChainDecoder(
                model, metre, [vocabulary.encode(topics[number] if topics else ()) for number in numbers]
            )
        else:
            decoder = NetworkDecoder(
                model.networks["stanza"], torch.tensor([stanza_source(metre, ANY_STYLE_ID, [])] * len(numbers))
            )
        draft = search(
            decoder, Draft.of(metre, beats, line * metre), [SoundSyllables(poet.syllabary)], Beam(len(numbers), BEAM)
        )
        for number, best in zip(
            numbers, draft.beats.reshape(len(numbers), -1, beats.shape[1])[:, 0, -metre:], strict=True
        ):
            written[number] = tuple(vocabulary.decode(best))
    return written


def repeat_previous(stanzas: Sequence[Stanza]) -> list[Sequence[Line]]:
    return [stanza.lines[:-1] for stanza in stanzas]


def random_lines(stanzas: Sequence[Stanza]) -> list[Sequence[Line]]:
    """Real lines of the same metre, from other stanzas where there are any."""
    pools = defaultdict(list)
    for stanza in stanzas:
        pools[stanza.metre].append(stanza)
    chance = random.Random(0)

    def other(stanza: Stanza) -> Stanza:
        pool = pools[stanza.metre]
        return next((one for one in chance.sample(pool, min(2, len(pool))) if one is not stanza), stanza)

    return [[other(stanza).lines[line] for line in range(len(stanza.lines))] for stanza in stanzas]
