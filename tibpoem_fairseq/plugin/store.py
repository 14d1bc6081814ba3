"""The one binarised corpus that every view reads."""

from pathlib import Path

import numpy as np
from fairseq.data.indexed_dataset import MMapIndexedDataset
from numpy.typing import NDArray

from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA
from ..vocabulary.rows import BEATS_AT, FOLLOWS_AT, METRE_AT, STYLE_AT, split_topics
from ..vocabulary.symbols import FOLLOWS_ID, METRE_OFFSET, METRES

Indices = NDArray[np.int64]


class StanzaStore:
    def __init__(self, prefix: Path) -> None:
        index_file = Path(f"{prefix}.idx")
        if not index_file.is_file():
            raise InputError(f"{index_file} is missing: make the folder with `tibpoem prepare`")
        index = MMapIndexedDataset.Index(str(index_file))
        sizes = index.sizes.astype(np.int64)
        self.ids = np.asarray(np.memmap(f"{prefix}.bin", dtype=index.dtype, mode="r"))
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

    def __len__(self) -> int:
        return len(self.starts)

    def beats(self, row: int) -> list[int]:
        return self.ids[self.starts[row] + BEATS_AT : self.topic_starts[row]].tolist()

    def topics(self, row: int) -> list[list[int]]:
        return split_topics(self.ids[self.topic_starts[row] : self.ends[row] - 1].tolist())
