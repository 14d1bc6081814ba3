"""Two simple readers that share nothing with any poet but the corpus: one guesses a topic, one a style."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from safetensors.numpy import save

from ..preparation.vectors import train_vectors
from ..prosody.feet import LEANING, WORD_ENDINGS
from ..prosody.stanza import Stanza
from ..script.lines import Line
from ..script.syllable import without_affix

JUDGES_FILE = "judges.safetensors"
_SYLLABLES = 4000


@dataclass
class Judges:
    syllables: list[str]
    vectors: NDArray[np.float32]  # Word2Vec with a whole stanza's window, centred and of unit length
    styles: list[str]
    style_log_probs: NDArray[np.float32]  # (syllables, styles), for naive Bayes with equal priors

    def __post_init__(self) -> None:
        self.ids = {syllable: index for index, syllable in enumerate(self.syllables)}

    @classmethod
    def train(cls, stanzas: Sequence[Stanza], seed: int = 7) -> "Judges":
        uses = Counter((syllable, stanza.style) for stanza in stanzas for line in stanza.lines for syllable in line)
        totals: Counter[str] = Counter()
        for (syllable, _), count in uses.items():
            totals[syllable] += count
        syllables = [syllable for syllable, _ in totals.most_common(_SYLLABLES)]
        vectors = train_vectors(stanzas, syllables, seed, size=64, window=14)
        vectors -= vectors.mean(0)
        styles = sorted({stanza.style for stanza in stanzas} - {""})
        counts = np.array([[uses[syllable, style] + 0.5 for style in styles] for syllable in syllables], np.float32)
        return cls(
            syllables, vectors / np.linalg.norm(vectors, axis=1, keepdims=True), styles, np.log(counts / counts.sum(0))
        )

    def _meaning(self, syllables: Sequence[str]) -> NDArray[np.float32]:
        known = [
            self.ids[one] for one in syllables if one in self.ids and one not in LEANING and one not in WORD_ENDINGS
        ]
        total = self.vectors[known].sum(0)
        return total / max(np.linalg.norm(total), 1e-6)

    def guess_topic(self, stanza: Stanza, hidden: Line, choices: Sequence[Line]) -> Line:
        """With every syllable of `hidden` taken out of the stanza."""
        meaning = self._meaning([one for line in stanza.lines for one in line if without_affix(one) not in hidden])
        return max(choices, key=lambda choice: float(self._meaning(choice) @ meaning))

    def guess_style(self, stanza: Stanza) -> str:
        known = [self.ids[one] for line in stanza.lines for one in line if one in self.ids]
        return self.styles[int(self.style_log_probs[known].sum(0).argmax())]

    def save(self, path: Path) -> None:
        tables = {"vectors": self.vectors.astype(np.float16), "styles": self.style_log_probs.astype(np.float16)}
        path.write_bytes(save(tables, {"names": json.dumps([self.syllables, self.styles], ensure_ascii=False)}))

    @classmethod
    def load(cls, path: Path) -> "Judges":
        with safe_open(path, "np") as file:
            syllables, styles = json.loads(file.metadata()["names"])
            return cls(
                syllables,
                file.get_tensor("vectors").astype(np.float32),
                styles,
                file.get_tensor("styles").astype(np.float32),
            )
