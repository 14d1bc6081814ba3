import random

import pytest
from verses import LINES

from tibpoem_fairseq.errors import InputError
from tibpoem_fairseq.script.lines import split_lines, syllables, write_line
from tibpoem_fairseq.script.syllable import (
    Spelling,
    attested,
    bare_root,
    emphasised,
    final_letter,
    normalise,
    spelling,
    without_affix,
)
from tibpoem_fairseq.script.typed import read_topics, read_word
from tibpoem_fairseq.script.wylie import to_unicode, to_wylie

NATIVE = sorted(syllable for syllable in attested() if spelling(syllable) == Spelling.NATIVE)


def spaced(text):
    return [" ".join(line) for line in split_lines(text)]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("བདེ་བར་ཤོག ཉི་མ་ཤར།", ["བདེ བར ཤོག", "ཉི མ ཤར"]),
        ("བདེ་བར་ཤོག\nཉི་མ་ཤར།", ["བདེ བར ཤོག", "ཉི མ ཤར"]),
        ("ༀ་མ་ཎི", ["ཨོཾ མ ཎི"]),
        ("ཨོཾ་མ་ཎི", ["ཨོཾ མ ཎི"]),
        ("ཨཱཿཧཱུྃ", ["ཨཱཿ ཧཱུྃ"]),
        ("རྒྱལ་པོའིའོ།།", ["རྒྱལ པོའིའོ"]),
        ("སྣང༌། །སྣང་། །སྣང།།", ["སྣང"] * 3),
        ("བསྟ༵ན་འཛི༵ན", ["བསྟན འཛིན"]),
        ("ཟླ་བ་ཤར། ཉི་མ་ནུབ", ["ཟླ བ ཤར", "ཉི མ ནུབ"]),
        ("ཟླ་བ་ཤར། ཉི་མ་ནུབ The sun sets.", ["ཟླ བ ཤར", "ཉི མ ནུབ"]),
        ("ཟླ་བ་ཤརཿ ཉི་མ་ནུབ༔", ["ཟླ བ ཤར", "ཉི མ ནུབ"]),
        ("༄༅། །ཟླ་་བ་\n[12b.3]{D7}(ཤང,ཤར)། །", ["ཟླ བ ཤར"]),
        ("ཟླ་བ་་\n༄#། །ཤར། །", ["ཟླ བ ཤར"]),
        ("ཟླ་aབ་ཤར། །", ["ཟླ བ ཤར"]),
        ("ཟླ་བ འི འོད ལ དགའ །", ["ཟླ བའི འོད ལ དགའ"]),
        ("རྩཝ་སྔོན", ["རྩྭ སྔོན"]),
        ("ཀ\u0f74\u0f71 །", ["ཀ\u0f71\u0f74"]),
    ],
)
def test_lines(text, lines):
    assert spaced(text) == lines


@pytest.mark.parametrize(
    ("typed", "word"),
    [("dwags", "དྭགས"), ("g.yu", "གཡུ"), ("pad+ma", "པདྨ"), ("padma", "པདྨ"), ("zla ba", "ཟླ བ"), ("ZLA BA", "ཟླ བ"),
     ("rdo-rje", "རྡོ རྗེ"), ("pa’i", "པའི"), ("\ufeffཟླ་\u200bབ།\xa0", "ཟླ བ"), ("Zla ba", "ཟླ བ"), ("Nyi ma", "ཉི མ")],
)  # fmt: skip
def test_typed_words(typed, word):
    assert " ".join(read_word(typed)) == word


@pytest.mark.parametrize("typed", ["moon", "Tashi", "月亮", "", "123", "།", "love"])
def test_other_languages_are_not_transliterated(typed):
    with pytest.raises(InputError, match="neither Tibetan nor Wylie"):
        read_word(typed)


def test_a_word_in_two_scripts_is_refused():
    with pytest.raises(InputError, match="mixes"):
        read_word("ཟླ་བ moon")


@pytest.mark.parametrize("typed", ["ཟླ་བ, ཉི་མ", "ཟླ་བ། ཉི་མ།", "ཟླ་བ ཉི་མ", "zla ba,nyi ma", "ཟླ་བ，nyi ma"])
def test_several_topics(typed):
    assert read_topics(typed) == [("ཟླ", "བ"), ("ཉི", "མ")]


def test_english_is_not_wylie():
    assert to_unicode("The moon rose over the lake, and a man sang to his son.\nSo it was, long ago.") == ""


@pytest.mark.parametrize(
    ("last", "written"),
    [("ཤར", "ཤར། །"), ("སྣང", "སྣང་། །"), ("ངོ", "ངོ་། །"), ("ཤོག", "ཤོག །"), ("ཀ", "ཀ །"), ("གོ", "གོ། །")],
)
def test_line_endings(last, written):
    assert write_line([last]) == written


@pytest.mark.parametrize(
    ("syllable", "final", "root", "marked"),
    [("དག", "ག", "ད", "ད༵ག"), ("དགའ", "", "", "དག༵འ"), ("གངས", "ས", "ག", "ག༵ངས"), ("བདག", "ག", "", "བད༵ག"),
     ("མ", "", "མ", "མ༵"), ("པའི", "", "པ", "པ༵འི"), ("བསྟན", "ན", "", "བསྟ༵ན"), ("འཛིན", "ན", "", "འཛི༵ན"),
     ("ཀུན", "ན", "ཀ", "ཀུ༵ན"), ("ཀྱང", "ང", "", "ཀྱ༵ང"), ("དགུ", "", "", "དགུ༵"), ("མངས", "ས", "མ", "མ༵ངས")],
)  # fmt: skip
def test_letters(syllable, final, root, marked):
    assert (final_letter(syllable), bare_root(syllable), emphasised(syllable)) == (final, root, marked)


def test_fused_particles_come_off():
    assert [without_affix(one) for one in ("བའི", "མཁའི", "དགའོ", "བཀྲའི", "པོའིའོ", "འོད")] == [
        "བ",
        "མཁའ",
        "དགའ",
        "བཀྲ",
        "པོ",
        "འོད",
    ]


def test_spelling():
    assert [spelling(one) for one in ("བསྒྲུབས", "པདྨ", "ཧཱུྃ", "ཤོགཉི", "ཟླླིུ")] == [0, 1, 1, 2, 2]


@pytest.mark.parametrize("seed", range(20))
def test_what_is_written_is_read_back(seed):
    chance = random.Random(seed)
    lines = [tuple(chance.choices(NATIVE, k=chance.randint(3, 15))) for _ in range(8)]
    assert split_lines(chance.choice(["", " ", "\n", "\r\n"]).join(map(write_line, lines))) == lines
    assert split_lines(to_unicode(" // ".join(map(to_wylie, lines)))) == lines


@pytest.mark.parametrize("seed", range(20))
def test_any_text_gives_normal_syllables(seed):
    chance = random.Random(seed)
    alphabet = [*map(chr, range(0x0F00, 0x0FDB)), *" \n\r\t\xa0\u200b\0([{,}])aZ9月"]
    text = "".join(chance.choices([*alphabet, *"་" * 40], k=2000))
    found = [syllable for line in split_lines(text) for syllable in line]
    assert found
    assert all(syllable and not set(syllable) & set("་། \n\0") for syllable in found)
    assert all(normalise(syllable) == syllable for syllable in found if spelling(syllable) != Spelling.WRONG)


def test_the_short_way_to_syllables_agrees_with_the_long():
    assert [syllables(line) for line in LINES] == split_lines("\n".join(LINES))
