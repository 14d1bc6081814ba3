"""How likely a syllable is after one other, or two. A look-up is so cheap that every conceivable slip can be tried."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from ..decoding.decoder import Floats, Ids, Mask
from ..resources import DATA
from ..script.lines import Line

NGRAMS_FILE = DATA / "ngrams.safetensors"
LINE_END, OTHER = "\n", "?"
LINE_END_ID, OTHER_ID = range(2)
_LEAST_USES = 3
_DISCOUNT = 0.9
_STEPS = 12  # to a nat, in a byte
_SLOTS = 1_500_007  # for triples; where two fall on one, the more telling has it
_VALUE_BITS, _SLOT_STEPS = 5, 3  # a slot's other 11 bits tell its triple from others


def joined(first: Ids, second: Ids) -> Ids:
    """One number for two ids."""
    return first << 16 | second


def look_up(table: Ids, keys: Ids) -> tuple[Ids, Mask]:
    """Where each key is in a sorted table, and whether it is there at all."""
    places = table.searchsorted(keys).clip(max=len(table) - 1)
    return places, table[places] == keys


def _hashed(triples: Ids, slots: int) -> tuple[Ids, Ids]:
    """Each one's slot, and its mark."""
    mixed = (triples.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(16)).astype(np.int64)
    return mixed % slots, mixed >> 32 + _VALUE_BITS


def _in_bytes(log_probs: Floats) -> NDArray[np.uint8]:
    return (-_STEPS * log_probs).round().clip(0, 255).astype(np.uint8)


@dataclass
class Ngrams:
    """Interpolated Kneser-Ney, within a line."""

    spelt: NDArray[np.uint8]  # the syllables, with spaces between
    log_left_over: Floats  # what each leaves for followers that are not listed
    log_share: Floats  # how much of that each gets
    follower_counts: NDArray[np.int32]  # how many of `followers` each has
    followers: NDArray[np.uint16]
    costs: NDArray[np.uint8]  # of each listed pair
    unlisted_costs: NDArray[np.uint8]  # what each of those charges a third syllable that is not listed
    triples: NDArray[np.uint16]  # hashed: how much likelier the third is than if it were not listed

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {syllable: at for at, syllable in enumerate(self.spelt.tobytes().decode().split(" "))}

    @cached_property
    def _pairs(self) -> Ids:
        return joined(np.arange(len(self._ids)).repeat(self.follower_counts), self.followers.astype(np.int64))

    def encode(self, syllables: Iterable[str]) -> Ids:
        return np.array([self._ids.get(syllable, OTHER_ID) for syllable in syllables], np.int64)

    def log_prob(self, first: Ids, second: Ids) -> Floats:
        places, is_listed = look_up(self._pairs, joined(first, second))
        unlisted = self.log_left_over[first] + self.log_share[second]
        return np.where(is_listed, self.costs[places] / np.float32(-_STEPS), unlisted)

    def lift(self, first: Ids, second: Ids, third: Ids) -> Floats:
        """What knowing `first` adds to the log probability of `third` after `second`."""
        places, is_listed = look_up(self._pairs, joined(first, second))
        slots, marks = _hashed(joined(joined(first, second), third), len(self.triples))
        found, values = np.divmod(self.triples[slots], 1 << _VALUE_BITS)
        lift = (found == marks) * values / np.float32(_SLOT_STEPS) - self.unlisted_costs[places] / np.float32(_STEPS)
        return lift * is_listed

    def save(self, path: Path) -> None:
        path.write_bytes(save({field.name: getattr(self, field.name) for field in fields(self)}))

    def _count_triples(self, text: Ids, pair_uses: Ids) -> None:
        keys, uses = np.unique(joined(joined(text[:-2], text[1:-1]), text[2:])[text[1:-1] != LINE_END_ID], return_counts=True)  # fmt: skip
        keys, uses = keys[uses >= _LEAST_USES], uses[uses >= _LEAST_USES]
        pair = look_up(self._pairs, keys >> 16)[0]
        own = (uses - _DISCOUNT) / pair_uses[pair]
        left_over = 1 - np.bincount(pair, own, len(pair_uses))
        values = np.log1p(own / (left_over[pair] * np.exp(self.log_prob(keys >> 16 & 0xFFFF, keys & 0xFFFF))))
        stored = (values * _SLOT_STEPS).round().clip(max=(1 << _VALUE_BITS) - 1).astype(np.int64)
        slots, marks = _hashed(keys, _SLOTS)
        best_first = np.argsort(-uses * values, kind="stable")
        kept = best_first[np.unique(slots[best_first], return_index=True)[1]]
        self.unlisted_costs = _in_bytes(np.log(left_over))
        self.triples[slots[kept]] = (marks << _VALUE_BITS | stored)[kept]

    @classmethod
    def count(cls, lines: Iterable[Line], syllables: Sequence[str]) -> "Ngrams":
        ids = {syllable: at for at, syllable in enumerate((LINE_END, OTHER, *syllables))}
        running = chain([LINE_END], chain.from_iterable((*line, LINE_END) for line in lines))
        text = np.fromiter((ids.get(syllable, OTHER_ID) for syllable in running), np.int64)
        keys, uses = np.unique(joined(text[:-1], text[1:]), return_counts=True)
        share = np.bincount(keys & 0xFFFF, minlength=len(ids)) + 1
        share = share / share.sum()
        (first, second), uses = np.divmod(keys[uses >= _LEAST_USES], 1 << 16), uses[uses >= _LEAST_USES]
        own = (uses - _DISCOUNT) / np.bincount(text[:-1])[first]
        left_over = 1 - np.bincount(first, own, len(ids))
        ngrams = cls(
            np.frombuffer(" ".join(ids).encode(), np.uint8),
            np.log(left_over).astype(np.float32),
            np.log(share).astype(np.float32),
            np.bincount(first, minlength=len(ids)).astype(np.int32),
            second.astype(np.uint16),
            _in_bytes(np.log(own + left_over[first] * share[second])),
            np.zeros(len(uses), np.uint8),
            np.zeros(_SLOTS, np.uint16),
        )
        ngrams._count_triples(text, uses)
        return ngrams


@cache
def shipped_ngrams() -> Ngrams:
    return Ngrams(**load_file(NGRAMS_FILE))
