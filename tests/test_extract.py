"""Finding stanzas in text."""

import re
import textwrap
from collections import Counter
from pathlib import Path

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


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name.startswith(("wylie", "acip"))])
def test_a_long_transliterated_book(layout):
    assert found("\n".join([LAYOUTS[layout] + " //" * (layout == "wylie wrapped")] * 8)) == STANZAS * 8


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
        ("garbled", "".join(MOON).replace("ཟེར", "ངལྕགསཙྪཡུ")),
        ("garbled", "".join(SPRING).replace("སྐྱིད", "སྐྱྀད")),
        ("list of names", "ཚེ་རིང་དོན་གྲུབ་རྒྱ་མཚོ། བློ་བཟང་ཕུན་ཚོགས་རྡོ་རྗེ། མཁན་པོ་ངག་དབང་ཆོས་འཕེལ། རྫོང་དཔོན་བསོད་ནམས་དར་རྒྱས།"),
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


def paged(rows, size, foot="{}", head="ཟླ་བའི་གླུ་ཡི་ཕྱོགས་བསྒྲིགས།"):
    pages = [rows[at : at + size] for at in range(0, len(rows), size)]
    return "".join("\n".join([head, *page, foot.format(number), "\n\n"]) for number, page in enumerate(pages, 57))


SCANS = {
    "stray row": "\n".join([*LINES[:2], "ཀྱི", *LINES[2:]]),
    "specks": "".join(f"{line}\n{speck}\n" for line, speck in zip(LINES, ["་", "1:|:ཀ", "p", "། །"] * 4, strict=True)),
    "stray tail": "\n".join([LINES[0], LINES[1] + " ཀྱི་", *LINES[2:]]),
    "tails": "".join(
        f"{line} {tail}\n" for line, tail in zip(LINES, ["ས་ ནང་", "21:|", "ང་། །", "ལ"] * 4, strict=True)
    ),
    "margins": "\n་\n".join(f"ཎྞཾ {line}" for line in LINES),
    "gaps": "\n་\n".join(LINES).replace("མཚོ", "མ ཚོ").replace("ཟེར", "ཟེ ར "),
    **{f"pages of {size}": paged(LINES, size) for size in (3, 5, 7)},
    "dashed page numbers": paged(LINES, 6, "- {} -", ""),
    "a head in the metre": paged(LINES, 5, head="ཟླ་བའི་གླུ་ཡི་ཕྱོགས་བསྒྲིགས་མ།"),
    "wrapped pages": paged(wrapped_at_tshegs(60).split("\n"), 3),
    "heading with a tsheg": "དཔེར་ན་\n" + "\n".join(LINES),
    "lettered": "".join(f"{'ཀཁགང'[at % 4]}༽ {line}\n" for at, line in enumerate(LINES)),
    "title marks": RUNNING.replace("ཟླ་བ་", "《ཟླ་བ་》"),
    "no shad after nga": "\n".join(LINES).replace("ཞིང་། །", "ཞིང་"),
    "abbreviations": RUNNING.replace("སེམས", "སེཾས").replace("གཟུགས", "གཟུཊ").replace("ཐམས་ཅད", "ཐཾད"),
    "a lost tsheg": RUNNING.replace("འོད་ཟེར", "འོདཟེར").replace("ནམ་མཁའི", "ནམཁའི"),
}


@pytest.mark.parametrize("scan", SCANS)
def test_the_same_verse_however_it_was_scanned(scan):
    assert found(SCANS[scan]) == STANZAS


def test_a_refrain_is_no_running_head():
    stanzas = [[*stanza[:3], MOON[3]] for stanza in (MOON, SPRING, MOTHER)]
    assert found("".join(f"{at}\n" + "\n".join(stanza) + "\n" for at, stanza in enumerate(stanzas, 1))) == stanzas


@pytest.mark.parametrize("before", ["\n", "{}\n", "\n({})\n", "{}. "])
def test_no_stanza_spans_two_songs(before):
    songs = [MOON[:2], SPRING, [*MOON[2:], MOON[0]], MOTHER, MOON[1:3], MOON[::3]]
    assert found("".join(before.format(at) + "\n".join(song) + "\n" for at, song in enumerate(songs, 1))) == [
        SPRING,
        MOTHER,
    ]


def test_a_song_starts_where_its_lines_start_to_answer_each_other():
    song = ["གངས་རི་མཐོན་པོའི་རྩེ་ན། །", "སེང་གེ་དཀར་མོ་འདུག་གོ། །", "གངས་རི་འགྱུར་བ་མེད་ན། །", "སེང་གེ་སེམས་པ་སྐྱིད་དོ། །"]
    assert found("\n".join(["ཆུ་མོ་ཐུར་ལ་འབབ་དུས། །", "ཉ་མོ་གྱེན་ལ་རྒྱུག་སོང་། །", *song])) == [song]


def test_proverbs_of_two_lines_are_not_paired_into_stanzas():
    pairs = [
        ("རྟ་ལ་སྒ་མེད་ཞོན་དཀའ། །", "མི་ལ་གྲོགས་མེད་འཚོ་དཀའ། །"),
        ("ཆུ་ཆེན་ཟམ་པས་སྒྲོལ་ཐུབ། །", "དོན་ཆེན་གྲོས་ཀྱིས་སྒྲུབ་ཐུབ། །"),
        ("ཤིང་གི་རྩ་བ་ས་རེད། །", "གཏམ་གྱི་རྩ་བ་བདེན་རེད། །"),
        ("ཁ་ཡིས་མང་པོ་མ་བཤད། །", "ལག་པས་མང་པོ་མ་ལེན། །"),
    ]
    dropped = Counter()
    assert found("\n".join(line for pair in pairs for line in pair), dropped) == []
    assert +dropped == {"separate sayings": 8}


def test_a_long_line_may_lack_a_foot():
    lines = ["ཡིད་འོང་མཛེས་པའི་" + line for line in SPRING[:3]]
    (stanza,) = find_stanzas("".join([*lines, "ཡིད་འོང་" + SPRING[3]]), "", Counter())
    assert (stanza.metre, stanza.irregular) == (11, 4)


@pytest.mark.parametrize(
    "name",
    [
        "ocr-abbreviation",
        "ocr-stray-row",
        "ocr-stray-tail",
        "title-tsheg",
        "wylie-title",
        "tibetan-title-wylie-poem",
        "wylie-with-phonetics",
        "wylie-no-slash",
        "wylie-soft-breaks",
        "caps",
        "visarga",
    ],
)
def test_one_stanza_as_people_type_or_scan_it(name):
    (stanza,) = found((Path(__file__).parent / "faults" / f"{name}.txt").read_text())
    assert [len(syllables(line)) for line in stanza] == [7] * 4
    assert "ཊ" not in stanza[1]
