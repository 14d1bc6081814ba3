import random

import pytest
from verses import MOON

from tibpoem_fairseq.errors import InputError
from tibpoem_fairseq.prosody.edges import may_close_sentence, place_evidence
from tibpoem_fairseq.prosody.feet import feet, in_feet, stumbles
from tibpoem_fairseq.prosody.forms import OPEN, read_acrostic, read_template
from tibpoem_fairseq.prosody.metre import BEAT, beat_range, from_beats, to_beats
from tibpoem_fairseq.prosody.particles import correction
from tibpoem_fairseq.script.lines import syllables
from tibpoem_fairseq.script.syllable import LETTERS, attested


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("ཟླ་བའི་འོད", [3]),
        ("དེའང་ཡིན", [2]),
        ("རྟེའུ་ཆུང", [2, 3]),
        ("བྱ་བའོ", [2, 3]),
        ("ཆུའམ་མེ", [2, 3]),
        ("པདྨ་དཀར", [2, 3]),
        ("འོད", [1]),
    ],
)
def test_counts(text, counts):
    assert list(beat_range(syllables(text))) == counts


def test_a_loan_takes_the_spare_beat_before_a_fused_particle():
    assert to_beats(syllables("པདྨ་རྟེའུ་ཡིན"), 4) == ["པདྨ", BEAT, "རྟེའུ", "ཡིན"]


def test_any_possible_count_can_be_met():
    chance, known = random.Random(0), sorted(attested())
    for _ in range(300):
        line = tuple(chance.choices(known, k=7))
        for metre in beat_range(line):
            assert len(beats := to_beats(line, metre)) == metre
            assert from_beats(beats) == line


def test_feet():
    assert [feet(metre) for metre in (6, 7, 8, 9)] == [(2, 2, 2), (2, 2, 3), (1, 2, 2, 3), (2, 2, 2, 3)]
    assert in_feet(syllables(MOON[0])) == [["ནམ", "མཁའི"], ["ལམ", "དུ"], ["ཟླ", "བ", "ཤར"]]
    assert stumbles(syllables("ཟླ་འོད་ཀྱིས་གངས་རི་ལ་ཕོག")) == [2]


@pytest.mark.parametrize(
    ("words", "right"),
    [("བདག ཀྱི སེམས", "གི"), ("ཆོས གི དོན", "ཀྱི"), ("ལམ ཀྱིས འགྲོ", "གྱིས"), ("ཆུ གི ནང", "ཡི"), ("དགའ ཀྱི ངང", "ཡི"),
     ("ནང ཏུ སོང", "དུ"), ("རྟག དུ དགའ", "ཏུ"), ("ལམ ཀྱང མེད", "ཡང"), ("སོང ཏེ ལོག", "སྟེ"), ("ཡིན སྟེ དེ", "ཏེ"), ("ལུས ཅིང ལོག", "ཤིང"),
     ("ཡུལ སུ འགྲོ", "དུ"), ("ཡིན ངམ ཟེར", "ནམ"), ("ཆོས ཞིག བྱ", "ཤིག"), ("ཡིན སོ", "ནོ"), ("ཡོད ནམ", "དམ"), ("ཡིན སོ སོར", None),
     ("གཞན སུ ཡོད", None), ("ཡུལ སུ ཞིག", None), ("ལུས ཞིག ནས", None), ("ཡོད ནམ མཁའ", None), ("ཐོག ཞིག གསོ", None), ("ཨ ཅེས ཟེར", None), ("དཀར སོ", None),
     ("ཀུན ཏུ བཟང", None), ("འོན ཀྱང དེ", None), ("བདག དེ ལ", None), ("ཆོས ཡང ཡང", None), ("ལག ཤིང ལ", None), ("ང ཀྱི ཧུད", None),
     ("སྨན གི ཝང", None), ("ཆོས གྱིས ཤིག", None), ("ནག ཡི གེ", None), ("ཚོགས དུ མའི", None), ("པདྨ གྱི འདབ", None)],
)  # fmt: skip
def test_particles(words, right):
    assert correction(*[*words.split(), None][:3]) == right


def test_sentence_ends():
    assert [may_close_sentence(last) for last in ("ཡིན", "ཤོག", "དང", "པའི", "ནས")] == [True, True, False, False, False]
    first, _, _, fourth = place_evidence(syllables("བདེ་བ་དང་ནི་ལྡན་པར་ཤོག"))
    assert fourth > first + 1


@pytest.mark.parametrize(
    ("row", "slots"),
    [("ཟླ་བ་*", "ཟླ བ _ _ _ _ _"), ("_ _ _ _ ལྟ་བུར་གསལ", "_ _ _ _ ལྟ བུར གསལ"), ("____ལྟ་བུར་གསལ། །", "_ _ _ _ ལྟ བུར གསལ"),
     ("zla ba *", "ཟླ བ _ _ _ _ _"), ("* ཟླ་བ *", "_ _ ཟླ བ _ _ _"), ("_་_་ཟླ་བ་_་_་_", "_ _ ཟླ བ _ _ _"), ("པདྨ *", "པདྨ <+> _ _ _ _ _"),
     ("1. ཟླ་བ\xa0＊", "ཟླ བ _ _ _ _ _"), ("\ufeff*", "_ _ _ _ _ _ _")],
)  # fmt: skip
def test_template_rows(row, slots):
    (read,) = read_template(row)
    assert read.slots(7) == slots.split()


@pytest.mark.parametrize("between", ["\n", "\r\n", "\r", "\\n", "", " "])
def test_template_lines_may_be_divided_in_any_way(between):
    rows = read_template(between.join([MOON[0], MOON[1], "མཚོ་ *"]))
    assert [row.slots(7).count(OPEN) for row in rows] == [0, 0, 6]


def test_empty_rows_are_open_lines_but_not_between_stanzas():
    assert [row.is_whole for row in read_template(f"\n{MOON[1]}\n\n{MOON[3]}\n\n{MOON[0]}\n")] == [
        False,
        True,
        False,
        True,
        True,
    ]


def test_a_row_of_another_length_is_refused():
    with pytest.raises(InputError, match="has 2 syllables, but the metre is 7"):
        read_template("ཟླ་བ")[0].slots(7)


@pytest.mark.parametrize(
    ("typed", "starts", "are_letters"),
    [("ཀ་ཁ་ག་ང", "ཀཁགང", True), ("ཀཁགང", "ཀཁགང", True), ("ཀ ཁ ག ང", "ཀཁགང", True), ("ka kha ga nga", "ཀཁགང", True), ("k, kh", "ཀཁ", True),
     ("ka-bshad", LETTERS, True), ("ཀ་བཤད།", LETTERS, True), ("bkra shis bde legs", ["བཀྲ", "ཤིས", "བདེ", "ལེགས"], False),
     ("ཟླ་བ", ["ཟླ", "བ"], False), ("བདག", ["བདག"], False), ("གསལ", ["གསལ"], False)],
)  # fmt: skip
def test_acrostics(typed, starts, are_letters):
    assert read_acrostic(typed) == (tuple(starts), are_letters)
