"""Training, validation and test sets that share no line."""

import logging
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from tqdm import tqdm

from ..errors import InputError
from ..prosody.stanza import Stanza, only
from .duplicates import distinct

logger = logging.getLogger(__name__)
Splits = dict[str, list[Stanza]]
_FEWEST_STANZAS = 3

_MOST_HELD_OUT = 2000
_PASSAGE = 8  # stanzas


def _units(stanzas: Sequence[Stanza], wanted: int) -> list[list[int]]:
    """What may be held out: whole works or, in a library of too few small ones, passages."""
    works = defaultdict(list)
    for index, stanza in enumerate(stanzas):
        works[stanza.source, stanza.work].append(index)
    small = [
        work for work in works.values() if len(work) <= max(4 * wanted, len(stanzas) // 3 * (wanted < _MOST_HELD_OUT))
    ]
    if len(small) >= 2 and len(works) >= 3 and sum(map(len, small)) >= wanted:
        return small
    size = min(_PASSAGE, wanted)
    return [list(range(start, min(start + size, len(stanzas)))) for start in range(0, len(stanzas), size)]


def hold_out(stanzas: Sequence[Stanza], sets: int, seed: int, share: float) -> tuple[list[Stanza], list[list[Stanza]]]:
    """The rest, and `sets` held-out sets of about `share` each."""
    wanted = min(max(round(len(stanzas) * share), 1), _MOST_HELD_OUT)
    units = _units(stanzas, wanted)
    random.Random(seed).shuffle(units)
    if sum(map(len, units)) == len(stanzas):
        units.remove(max(units, key=len))  # something must be left to train on
    chosen: list[list[int]] = [[] for _ in range(sets)]
    while units and chosen and len(smallest := min(chosen, key=len)) < wanted:
        smallest += units.pop()
    taken = {index for indices in chosen for index in indices}
    rest = [stanza for index, stanza in enumerate(stanzas) if index not in taken]
    return rest, [[stanzas[index] for index in sorted(indices)] for indices in chosen]


def without_lines_of(stanzas: Iterable[Stanza], others: Iterable[Stanza]) -> list[Stanza]:
    taken = {line for stanza in others for line in stanza.lines}
    return list(only(stanzas, lambda stanza: taken.isdisjoint(stanza.lines)))


def random_test_rows(stanzas: int, count: int) -> list[int]:
    """The looser way to split, for comparison: rows from anywhere, whose works and lines stay in training."""
    if not 0 <= count < stanzas:
        raise InputError(f"cannot withhold {count} of {stanzas} training stanzas")
    return sorted(random.Random(0).sample(range(stanzas), count))


def make_splits(
    stanzas: list[Stanza], given: Splits, seed: int, held_out: tuple[str, ...] = ("valid", "test"), share: float = 0.05
) -> Splits:
    """Split what is not `given`. Given sets stay whole, and whatever shares a line with them goes."""
    held = [replace(stanza) for members in given.values() for stanza in members]  # so that their variants go too
    own = set(map(id, stanzas))
    unique = list(distinct(tqdm([*held, *stanzas], "duplicates", unit=" stanzas", disable=None)))
    unique = [stanza for stanza in unique if id(stanza) in own]
    logger.info("%d duplicates and near-duplicates removed", len(stanzas) - len(unique))
    missing = [name for name in held_out if name not in given]
    if missing and len(unique) < _FEWEST_STANZAS:
        raise InputError(f"{len(unique)} distinct stanzas are too few to split; at least {_FEWEST_STANZAS} are needed")
    rest, drawn = hold_out(unique, len(missing), seed, share)
    splits = dict(given)
    for name, members in [*zip(missing, drawn, strict=True), ("train", rest)]:
        splits[name] = without_lines_of(members, (stanza for others in splits.values() for stanza in others))
        if not splits[name]:
            raise InputError(f"no stanza is left for '{name}' once those sharing a line with another split are removed")
    logger.info(", ".join(f"{name}: {len(members)}" for name, members in splits.items()))
    return splits
