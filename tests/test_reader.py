"""One reader for whatever is typed: no letter is changed or lost without a word."""

import random
import re
import resource
from collections import Counter
from pathlib import Path

import pytest
from running import run
from verses import LINES, MOON

from tibpoem_fairseq.documents.topics_file import read_topic_rows
from tibpoem_fairseq.errors import InputError
from tibpoem_fairseq.prosody.forms import read_template
from tibpoem_fairseq.prosody.scansion import scan, scan_rows
from tibpoem_fairseq.script.lines import syllables, write_word
from tibpoem_fairseq.script.pronunciation import pronounce
from tibpoem_fairseq.script.syllable import Spelling, attested, spelling
from tibpoem_fairseq.script.typed import read_lines, read_word
from tibpoem_fairseq.script.wylie import is_wylie, to_wylie
from tibpoem_fairseq.words.reading import read_topics

FAULTS = Path(__file__).parent / "faults"
NATIVE = sorted(syllable for syllable in attested() if spelling(syllable) == Spelling.NATIVE)


@pytest.mark.parametrize(
    ("typed", "word"),
    [("Mar", "མར"), ("Ming", "མིང"), ("De ring", "དེ་རིང"), ("A ma", "ཨ་མ"), ("Mar pa", "མར་པ"), ("Tshe Ring", "ཚེ་རིང"),
     ("rje Mar pa dang Na ro", "རྗེ་མར་པ་དང་ན་རོ"), ("rDo rje", "རྡོ་རྗེ"), ("paN+Di ta", "པཎྜི་ཏ"), ("oM ma Ni pad+me", "ཨོཾ་མ་ཎི་པདྨེ"),
     ("DA ki", "ཌཱ་ཀི"), ("TSE RING", "ཚེ་རིང"), ("G-YU", "གཡུ"), ("ri dvags", "རི་དྭགས"), ("ratna", "རཏྣ"), ("na maH", "ན་མཿ"),
     ("ན་མཿ", "ན་མཿ"), ("དུཿཁ", "དུཿཁ"), ("ཪྡོ་ཪྗེ", "རྡོ་རྗེ"), ("《ཟླ་བ》", "ཟླ་བ")],
)  # fmt: skip
def test_words(typed, word):
    assert write_word(read_word(typed)) == word


def test_every_syllable_is_read_with_or_without_a_capital():
    for syllable in NATIVE:
        spelt = to_wylie([syllable])
        assert read_word(spelt) == read_word(spelt[0].upper() + spelt[1:]) == (syllable,)


@pytest.mark.parametrize("typed", ["Mountain", "Moon", "lama", "nyima", "zla bö", "zla ba moon", "Milarepa", "zla 月"])
def test_what_is_not_wylie_is_refused_whole(typed):
    assert not is_wylie(typed)
    with pytest.raises(InputError, match="neither Tibetan nor Wylie"):
        read_word(typed)


@pytest.mark.parametrize("typed", ["ཟླ་བ (ཉི་མ)", "ཟླ་xyབ", "moon ཟླ་བ", "དག\xa0ོས", "ཟླ་བ། 月"])
def test_no_part_of_a_word_is_left_out(typed):
    with pytest.raises(InputError):
        read_word(typed)


@pytest.mark.parametrize(
    ("typed", "topics"),
    [(["rta, ba"], "རྟ བ"), (["rta,", "ba"], "རྟ བ"), (["zla", "ba", "rta"], "ཟླ་བ རྟ"), (["ཟླ", "བ"], "ཟླ་བ"), (["ཟླ་ བ"], "ཟླ་བ"),
     (["ཟླ་བ་ མེ་ཏོག"], "ཟླ་བ མེ་ཏོག"), (["ཟླ་བ (ཉི་མ)"], "ཟླ་བ ཉི་མ"), (["me tog", "mo"], "མེ་ཏོག མོ")],
)  # fmt: skip
def test_topics(typed, topics):
    assert [reading.word for reading in read_topics(typed)] == topics.split()


@pytest.mark.parametrize("between", ["/", " / ", "//", "། ", "༔"])
def test_a_template_and_a_poem_are_divided_alike(between):
    lines = [syllables(MOON[0]), syllables(MOON[3])]
    text = between.join(map(write_word, lines))
    assert [row.pieces for row in read_template(text)] == lines == list(map(syllables, scan(text)[0].lines))


@pytest.mark.parametrize("line", ["ཀྱེ་མ། འཁོར་བའི་སེམས་ཅན་རྣམས། །", "ན་མཿ ཤྲཱི་གུ་རུ་ལ་འདུད། །"])
def test_a_cry_is_part_of_its_line(line):
    assert list(map(len, read_lines(line))) == [7]
    assert scan("\n".join([line, *MOON[1:]]))[0].counts == [7] * 4


@pytest.mark.parametrize(
    ("name", "text", "topics"),
    [
        ("header.csv", None, ["ཟླ་བ", "ཆར་པ"]),
        ("numbered.csv", None, ["ཟླ་བ", "ཆར་པ"]),
        ("quoted-empty.csv", None, ["ཟླ་བ, ཆར་པ", "me tog"]),
        ("a.csv", "བརྗོད་བྱ།\nཟླ་བ\n", ["ཟླ་བ"]),
        ("a.csv", "Term 1;;\nNo.;Topic;Meaning\n1;ཉི་མ;sun\n;;\n2;khyi;dog\n", ["ཉི་མ", "khyi"]),
        ("a.csv", "ཟླ་བ,moon\nཁྱི,dog\n", ["ཟླ་བ", "ཁྱི"]),
        ("a.tsv", "zla ba\tཟླ་བ\nkhyi\tཁྱི\n", ["ཟླ་བ", "ཁྱི"]),
        ("a.csv", "ཟླ་བ,nyi ma\n", ["ཟླ་བ, nyi ma"]),
        ("a.txt", "ཟླ་བ, rta\n\nme tog\n", ["ཟླ་བ, rta", "me tog"]),
    ],
)
def test_topics_files(name, text, topics, tmp_path):
    (tmp_path / name).write_text(text or (FAULTS / name).read_text())
    assert list(read_topic_rows(tmp_path / name).values()) == topics


def test_a_gloss_that_is_also_wylie_is_not_guessed_at():
    with pytest.raises(InputError, match="'sun' may be a gloss or a topic in Wylie"):
        read_topic_rows(FAULTS / "glosses.csv")


def test_pronunciation_is_whole_and_prints_nothing(capsys):
    assert pronounce(map(syllables, ["རི་དྭགས", "དྭངས", "དབྱིབས", "བཀྲ་ཤིས", "མེ་པདྨ"])) == "ridak dang yib tashi mépadma"
    assert all(pronounce([[syllable]]) for syllable in attested())
    assert capsys.readouterr().out == ""


def consonants(text):
    return Counter(re.findall("[ཀ-ཨ\u0f90-\u0fb8]", text))


def mistyped(chance):
    """A poem in both scripts, with slips, marks and other languages put in anywhere."""
    rows = [chance.choice([line, line, to_wylie(syllables(line)) + "//"]) for line in chance.sample(LINES, 8)]
    text = "\n".join(rows)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(text))
        extra = chance.choice([*"\n \xa0་།ཿ༔/《)(,7ཀི'aMxé月\x0b", "\n\n", "(ཟླ)", " moon ", "\nA row.\n", ""])
        text = text[:at] + extra + text[at + chance.choice([0, 0, 1]) :]
    return text


@pytest.mark.parametrize("seed", range(10))
def test_every_row_and_letter_is_accounted_for(seed):
    chance = random.Random(seed)
    for text in (mistyped(chance) for _ in range(40)):
        parts = scan(text)
        lines = [line for part in parts for line in part.lines]
        remarks = [remark for part in parts for remark in (*part.problems, *part.notes)]
        told = "".join([*lines, *(str(remark.arguments.get("text", "")) for remark in remarks)])
        assert not consonants(text) - consonants(told), text
        if not any(remark.kind in ("unread", "language", "spelling") for remark in remarks):
            spelt = Counter(re.findall("[b-df-z]", " ".join(to_wylie(syllables(line)) for line in lines).lower()))
            assert not Counter(re.findall("[b-df-z]", text.lower())) - spelt, text


@pytest.mark.parametrize("seed", range(5))
def test_a_word_in_latin_letters_is_refused_or_spelt_back(seed):
    chance = random.Random(seed)
    read = 0
    for _ in range(2000):
        typed = "".join(chance.choices("aaaeiouAbdgmMnNrRsStyl' ", k=chance.randint(1, 6)))
        if is_wylie(typed):
            read += 1
            letters = [re.sub("[^b-z]", "", text.lower()) for text in (typed, to_wylie(read_word(typed)))]
            assert letters[0] == letters[1] or typed.isupper(), typed
    assert read > 100


def test_an_editors_row_that_cannot_be_read_gets_a_remark():
    rows = scan_rows([MOON[0], "lo tok 'bras bu", "Over the mountains", "…"])
    assert [row and [problem.key for problem in row.problems] for row in rows] == [
        [],
        ["unread-words"],
        ["unread-row"],
        None,
    ]
    assert rows[1].lines == ["lo tok 'bras bu"]


def test_no_repetition_takes_quadratic_time():
    """This takes a few seconds; one quadratic pattern takes half a minute more."""
    script = f"""
from contextlib import suppress
from tibpoem_fairseq import InputError
from tibpoem_fairseq.prosody.forms import read_acrostic, read_template
from tibpoem_fairseq.prosody.scansion import scan
from tibpoem_fairseq.script.typed import read_topics
for unit in ["word ", " ", "'", "ག ", "a.", "1", "/ ", "ཀa", "(ཀ", "@#", "ཿ", "ཀ\\xa0", "_ག ཀ"]:
    for read in (scan, read_topics, read_template, read_acrostic):
        for start in ({MOON[0]!r} + "\\n", "ka "):
            with suppress(InputError):
                read(start + unit * (30_000 // len(unit)) + "ཀ")
"""
    run("python", "-c", script, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (20, 20)))
