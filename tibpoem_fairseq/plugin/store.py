"""The one binarised corpus that every view reads."""

import struct
from pathlib import Path
from typing import Any, Literal

import numpy as np
from fairseq.data.indexed_dataset import MMapIndexedDataset
from numpy.typing import NDArray

from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA
from ..vocabulary.rows import BEATS_AT, FOLLOWS_AT, METRE_AT, PROSE_FILE, STYLE_AT, WEIGHTS_FILE, split_at
from ..vocabulary.symbols import EOS_ID, FOLLOWS_ID, LINE_BREAK_ID, METRE_OFFSET, METRES, TOPIC_END_ID

Indices = NDArray[np.int64]


class _Index(MMapIndexedDataset.Index):
    def __del__(self) -> None:
        """fairseq's prints a traceback if the file did not open. NumPy closes it anyway."""


def load_array(path: Path, mmap_mode: Literal["r"] | None = None) -> NDArray[Any]:
    try:
        return np.asarray(np.load(path, mmap_mode))
    except (ValueError, EOFError):
        raise InputError(f"{path} is damaged: make the folder again with `tibpoem prepare`") from None


def _weights(prefix: Path, rows: int) -> NDArray[np.float64]:
    path = Path(WEIGHTS_FILE.format(prefix))
    weights = load_array(path).astype(np.float64) if path.is_file() else np.ones(rows)
    if weights.shape != (rows,):
        raise InputError(f"{path} was made for other rows than those of {prefix}")
    return weights


class StanzaStore:
    def __init__(self, prefix: Path) -> None:
        index_file = Path(f"{prefix}.idx")
        if not index_file.is_file():
            raise InputError(f"{index_file} is missing: make the folder with `tibpoem prepare`")
        try:
            index = _Index(str(index_file))
            self.ids = np.asarray(np.memmap(f"{prefix}.bin", dtype=index.dtype, mode="r"))
        except (AssertionError, KeyError, ValueError, struct.error):
            raise InputError(f"{index_file} or its .bin file is empty, damaged, or not in the mmap format") from None
        sizes = index.sizes.astype(np.int64)
        self.ends = np.cumsum(sizes)
        self.starts = self.ends - sizes
        if len(self.ids) != self.ends[-1]:
            raise InputError(f"{prefix}.bin does not match its index; it may be cut short")
        self.metres = self.ids[self.starts + METRE_AT].astype(np.int64) - METRE_OFFSET
        is_stanza = np.isin(self.metres, METRES) & (sizes > BEATS_AT + LINES_IN_STANZA * self.metres)
        if not is_stanza.all():
            raise InputError(
                f"row {is_stanza.argmin() + 1} of {prefix} is not a stanza in the form that `tibpoem prepare` writes"
            )
        self.styles = self.ids[self.starts + STYLE_AT].astype(np.int64)
        self.follows = (self.ids[self.starts + FOLLOWS_AT] == FOLLOWS_ID) & (self.metres == np.r_[0, self.metres[:-1]])
        self.topic_starts = self.starts + BEATS_AT + LINES_IN_STANZA * self.metres
        self.weights = _weights(prefix, len(self))

    def __len__(self) -> int:
        return len(self.starts)

    def beats(self, row: int) -> list[int]:
        return self.ids[self.starts[row] + BEATS_AT : self.topic_starts[row]].tolist()

    def topics(self, row: int) -> list[list[int]]:
        return split_at(TOPIC_END_ID, self.ids[self.topic_starts[row] : self.ends[row] - 1].tolist())


class ProseStore:
    def __init__(self, folder: Path) -> None:
        path = folder / PROSE_FILE
        if not path.is_file():
            raise InputError(f"{path} is missing: give `tibpoem prepare` --prose, or train with --prose-weight 0")
        self.ids = load_array(path, "r")
        self.ends = np.flatnonzero(self.ids == EOS_ID)
        self.starts = np.r_[0, self.ends[:-1] + 1]
        breaks = np.flatnonzero(self.ids == LINE_BREAK_ID)
        breaks_so_far = np.searchsorted(breaks, self.ends)
        self.topic_starts = breaks[breaks_so_far - 1] + 1
        self.sizes = self.topic_starts - self.starts - np.diff(breaks_so_far, prepend=0)  # in syllables
        self.weights = _weights(path.with_suffix(""), len(self))

    def __len__(self) -> int:
        return len(self.starts)

    def clauses(self, row: int) -> list[list[int]]:
        return split_at(LINE_BREAK_ID, self.ids[self.starts[row] : self.topic_starts[row]].tolist())

    def topics(self, row: int) -> list[list[int]]:
        return split_at(TOPIC_END_ID, self.ids[self.topic_starts[row] : self.ends[row]].tolist())
