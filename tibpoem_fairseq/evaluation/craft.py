"""How well made a set of stanzas is, by rules that need no model."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from ..prosody.edges import may_close_sentence
from ..prosody.feet import PARTICLES, foot_starts
from ..prosody.metre import beat_range, to_beats
from ..prosody.particles import line_corrections
from ..prosody.stanza import Stanza
from ..script.lines import Line
from ..script.syllable import Spelling, spelling
from ..vocabulary.fingerprint import Fingerprint, hash_lines
from ..vocabulary.rows import find


def percent(flags: Iterable[object]) -> float | None:
    found = list(map(bool, flags))
    return 100 * sum(found) / len(found) if found else None


def has_loop(stanza: Stanza) -> bool:
    """Three syllables twice in the stanza, or two twice in a line."""
    triples = Counter(line[at : at + 3] for line in stanza.lines for at in range(len(line) - 2))
    return max(triples.values(), default=0) > 1 or any(
        len(set(pairwise(line))) < len(line) - 1 for line in stanza.lines
    )


def holds(stanza: Stanza, word: Line) -> bool:
    return any(find(word, line) is not None for line in stanza.lines)


def craft(stanzas: Sequence[Stanza], fingerprints: Sequence[Fingerprint]) -> dict[str, float | None]:
    """Percentages: of stanzas, except where the name says otherwise."""
    lines = [line for stanza in stanzas for line in stanza.lines]
    pairs = [pair for line in lines for pair in pairwise(line)]
    hashes = hash_lines(lines)
    endings = Counter(stanza.lines[-1][-3:] for stanza in stanzas)

    def of_stanzas(is_faulty: Callable[[Line], object]) -> float | None:
        return percent(any(map(is_faulty, stanza.lines)) for stanza in stanzas)

    return {
        "in_metre": percent(all(stanza.metre in beat_range(line) for line in stanza.lines) for stanza in stanzas),
        "doubtful_count": of_stanzas(lambda line: len(beat_range(line)) > 1),
        "misspelt": of_stanzas(lambda line: Spelling.WRONG in map(spelling, line)),
        "wrong_particle": of_stanzas(lambda line: any(line_corrections(line))),
        "loop": percent(map(has_loop, stanzas)),
        "closes_sentence": percent(may_close_sentence(stanza.lines[-1][-1]) for stanza in stanzas),
        "commonest_ending": 100 * max(endings.values()) / len(stanzas) if stanzas else None,
        "distinct_lines": 100 * len(set(lines)) / len(lines) if lines else None,
        "distinct_bigrams": 100 * len(set(pairs)) / len(pairs) if pairs else None,
        "particles_opening_a_foot": percent(
            place in foot_starts(stanza.metre)
            for stanza in stanzas
            for line in stanza.lines
            for place, beat in enumerate(to_beats(line, stanza.metre))
            if beat in PARTICLES
        ),
        "lines_copied": percent(
            map(any, zip(*(fingerprint.holds(hashes) for fingerprint in fingerprints), strict=True))
        ),
    }


def near_copies(lines: Iterable[Line], corpus: Iterable[Stanza]) -> set[Line]:
    """Those of `lines` that differ from a corpus line in at most one syllable, and so share a half with it."""
    by_half = defaultdict(set)
    for line in lines:
        by_half[len(line), line[: len(line) // 2]].add(line)
        by_half[len(line), line[len(line) // 2 :]].add(line)
    found = set()
    for stanza in corpus:
        for theirs in stanza.lines:
            middle = len(theirs) // 2
            for half in (theirs[:middle], theirs[middle:]):
                for ours in by_half.get((len(theirs), half), ()):
                    if sum(map(str.__ne__, ours, theirs)) <= 1:
                        found.add(ours)
    return found
