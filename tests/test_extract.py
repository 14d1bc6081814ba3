"""Finding stanzas in text."""

import re
import textwrap
from collections import Counter

import pytest
from pyewts.ACIP import EWTStoACIPContent
from verses import HORSE, LINES, MOON, MOTHER, PROSE, SPRING, STANZAS

from tibpoem_fairseq.extraction.extract import find_stanzas
from tibpoem_fairseq.script.lines import syllables, write_line
from tibpoem_fairseq.script.wylie import to_unicode, to_wylie

BARE = [line.rstrip("་། ") for line in LINES]
WYLIE = [to_wylie(syllables(line)) for line in LINES]
RUNNING = "".join(LINES)


def found(text, dropped=None):
    stanzas = find_stanzas(to_unicode(text), "", Counter() if dropped is None else dropped)
    return [list(map(write_line, stanza.lines)) for stanza in stanzas]


def wrapped_at_tshegs(width):
    return (
        "\n".join(textwrap.wrap(RUNNING.replace(" ", "\0").replace("་", "་ "), width))
        .replace(" ", "")
        .replace("\0", " ")
    )


LAYOUTS = {
    "running": RUNNING,
    "among prose": PROSE + RUNNING + PROSE,
    "rows": "\n".join(LINES),
    "windows": "\r\n".join(LINES),
    "old mac": "\r".join(LINES),
    "line separators": "\u2028".join(LINES),
    "double spaced": "\n\n".join(LINES),
    "no shads": "\n".join(BARE),
    "no shads, tshegs": "་\n".join(BARE),
    "single shads": "། ".join(BARE),
    "indented": "".join(f"\t {line}  \n" for line in LINES),
    "numbered": "".join(f"{at}. {line}\n" for at, line in enumerate(LINES, 1)),
    "numbered stanzas": "".join(f"༼{'༡༢༣༤'[at]}༽ {''.join(stanza)}\n" for at, stanza in enumerate(STANZAS)),
    "titled": "༄༅། །ཟླ་བའི་གླུ་བཞུགས་སོ། །\nFour songs\n\n" + "\n".join(LINES),
    "titled in metre": "ཟླ་བའི་གླུ་ཆུང་ཞེས་བྱ་བ\n\n" + "\n".join(LINES),
    "translated": "".join(f"{line}\nThe moon (so they say) has risen, 2 times.\n" for line in LINES),
    "translated, no shads": "".join(f"{line}\n月亮升起来了。\n" for line in BARE),
    "no-break spaces": RUNNING.replace(" ", "\xa0"),
    "zero-width spaces": RUNNING.replace("་", "་\u200b"),
    "spaces after tshegs": RUNNING.replace("་", "་ "),
    "spaces for tshegs": "".join(re.sub("(་[^་]+)་", r"\1 ", line) + " ། " for line in BARE),
    "gter shad": "༔ ".join(BARE) + "༔",
    "visarga": "ཿ ".join(BARE) + "ཿ",
    "page marks": wrapped_at_tshegs(50).replace("\n", "\n[7a.2]"),
    **{f"wrapped at {width}": wrapped_at_tshegs(width) for width in (25, 40, 72)},
    **{
        f"cut at {width}": "\n".join(RUNNING[at : at + width] for at in range(0, len(RUNNING), width))
        for width in (31, 40, 64, 80)
    },
    "wylie": "/ /".join(WYLIE) + "//",
    "wylie rows": "\n".join(WYLIE),
    "wylie wrapped": textwrap.fill(" // ".join(WYLIE), 50),
    "wylie translated": "".join(f"{line} /\nOver the mountains, the evening moon has risen.\n" for line in WYLIE),
    "acip": "@001A " + ", ,".join(map(EWTStoACIPContent, WYLIE)) + ",,",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_same_verse_however_it_is_laid_out(layout):
    assert found(LAYOUTS[layout]) == STANZAS


def test_lines_are_counted_as_poets_do():
    stanza = ["པདྨ་དཀར་པོ་མཚོ་ལ་འཁྲུངས། །", *MOON[1:3], "བདག་གི་སེམས་ལ་དགའ་བའོ། །"]
    assert found("".join(stanza)) == [stanza]


def test_a_lost_shad_is_restored():
    assert found(RUNNING.replace("ཤར། །", "ཤར་")) == STANZAS


@pytest.mark.parametrize("place", range(4))
def test_one_irregular_line_keeps_its_stanza_and_the_others_in_step(place):
    damaged = [*SPRING[:place], "ཡང་" + SPRING[place], *SPRING[place + 1 :]]
    stanzas = list(find_stanzas("".join(MOON + damaged + MOTHER), "", Counter()))
    assert [list(map(write_line, stanza.lines)) for stanza in stanzas] == [MOON, damaged, MOTHER]
    assert [stanza.irregular for stanza in stanzas] == [0, place + 1, 0]


def test_a_badly_damaged_line_loses_only_its_stanza():
    assert found("".join([*MOON, SPRING[0], "མེ་ཏོག་ཁ་ཕྱེ། །", *SPRING[2:], *MOTHER])) == [MOON, MOTHER]


def test_a_stanza_starts_where_its_sentence_does():
    assert found("".join(["ཞེས་པའི་དོན་ལ་འདི་སྐད་དུ། །", *SPRING, *MOTHER])) == [SPRING, MOTHER]


@pytest.mark.parametrize(
    ("reason", "text"),
    [
        ("litany", "".join(f"{word}་ནི་རྟག་པ་མ་ཡིན་ནོ། །" for word in "ཤིང རྡོ ཆུ རླུང".split())),
        ("mantra", "ཨོཾ་ཧཱུྃ་ཧྲཱི་ཏྲཱཾ་ཨཱ་ཧཱུྃ་ཕཊ། ཀི་ལི་ཧཱུྃ་ཛ་ཧཱ་ཧཱ་ཧོ། ཏཱ་རེ་ཏུ་རེ་མ་མ་ཧཱུྃ། ས་མ་ཡ་ཧཱུྃ་ཕཊ་སྭཱ་ཧཱ།"),
        ("garbled", "".join(MOON).replace("ཟེར", "ཟེརའཕ")),
        ("garbled", "".join(SPRING).replace("གྱིས", "གྱེས")),
        ("prose rhythm", "ཁོ་རང་གི་ཁྱིམ་དུ་སོང་ནས། ཨ་ཕས་ཀྱང་ཇ་བསྐོལ་ཞིང་བླུགས། གཞན་རྣམས་ནི་ཕྱི་ནས་ལོག་སྟེ། ཚང་མ་ལ་ཁྱིམ་གྱི་ཟས་བྱིན།"),
    ],
)
def test_what_is_not_verse_is_dropped_with_its_reason(reason, text):
    dropped = Counter()
    assert found(text, dropped) == []
    assert +dropped == {reason: 4}


def test_works_and_sequence_are_recorded():
    stanzas = find_stanzas("{D1}" + "".join(MOON + SPRING) + "{D2}" + "".join(HORSE), "volume", Counter())
    assert [(stanza.work, stanza.follows, stanza.metre) for stanza in stanzas] == [
        ("D1", False, 7),
        ("D1", True, 7),
        ("D2", False, 9),
    ]
