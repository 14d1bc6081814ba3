"""Writing each line from the true lines before it: by a model, and by rules that learn nothing."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from ..composing.choosers import Beam
from ..composing.poet import Poet
from ..composing.rules import SoundSyllables
from ..composing.search import Draft, search
from ..composing.threads import in_batches
from ..decoding.decoder import padded_ids
from ..prosody.metre import to_beats
from ..prosody.stanza import Stanza
from ..script.lines import Line
from ..vocabulary.symbols import PAD_ID

BEAM = 5


def write_line(
    poet: Poet, stanzas: Sequence[Stanza], line: int, topics: Sequence[Line] | None = None, beam: int = BEAM
) -> list[Line]:
    """Line `line`, from 0, of each stanza, by beam search. Only the first line uses `topics`."""
    model, decoder, vocabulary = poet.model, poet.model.decoder, poet.model.vocabulary

    def write(numbers: list[int]) -> list[Line]:
        metre = stanzas[numbers[0]].metre
        before = ([beat for true in stanzas[at].lines[:line] for beat in to_beats(true, metre)] for at in numbers)
        beats = np.array([vocabulary.encode(row) + [PAD_ID] * metre for row in before])
        told = ([vocabulary.encode(topics[at])] if topics and not line else [] for at in numbers)
        cache = decoder.start(padded_ids([model.source(metre, own) for own in told]))
        rules = [SoundSyllables(poet.syllabary)]
        draft = search(decoder, cache, Draft.of(metre, beats, line * metre), rules, Beam(len(numbers), beam))
        return [tuple(vocabulary.decode(best)) for best in draft.beats[::beam, -metre:]]

    return in_batches(write, [stanza.metre for stanza in stanzas], decoder, lambda _: beam)


def repeat_previous(stanzas: Sequence[Stanza]) -> list[Sequence[Line]]:
    return [stanza.lines[:-1] for stanza in stanzas]


def look_up(stanzas: Sequence[Stanza], training: Iterable[Stanza]) -> list[Sequence[Line]]:
    """What follows each line in `training`; or, where it is not there, the line again."""
    wanted = {line for stanza in stanzas for line in stanza.lines}
    after = {line: following for stanza in training for line, following in pairwise(stanza.lines) if line in wanted}
    return [[after.get(line, line) for line in lines] for lines in repeat_previous(stanzas)]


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


def baselines(stanzas: Sequence[Stanza]) -> dict[str, list[Sequence[Line]]]:
    """Lines 2 to 4 of each stanza, by the rules that need no training text."""
    return {
        "repeat the previous line": repeat_previous(stanzas),
        "a random real line": [lines[1:] for lines in random_lines(stanzas)],
    }
