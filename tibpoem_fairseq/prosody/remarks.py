"""What the checker has to say. Each message has a key and arguments, so that it can be put in other languages."""

from collections.abc import Iterable
from dataclasses import dataclass, field

# A key's kind, and its English wording. Keys and the names of their arguments are stable.
MESSAGES = {
    "metre": ("metre", "{count} syllables, where the metre has {metre}"),
    "particle": ("particle", "after {previous} the particle is {right}, not {particle}"),
    "not-a-syllable": ("spelling", "{syllable} is not a Tibetan syllable"),
    "misspelt": ("spelling", "{syllable} is not a Tibetan syllable; is it {right}?"),
    "missing-tsheg": ("spelling", "{syllable} is not a Tibetan syllable; is a tsheg missing, as in {right}?"),
    "foreign-character": ("spelling", "{syllable} has a character that is not Tibetan"),
    "sound-alike": ("word", "{syllable} sounds like {right}, which fits better here"),
    "lost-letter": ("word", "{syllable} seems to have lost a letter; is it {right}?"),
    "word-ending": ("word", "after {previous} the ending is {right}, not {syllable}"),
    "agentive": ("word", "{syllable} is the genitive, but the agentive {right} fits better here"),
    "genitive": ("word", "{syllable} is the agentive, but the genitive {right} fits better here"),
    "verb-stem": ("word", "after {previous} the verb's stem is {right}, not {syllable}"),
    "wrong-word": ("word", "{syllable} is unlikely here; is it {right}?"),
    "tsheg-after-nga": ("punctuation", "ང takes a tsheg before the shad: write {right}"),
    "space-for-shad": ("punctuation", "{letter} takes a space in place of the first shad: write {right}"),
    "tsheg-before-shad": ("punctuation", "only ང takes a tsheg before the shad: write {right}"),
    "no-shad": ("punctuation", "the line has no shad: write {right}"),
    "unread-words": ("unread", "not checked, because this is not Wylie: {words}"),
    "unread-row": ("unread", "not checked, because it is neither Tibetan nor Wylie"),
    "no-verse": ("unread", "no verse was found, so nothing was checked"),
    "doubled-tsheg": ("tsheg", "a tsheg is doubled"),
    "leaning": ("rhythm", "{syllable} opens a foot, though it belongs with the syllable before"),
    "split-word": ("rhythm", "the word {word} is split between two feet"),
    "two-beats": ("count", "{syllable} is counted as more than one syllable"),
    "rare": ("rare", "{syllable} is possible, but very rare"),
    "heading": ("prose", "taken as a heading, and checked only for spelling"),
    "prose": ("prose", "taken as prose, and not checked"),
    "other-language": (
        "language",
        "row {row} is taken as another language or a transcription, and not checked: {text}",
    ),
    "in-brackets": ("language", "words in brackets in row {row} are not checked: {text}"),
}


@dataclass(frozen=True)
class Remark:
    line: int  # from 1, within the stanza
    kind: str
    message: str
    key: str = ""
    arguments: dict[str, str | int] = field(default_factory=dict)
    suggestion: str | None = None  # what to write instead; for punctuation, with the line's ending
    syllable: int | None = None  # which of the line's syllables it is about, from 0


def remark(line: int, key: str, at: int | None = None, **arguments: str | int) -> Remark:
    """An argument called `right` is the suggestion."""
    kind, wording = MESSAGES[key]
    suggestion = str(arguments["right"]) if "right" in arguments else None
    return Remark(line, kind, wording.format(**arguments), key, arguments, suggestion, at)


def by_line(remarks: Iterable[Remark], lines: int) -> list[list[Remark]]:
    grouped: list[list[Remark]] = [[] for _ in range(lines)]
    for one in remarks:
        grouped[one.line - 1].append(one)
    return grouped
