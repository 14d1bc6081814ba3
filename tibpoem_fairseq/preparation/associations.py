"""Which words keep company in stanzas: ཟླ་བ with སྐར་མ. The search leans towards these."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np

from ..script.lines import Line
from ..script.syllable import Spelling, spelling

_MOST_RELATED = 16
_FEWEST_MEETINGS = 3


class Associations:
    def __init__(self, words: Sequence[Line]) -> None:
        self.words = words
        self.ids = {word: index for index, word in enumerate(words)}
        self.members, self.ends = array("i"), array("i", [0])

    def add(self, stanza_words: Iterable[Line]) -> None:
        self.members.extend({self.ids[word] for word in stanza_words})
        self.ends.append(len(self.members))

    def related(self, styles: Sequence[str]) -> dict[Line, list[int]]:
        """Each word's closest two-syllable words, by weighted mutual information. `styles` has one a stanza."""
        from scipy.sparse import csr_array

        if not self.members:
            return {}
        _, style_ids, style_sizes = np.unique(styles, return_inverse=True, return_counts=True)
        weights = 1.0 / style_sizes[style_ids] ** 0.75  # or the largest style's jargon would be all there is
        weights /= weights.mean()
        holds = csr_array((np.ones(len(self.members)), self.members, self.ends), (len(styles), len(self.words)))
        uses = holds.T @ weights
        meetings, weighted = (holds.T @ holds).tocsr(), (holds.T @ holds.multiply(weights[:, None])).tocsr()
        meetings.sort_indices()
        weighted.sort_indices()
        is_image = np.array([len(word) == 2 and max(map(spelling, word)) == Spelling.NATIVE for word in self.words])
        related = {}
        for index, word in enumerate(self.words):
            row = slice(*meetings.indptr[index : index + 2])
            others, count, together = meetings.indices[row], meetings.data[row], weighted.data[row]
            information = np.log(together * len(styles) / (uses[index] * uses[others]))
            score = (
                (information - 1)
                * np.log(np.minimum(count, together).clip(1))
                * (count >= _FEWEST_MEETINGS)
                * is_image[others]
            )
            best = [int(others[at]) for at in np.argsort(-score, kind="stable")[: 2 * _MOST_RELATED] if score[at] > 0]
            if best := [
                other
                for other in best
                if set(self.words[other][:1]).isdisjoint(word) and word[0] not in self.words[other]
            ]:
                related[word] = best[:_MOST_RELATED]
        return related
