"""A line's words: what each means, and the line as it would be with another in its place."""

import re
from collections.abc import Iterator
from typing import Any

from ..errors import InputError
from ..prosody.metre import beat_range
from ..prosody.particles import form_after, line_corrections
from ..script.lines import Line, syllables, write_line, write_word
from ..script.syllable import TSHEG, final_letter
from ..script.typed import read_word
from ..words.glossing import Gloss, gloss
from ..words.synonyms import synonyms_of
from .desk import beside, pieces

_SYLLABLE = re.compile("[ༀ༵༷ཀ-\u0f7e\u0f80-\u0fbc]+ཿ?")
_FREE_FORMS = {"འི": "གི", "ར": "དུ", "ས": "གིས"}  # one of each fused particle's family
_WYLIE_WORDS = re.compile("(?<![^་ ])([A-Za-z'][A-Za-z'+. ]*+)(?![ཱ-ྼ])་?")
_ENDING = re.compile("[་༌།༎\\s]*")


def _typed_syllables(text: str) -> list[re.Match[str]]:
    """Where each of the line's syllables stands in the text. Empty if they are not there one for one, as in Wylie."""
    typed = list(_SYLLABLE.finditer(text))
    return typed if [syllables(found[0]) for found in typed] == [(syllable,) for syllable in pieces(text)] else []


def replaced(text: str, start: int, end: int, written: str, with_ending: bool = False) -> str:
    """The typed line with other words for some of its syllables, and the rest as it was typed."""
    line, typed = pieces(text), _typed_syllables(text)
    if not typed:
        return " ".join([write_line((*line[:start], *syllables(written), *line[end:])), *beside(text)])
    before, after = text[: typed[start].start()], text[typed[end - 1].end() :]
    if end == len(line) and (with_ending or "།" in after):  # a new last letter may want another ending
        return " ".join([before + write_line(syllables(written)), _ENDING.sub("", after, count=1)]).rstrip()
    return before + written + after


def in_tibetan(text: str) -> str:
    """A Tibetan line, with the words that were typed into it in Wylie put into Tibetan script."""

    def converted(found: re.Match[str]) -> str:
        try:
            return write_word(read_word(found[1])) + TSHEG
        except InputError:
            return found[0]

    verse = re.split(r"[(\[（]", "".join(text.rpartition("།")[:2]) or text)[0]
    mixed = _WYLIE_WORDS.sub(converted, verse)
    line = pieces(mixed) if mixed != verse and not re.search("[A-Za-z]", mixed) else ()
    return " ".join([write_line(line), text[len(verse) :].lstrip()]).rstrip() if line else text


def _in_place_of(word: Gloss) -> Iterator[Line]:
    """Its synonyms, each with the word's fused particle: fused again where it can be, and else as a syllable."""
    for sense in word.senses[:1]:
        affix = word.text.removeprefix(sense.word.removesuffix("འ")) if word.particle else ""
        if sense.part_of_speech != "particle" and word.text in (sense.word, sense.word.removesuffix("འ") + affix):
            for *first, last in map(syllables, synonyms_of(sense.word)):
                if not affix or not final_letter(last):
                    yield (*first, last.removesuffix("འ") + affix if affix else last)
                elif affix in _FREE_FORMS:
                    yield (*first, last, form_after(last, _FREE_FORMS[affix]))


def _synonyms(text: str, word: Gloss, start: int, metre: int | None) -> Iterator[dict[str, str]]:
    """Those as long as the word and, in a line that is off the metre, those that bring it right."""
    line, end = pieces(text), start + len(word.syllables)
    for synonym in _in_place_of(word):
        changed = (*line[:start], *synonym, *line[end:])
        if beat_range(synonym) == beat_range(word.syllables) or (
            metre not in beat_range(line) and len(changed) == metre
        ):
            agreed = dict(line_corrections(changed)).get(start + len(synonym))
            if line[end : end + 1] == ("རུ",):  # also a word, so the checker never calls it wrong
                agreed = form_after(synonym[-1], "དུ")
            written = write_word((*synonym, agreed) if agreed else synonym)
            yield {"word": write_word(synonym), "mended": replaced(text, start, end + bool(agreed), written)}


def _glosses(text: str, metre: int | None) -> Iterator[tuple[int, Gloss]]:
    start = 0
    for word in gloss(line := pieces(text), metre if metre in beat_range(line) else None):
        yield start, word
        start += len(word.syllables)


def _meanings(word: Gloss) -> dict[str, Any]:
    return {"english": word.meaning("en"), "chinese": word.meaning("zh")}


def glossed(text: str, metre: int) -> list[dict[str, Any]]:
    """The line cut into words, each with the marks that follow it."""
    if not (typed := _typed_syllables(text)):
        return [{"text": text, "english": "", "chinese": ""}]
    edges = [0, *(found.start() for found in typed[1:]), len(text)]
    return [
        {"text": text[edges[start] : edges[start + len(word.syllables)]]} | _meanings(word)
        for start, word in _glosses(text, metre)
    ]


def words_to_choose(text: str, metre: int | None) -> list[dict[str, Any]]:
    return [
        {"syllables": word.syllables, "synonyms": list(_synonyms(text, word, start, metre))}
        | {"headword": word.senses[0].word if word.senses and word.senses[0].part_of_speech != "particle" else None}
        | _meanings(word)
        for start, word in _glosses(text, metre)
    ]
