"""Which parts of a new line a model has met in the verse that it was taught, and on which subject.

A small network often pairs words that merely might go together. This remembers which really did.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, takewhile

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..decoding.decoder import Floats, Ids, Mask
from ..prosody.feet import foot_starts
from ..prosody.metre import LINES_IN_STANZA
from ..vocabulary.fingerprint import PLACE_FACTORS, Fingerprint, Hashes
from ..vocabulary.symbols import PAD_ID, TOPIC_END_ID

PATTERNS = (
    "pairs", "fours", "foot_with_foot", "foot_with_ending", "all_but_one",
    "subject_syllables", "subject_pairs", "subject_triples", "subject_opening",
)  # fmt: skip
_FAMILIAR = 12  # stanzas on a topic, from which a network knows more of it than its kind would tell
_MOST_BYTES = 9_000_000
# A pair is a stock phrase of the first, second or third degree from these uses a stanza, in all or on one subject.
_STOCK_IN_ALL, _STOCK_ON_SUBJECT = (0.0005, 0.0015, 0.004), (0.01, 0.03, 0.08)
_DEGREES = np.arange(len(_STOCK_IN_ALL), dtype=np.uint64) + np.uint64(1)
_FEWEST_STANZAS = 50  # a subject counts as having this many, so that one use reaches only the first degree


def _hashed(name: str, parts: Hashes) -> Hashes:
    """One hash for each row (..., K) of `parts`."""
    salt = np.uint64(int.from_bytes(name.encode()[-8:], "little"))
    total = ((parts + salt) * PLACE_FACTORS[: parts.shape[-1]]).sum(-1, dtype=np.uint64)
    return (total ^ total >> np.uint64(29)) * PLACE_FACTORS[0]


def subject_of(source: Sequence[int]) -> int:
    """A number for what a stanza's source names first: its occasion, its kind or its topic."""
    first = list(takewhile(lambda at: at not in (TOPIC_END_ID, PAD_ID), source[2:]))
    return int(_hashed("subject", np.array([first], np.uint64))[0])


def subjects_of(sources: Ids) -> Hashes:
    return np.array(list(map(subject_of, sources.tolist())), np.uint64)


def _pairs(lines: Ids) -> Hashes:
    return _hashed("pair", sliding_window_view(lines.astype(np.uint64), 2, 1))


def _by_degree(pairs: Hashes) -> Hashes:
    return pairs[..., None] + _DEGREES * PLACE_FACTORS[1]


def _stock(pairs: Hashes, stanzas: int, least_rates: Sequence[float]) -> Hashes:
    """Each of `pairs`, at every degree that it reaches."""
    distinct, uses = np.unique(pairs, return_counts=True)
    return _by_degree(distinct)[uses[:, None] >= max(stanzas, _FEWEST_STANZAS) * np.array(least_rates)]


def _patterns(lines: Ids, subjects: Hashes) -> Iterator[Hashes]:
    """For each of `PATTERNS`, its hashes (N, K) in each of `lines` (N, metre)."""
    beats, metre = lines.astype(np.uint64), lines.shape[1]
    feet = [[start, start + 1] for start in foot_starts(metre)]
    runs = {size: sliding_window_view(beats, size, 1) for size in range(1, 5)}
    yield _pairs(lines)
    yield _hashed("four", runs[4])
    yield _hashed("feet", beats[:, [first + second for first, second in combinations(feet, 2)]])
    yield _hashed("ending", beats[:, [[*foot, -1] for foot in feet]])
    yield _hashed("gapped", beats[:, None] * ~np.eye(metre, dtype=bool))
    for parts in (runs[1], runs[2], runs[3], runs[4][:, :1]):
        yield _hashed("on", parts) ^ subjects[:, None]


class Precedents:
    def __init__(self, fingerprint: Fingerprint) -> None:
        self.fingerprint = fingerprint

    def shares(self, lines: Ids, subjects: Hashes) -> dict[str, Floats]:
        """For each of `PATTERNS`, the share of its cases in each line (N, metre) that have a precedent."""
        patterns = list(_patterns(lines, subjects))
        ends = np.cumsum([one.shape[1] for one in patterns])
        held: list[Mask] = np.split(self.fingerprint.holds(np.hstack(patterns)), ends[:-1], 1)
        return {name: own.mean(1, np.float32) for name, own in zip(PATTERNS, held, strict=True)}

    def has_every_pair(self, lines: Ids) -> bool:
        return bool(self.fingerprint.holds(_pairs(lines)).all())

    def staleness(self, lines: Ids, subjects: Hashes) -> Floats:
        """How far each line is made of stock phrases, from 0 to 1."""
        pairs, holds = _by_degree(_pairs(lines)), self.fingerprint.holds
        return (holds(pairs) | holds(pairs ^ subjects[:, None, None])).mean((1, 2), np.float32)

    def is_familiar(self, subject: int) -> bool:
        return bool(self.fingerprint.holds(np.array([subject], np.uint64))[0])

    @classmethod
    def of(cls, stanzas: Iterable[tuple[Sequence[int], Sequence[int]]]) -> "Precedents":
        """From the source and the beats of each."""
        by_size, pairs = defaultdict(list), defaultdict(list)
        for source, beats in stanzas:
            subject, lines = subject_of(source), np.reshape(beats, (LINES_IN_STANZA, -1))
            by_size[len(beats)].append((subject, lines))
            pairs[subject].append(_pairs(lines).ravel())
        every = list(chain(*pairs.values()))
        hashes = [
            np.array([subject for subject, own in pairs.items() if len(own) >= _FAMILIAR], np.uint64),
            _stock(np.concatenate(every), len(every), _STOCK_IN_ALL),
        ]
        for subject, own in pairs.items():
            hashes.append(_stock(np.concatenate(own), len(own), _STOCK_ON_SUBJECT) ^ np.uint64(subject))
        for alike in by_size.values():
            subjects, each = zip(*alike, strict=True)
            by_line = np.array(subjects, np.uint64).repeat(LINES_IN_STANZA)
            hashes += map(np.unique, _patterns(np.concatenate(each), by_line))
        return cls(Fingerprint.of(hashes, _MOST_BYTES))
