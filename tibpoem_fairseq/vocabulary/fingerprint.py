"""A Bloom filter of verse lines: it never misses a line that it holds, and keeps none of their text."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from ..script.memo import per_syllable

Hashes = NDArray[np.uint64]
FINGERPRINT_FILE = "lines.safetensors"
_PROBES = np.arange(7, dtype=np.uint64)
_LONGEST_LINE = 64
# A line's hash is the sum of its syllables' codes, each times the factor for its place,
# so the search can try many last syllables with one addition each.
PLACE_FACTORS = np.cumprod(np.full(_LONGEST_LINE, 0x9E3779B97F4A7C15, np.uint64))


@per_syllable
def syllable_code(syllable: str) -> int:
    return int.from_bytes(hashlib.blake2b(syllable.encode(), digest_size=8).digest(), "little")


def hash_lines(lines: Sequence[Sequence[str]]) -> Hashes:
    sizes = np.fromiter(map(len, lines), np.int64, len(lines))
    starts = np.cumsum(sizes) - sizes
    codes: Hashes = np.fromiter((syllable_code(syllable) for line in lines for syllable in line), np.uint64)
    codes *= PLACE_FACTORS[(np.arange(len(codes)) - np.repeat(starts, sizes)) % _LONGEST_LINE]
    return np.add.reduceat(codes, starts) if len(lines) else codes


class Fingerprint:
    def __init__(self, bits: NDArray[np.uint8]) -> None:
        self.bits = bits

    def _probes(self, hashes: Hashes) -> tuple[Hashes, NDArray[np.uint8]]:
        mixed = (hashes ^ (hashes >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
        first, stride = (mixed >> np.uint64(24))[..., None], (hashes >> np.uint64(28))[..., None]
        index = (first + _PROBES * stride) % np.uint64(8 * len(self.bits))
        return index >> np.uint64(3), np.uint8(1) << (index & np.uint64(7)).astype(np.uint8)

    def holds(self, hashes: Hashes) -> NDArray[np.bool_]:
        byte, bit = self._probes(hashes)
        return (self.bits[byte] & bit).all(-1)  # type: ignore[return-value]

    @classmethod
    def of(cls, batches: Iterable[Hashes], most_bytes: int = 11_000_000) -> "Fingerprint":
        hashes = np.unique(np.concatenate([np.zeros(0, np.uint64), *batches]))
        fingerprint = cls(np.zeros(min(max(3 * len(hashes), 64), most_bytes), np.uint8))
        for batch in np.array_split(hashes, len(hashes) // 100_000 + 1):
            np.bitwise_or.at(fingerprint.bits, *fingerprint._probes(batch))
        return fingerprint

    def save(self, path: Path) -> None:
        path.write_bytes(save({"bits": self.bits}))

    @classmethod
    def load(cls, path: Path) -> "Fingerprint":
        return cls(load_file(path)["bits"])


def fingerprints_in(folder: Path) -> list[Fingerprint]:
    return [Fingerprint.load(path) for path in sorted(folder.glob(f"*{FINGERPRINT_FILE}"))]
