"""The glossary, from Tibetan to its meanings. It is model-written; `docs/words.md` gives its format and accuracy."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from ..resources import DATA

GLOSSARY_FILE = DATA / "glossary.tsv"
TENSES = ("present", "past", "future", "imperative")
NO_STEM = "-"


class Sense(NamedTuple):
    """One row of the glossary. A word with several senses has several rows, the commonest first."""

    word: str  # with tshegs between its syllables; of a verb, the present stem
    part_of_speech: str
    english: str  # near-synonyms with ", " between them; brackets narrow a meaning
    chinese: str  # the same, with "、"
    written_stems: str
    stanzas: int  # how many of the anthology's stanzas have the word as their topic
    uses: int  # how often it stands in a sample of verse

    @property
    def stems(self) -> dict[str, str]:
        """A verb's stems by tense, where they differ and are known; else empty."""
        return {tense: stem for tense, stem in zip(TENSES, self.written_stems.split(), strict=False) if stem != NO_STEM}

    @property
    def is_elevated(self) -> bool:
        """Whether it is an honorific or a poet's word, and so not the plain one for its meaning."""
        return "(honorific)" in self.english or "(poetic)" in self.english

    def meanings(self, language: str = "en") -> list[str]:
        return self.chinese.split("、") if language == "zh" else self.english.split(", ")

    def to_dict(self) -> dict[str, Any]:
        row = {name: getattr(self, name) for name in ("word", "part_of_speech", "english", "chinese")}
        return row | ({"stems": self.stems} if self.written_stems else {})


def table_rows(name: str) -> Iterator[list[str]]:
    """The rows under the header of one of the package's tab-separated files."""
    return (row.split("\t") for row in (DATA / name).read_text(encoding="utf-8").splitlines()[1:])


@cache
def all_senses() -> list[Sense]:
    return [
        Sense(word, part, english, chinese, stems, int(stanzas), int(uses))
        for word, part, english, chinese, stems, stanzas, uses in table_rows(GLOSSARY_FILE.name)
    ]


@cache
def senses_by_form() -> dict[str, list[Sense]]:
    """Each headword's senses, followed by those of the verbs that have it as another stem."""
    forms = defaultdict(list)
    for sense in all_senses():
        forms[sense.word].append(sense)
    for sense in all_senses():
        if sense.written_stems:
            for stem in dict.fromkeys(sense.stems.values()):
                if stem != sense.word:
                    forms[stem].append(sense)
    return dict(forms)


def senses_of(word: str) -> list[Sense]:
    """`word` is written as `write_word` does. Empty where the glossary lacks it."""
    return senses_by_form().get(word, [])
