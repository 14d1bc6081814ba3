"""The glossary read backwards: from an English or Chinese word to Tibetan ones, the usual one first."""

import re
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache

from .glossary import Sense, all_senses

HAN = re.compile("[\u3400-\u9fff]")
_NEAREST = 5
STANZAS_OF_A_TOPIC = 8  # in the anthology; a few teach a model little, and do not make a word the usual one
_BETWEEN_WORDS = re.compile(r"[\s_-]+")
_DETERMINER = re.compile(r"^(?:the|an?|my|our|your|to) ")
_IRREGULAR_PLURALS = {
    "children": "child", "feet": "foot", "geese": "goose", "lice": "louse", "men": "man", "mice": "mouse",
    "oxen": "ox", "teeth": "tooth",
}  # fmt: skip
# Each is tried against the glossary, so one that gives no word does no harm.
_ENDINGS = (
    ("'s", ""), ("s", ""), *((f"{end}es", end) for end in ("s", "x", "ch", "sh", "o")),
    ("ies", "y"), ("ves", "f"), ("ves", "fe"), *_IRREGULAR_PLURALS.items(),
    ("ing", "e"), ("ing", ""), ("nning", "n"), ("mming", "m"), ("tting", "t"), ("ness", ""), ("iness", "y"),
)  # fmt: skip
_AMERICAN = (("or", "our"), ("ter", "tre"), ("ize", "ise"), ("izer", "iser"), ("ization", "isation"), ("ense", "ence"))
_CHINESE_AFFIXES = re.compile("^(?:我的|我们的)|(?:们|儿)$")
_AS_TOPIC = ("noun", "name", "adjective", "verb")  # the likelier kind of topic first: "fly", "bear", "light"

_Listing = tuple[Sense, int, int, bool]  # a sense, its place in the word, the meaning's in the sense, and if narrowed


def _key(text: str) -> str:
    return text.casefold().replace("-", " ")


@cache
def _index(language: str) -> dict[str, list[_Listing]]:
    index = defaultdict(list)
    previous, sense_place = "", 0
    for sense in all_senses():
        previous, sense_place = sense.word, sense_place + 1 if sense.word == previous else 0
        for place, meaning in enumerate(sense.meanings(language) if sense.part_of_speech != "particle" else ()):
            key = _key(meaning)
            if " and " in key and sense.stanzas < STANZAS_OF_A_TOPIC:
                continue  # "sun and moon" is better asked for as two topics than as ཉི་ཟླ
            index[key].append((sense, sense_place, place, False))
            if " (" in key:
                index[key.partition(" (")[0]].append((sense, sense_place, place, True))
    return dict(index)


def _unusualness(listing: _Listing) -> tuple[int, ...]:
    """Ties keep the order of the file, which has everyday words first."""
    sense, sense_place, place, is_narrowed = listing
    is_topic = sense.stanzas >= STANZAS_OF_A_TOPIC and sense_place == 0
    kind = _AS_TOPIC.index(sense.part_of_speech) if sense.part_of_speech in _AS_TOPIC else len(_AS_TOPIC)
    return (
        sense.is_elevated,
        is_narrowed,
        not is_topic,
        kind,
        sense_place > 0,
        is_topic and place > 0,
        -sense.stanzas * is_topic,
    )


def _english_keys(text: str) -> Iterator[str]:
    whole = _BETWEEN_WORDS.sub(" ", text.casefold().replace("’", "'")).strip(" .!?")
    for key in (whole, _DETERMINER.sub("", whole)):
        singulars = [key, *(key.removesuffix(old) + new for old, new in _ENDINGS if key.endswith(old))]
        yield from (singular for singular in singulars if singular == key or len(singular) > 2 or singular == "ox")
        long_enough = (word for word in singulars if len(word) > 3)  # `sor` and `nor` are Wylie
        yield from (
            word.removesuffix(old) + new for word in long_enough for old, new in _AMERICAN if word.endswith(old)
        )
        yield key.replace(" ", "")


@cache
def simplified(text: str) -> str:
    from opencc import OpenCC

    return OpenCC("tw2s").convert(text)


def _chinese_keys(text: str) -> Iterator[str]:
    yield (text := text.strip(" 。！？.!?"))
    yield (text := simplified(text))
    yield _CHINESE_AFFIXES.sub("", text)
    yield text + "子"


def language_of(text: str) -> str:
    return "zh" if HAN.search(text) else "en"


def tibetan_for(text: str) -> list[Sense]:
    """The senses that an English or Chinese word names, one for each Tibetan word, the usual one first."""
    language = language_of(text)
    index = _index(language)
    for key in _chinese_keys(text) if language == "zh" else _english_keys(text):
        if key in index:
            found: dict[str, Sense] = {}
            for sense, *_ in sorted(index[key], key=_unusualness):
                found.setdefault(sense.word, sense)
            return list(found.values())
    return []


def nearest(text: str) -> list[str]:
    """Known words that look like an unknown English or Chinese one, or are part of it."""
    if language_of(text) == "zh":
        return get_close_matches(simplified(text), _index("zh"), _NEAREST, cutoff=0.4)
    key = _key(text)
    known = [word for word in _index("en") if "(" not in word]
    parts = [word for word in known if len(word) > 3 and (key.startswith(word) or key.endswith(word))]
    alike = get_close_matches(key, known, _NEAREST, cutoff=0.5)
    return list(dict.fromkeys([*alike[:2], *parts, *alike]))[:_NEAREST]
