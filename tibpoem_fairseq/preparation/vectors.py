"""Word2Vec syllable vectors."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ..prosody.stanza import Stanza

VECTORS_FILE = "vectors.npy"


def train_vectors(
    stanzas: Sequence[Stanza], symbols: Sequence[str], seed: int, size: int = 256, window: int = 3, epochs: int = 3
) -> NDArray[np.float32]:
    """A CBOW vector for each symbol; zeros for those that are no syllable of the stanzas."""
    from gensim.models import Word2Vec

    sentences = [[syllable for line in stanza.lines for syllable in line] for stanza in stanzas]
    # One worker, because several would make the result differ from run to run.
    model = Word2Vec(vector_size=size, window=window, min_count=1, seed=seed, workers=1)
    model.build_vocab(sentences)
    repeated = (sentence for _ in range(epochs) for sentence in sentences)
    total = epochs * len(sentences)
    model.train(tqdm(repeated, "Word2Vec", total, unit=" stanzas", disable=None), total_examples=total, epochs=1)
    return np.stack([model.wv[symbol] if symbol in model.wv else np.zeros(size, np.float32) for symbol in symbols])
