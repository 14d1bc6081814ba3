"""fairseq's view of a `Vocabulary`."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from fairseq.data import Dictionary
from torch import Tensor

from ..vocabulary.symbols import EOS_ID, FAIRSEQ_SYMBOLS, Vocabulary


class PoemDictionary(Dictionary):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        for symbol in vocabulary.symbols[len(FAIRSEQ_SYMBOLS) :]:
            self.add_symbol(symbol, vocabulary.counts[symbol])

    def ids_of(self, symbols: Iterable[str]) -> list[int]:
        """Unknown syllables get ids past the model's, so that they come back as they were typed."""
        return [self.add_symbol(symbol, 0) for symbol in symbols]

    def encode_line(
        self,
        line: str,
        add_if_not_exist: bool = True,
        consumer: Callable[[str, int], None] | None = None,
        **options: Any,
    ) -> Tensor:
        """As the parent's, which fills a tensor one element at a time and is most of fairseq-preprocess's time."""
        if add_if_not_exist or options.get("reverse_order"):
            return super().encode_line(line, add_if_not_exist=add_if_not_exist, consumer=consumer, **options)
        symbols = line.split()
        ids = self.vocabulary.encode(symbols)
        if consumer and self.unk_index in ids:
            for symbol, index in zip(symbols, ids, strict=True):
                consumer(symbol, index)
        return torch.from_numpy(np.array(ids + [EOS_ID] * options.get("append_eos", True), np.int32))
