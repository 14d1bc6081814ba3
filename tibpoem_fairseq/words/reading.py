"""Topics and names typed in Tibetan, Wylie, English or Chinese, and how each was read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

from ..errors import InputError
from ..prosody.feet import WORD_ENDINGS
from ..script import typed
from ..script.lines import Line, syllables, write_word
from ..script.wylie import has_tibetan
from .glossary import Sense, senses_of
from .meanings import HAN, STANZAS_OF_A_TOPIC, language_of, nearest, simplified, tibetan_for
from .names import common_name, name_parts, nearest_names, spelt_name

LANGUAGES = ("bo", "en", "zh")
_MOST_OTHERS = 4
_LONGEST_TOPIC = 100  # letters of English or Chinese; no longer text is looked up
_LONGEST_PHRASE = 4  # words that a shell may have taken apart
_SEPARATORS = re.compile("[,;，、；/|\t\n]|(?<=[\u3400-\u9fff])\\s+|\\s+(?=[\u3400-\u9fff])")
_CHINESE_LINKS = re.compile("[和与與的及]")
_ENGLISH_LINKS = frozenset("a an and at for in my of on our the to with your &".split())
_CONTENT_WORDS = ("noun", "name", "adjective", "verb")


@dataclass(frozen=True)
class Reading:
    typed: str
    syllables: Line
    language: str  # of what was typed: "bo" for Tibetan script and Wylie, "en" or "zh"
    others: tuple[Sense, ...] = ()  # what else it could mean

    @property
    def word(self) -> str:
        return write_word(self.syllables)

    @property
    def is_converted(self) -> bool:
        """Whether it was typed in another script, so that the user needs to see how it was read."""
        return not has_tibetan(self.typed)

    def __str__(self) -> str:
        others = ", ".join(
            f"{sense.word} ‘{sense.chinese if self.language == 'zh' else sense.english}’" for sense in self.others
        )
        own = senses_of(self.word) if self.language == "bo" else []
        return (
            f"{self.typed}: {self.word}"
            + (f" ‘{own[0].meanings()[0]}’" if own else "")
            + f" (also {others})" * bool(others)
        )

    def to_dict(self) -> dict[str, Any]:
        others = [sense.to_dict() for sense in self.others]
        return {"typed": self.typed, "word": self.word, "language": self.language, "others": others}


def _as_wylie(text: str) -> Line:
    """Empty where it is not Wylie."""
    try:
        return typed.read_word(text)
    except InputError:
        return ()


def _as_joined_wylie(text: str) -> Line:
    """A known word of two syllables, typed without its space: zlaba, gangsri."""
    spaced = (_as_wylie(f"{text[:at]} {text[at:]}".lower()) for at in range(2, min(len(text) - 1, 8)) if text.isalpha())
    return next((read for read in spaced if read and senses_of(write_word(read))), ())


def _translated(text: str, senses: Sequence[Sense], also: Sequence[Sense] = ()) -> Reading:
    others = [sense for sense in (*also, *senses[1:]) if sense.word != senses[0].word and not sense.is_elevated]
    others.sort(key=lambda sense: sense.meanings()[0] == senses[0].meanings()[0])  # other senses before synonyms
    return Reading(text, syllables(senses[0].word), language_of(text), tuple(others[:_MOST_OTHERS]))


def _is_likelier_tibetan(tibetan: Sequence[Sense], english: Sequence[Sense]) -> bool:
    """`me` is a poor topic in English and a good one in Tibetan; `sun` and `song` are the reverse."""
    if not tibetan or tibetan[0].part_of_speech not in ("noun", "name"):
        return False
    return english[0].part_of_speech not in _CONTENT_WORDS or tibetan[0].stanzas >= STANZAS_OF_A_TOPIC


@lru_cache(maxsize=1024)
def _known_word(text: str, language: str | None) -> Reading | None:
    """The text as one word that the glossary or the list of names has."""
    if len(text) > _LONGEST_TOPIC:
        return None
    if HAN.search(text):
        senses = tibetan_for(text)
        name = () if senses else spelt_name(simplified(text))
        return _translated(text, senses) if senses else Reading(text, name, "zh") if name else None
    wylie = () if language == "en" else _as_wylie(text)
    tibetan = senses_of(write_word(wylie))
    english = [] if language == "bo" else tibetan_for(text)
    if english and not _is_likelier_tibetan(tibetan, english):
        return _translated(text, english, [sense for sense in tibetan[:1] if sense.part_of_speech == "noun"])
    if tibetan:
        return Reading(text, wylie, "bo", tuple(english[:1]))
    if not wylie and (word := common_name(text) or _as_joined_wylie(text) or spelt_name(text)):
        return Reading(text, word, "bo")
    return None


def _unknown(text: str, language: str | None) -> InputError:
    if language == "bo" and not HAN.search(text):
        return InputError(f"{text!r} is neither Tibetan nor Wylie")
    known = [f"{word} ({tibetan_for(word)[0].word})" for word in nearest(text[:_LONGEST_TOPIC])]
    what = "not" if language == "en" or HAN.search(text) else "neither Tibetan nor Wylie, nor"
    kind = "a Chinese" if HAN.search(text) else "an English"
    advice = f"the nearest known words are {', '.join(known)}" if known else "try a commoner word, or Tibetan"
    return InputError(f"{text!r} is {what} {kind} word in the glossary; {advice}")


def _phrases(words: Sequence[str], language: str | None) -> Iterator[tuple[str, Reading | None]]:
    """Each run of words that is one known word, longest first, and each word that is in no such run."""
    at = 0
    while at < len(words):
        size, reading = 1, None
        for longer in range(min(_LONGEST_PHRASE, len(words) - at), 1, -1):
            run = words[at : at + longer]
            if all(map(str.isascii, run)) and (reading := _known_word(" ".join(run), language)):
                size = longer
                break
        yield words[at], reading
        at += size


def _read_foreign(text: str, language: str | None) -> list[Reading]:
    if reading := _known_word(text, language):
        return [reading]
    if HAN.search(text):
        pieces = [(word, _known_word(word, language)) for word in _CHINESE_LINKS.split(text) if word]
    else:
        pieces = [
            (word, reading or _known_word(word, language))
            for word, reading in _phrases(text[:_LONGEST_TOPIC].split(), language)
            if reading or word.lower() not in _ENGLISH_LINKS
        ]
    readings = [reading for _, reading in pieces if reading]
    is_whole = len(text) <= _LONGEST_TOPIC and 0 < len(readings) == len(pieces)
    is_translated = is_whole and all(reading.language != "bo" for reading in readings)
    if not is_translated and language != "en" and (wylie := _as_wylie(text)):
        return [Reading(text, wylie, "bo")]
    if is_whole:
        return readings
    raise _unknown(next((word for word, reading in pieces if not reading), text), language)


def _is_one_topic(run: Reading) -> bool:
    """`me tog` and `new year`, which a shell took apart, are one topic; `ri chu`, hills and waters, is two."""
    is_pair = run.language == "bo" and any(" and " in sense.english for sense in senses_of(run.word))
    return not (is_pair and all(_is_common_topic(word) for word in run.syllables))


def _is_common_topic(word: str) -> bool:
    return any(sense.stanzas >= STANZAS_OF_A_TOPIC for sense in senses_of(word))


def _rejoined(texts: Sequence[str], language: str | None) -> Iterator[str]:
    for word, run in _phrases(texts, language):
        if run:
            yield from [run.typed] if _is_one_topic(run) else run.typed.split()
        elif len(texts) == 1 or language == "bo" or word.lower() not in _ENGLISH_LINKS:
            yield word


def _read_text(text: str, language: str | None) -> Iterator[Reading]:
    for part in [part.strip() for part in _SEPARATORS.split(text) if part.strip(" ་\u200b\ufeff\xa0")] or [text]:
        if has_tibetan(part):
            yield from (Reading(write_word(topic), topic, "bo") for topic in typed.read_topics(part))
        else:
            yield from _read_foreign(part.strip('\u200b\ufeff"“”'), language)


def _check_language(language: str | None) -> None:
    if language not in (None, *LANGUAGES):
        raise InputError(f"the language must be one of {', '.join(LANGUAGES)}, not {language!r}")


def read_topics(texts: Sequence[str] | str, language: str | None = None) -> list[Reading]:
    """Each different topic in the texts. `language` decides between English and Wylie; script decides the rest."""
    _check_language(language)
    texts = [texts] if isinstance(texts, str) else texts
    readings: list[Reading] = []
    for before, text in pairwise(["", *(list(_rejoined(texts, language)) or texts)]):
        is_closed = before.rstrip().endswith((*",;，、；/།",))
        if readings and not is_closed and len(readings[-1].syllables) == 1 and readings[-1].language == "bo":
            ending = syllables(text) if has_tibetan(text) else _as_wylie(text)
            if len(ending) == 1 and ending[0] in WORD_ENDINGS:  # an unknown word that a shell took apart
                last = readings.pop()
                readings.append(Reading(f"{last.typed} {text}", last.syllables + ending, "bo"))
                continue
        readings.extend(_read_text(text, language))
    different: dict[Line, Reading] = {}
    for reading in readings:
        different.setdefault(reading.syllables, reading)
    return list(different.values())


def read_name(text: str, language: str | None = None) -> Reading:
    """A name to weave: in Tibetan, in Wylie, or as people spell it in English or Chinese."""
    _check_language(language)
    if has_tibetan(text):
        return Reading(text, typed.read_word(text), "bo")
    spelling = simplified(text) if HAN.search(text) else text
    wylie = () if HAN.search(text) else _as_wylie(text)
    spelt = spelt_name(spelling)
    # Wylie has a space after each syllable, so `Mar pa` is Wylie, and `Karma` and `Dolma` are spellings.
    if wylie and (not spelt or (language != "en" and len(wylie) == len(name_parts(text)) > 1) or language == "bo"):
        return Reading(text, wylie, "bo")
    if spelt:
        return Reading(text, spelt, language_of(text))
    known = nearest_names(spelling)
    advice = f"the nearest known names are {', '.join(known)}; or type it in Tibetan" if known else "type it in Tibetan"
    raise InputError(f"{text!r} is neither Tibetan nor Wylie, nor a name that the glossary has; {advice}")
