import random
from pathlib import Path

import pytest
from running import run
from verses import HORSE, LINES, MOON, MOTHER, PROSE, SPRING, STANZAS

from tibpoem_fairseq.prosody.grouping import read_poem
from tibpoem_fairseq.prosody.remarks import MESSAGES
from tibpoem_fairseq.prosody.scansion import scan, scan_rows
from tibpoem_fairseq.script.lines import syllables, write_line
from tibpoem_fairseq.script.wylie import to_wylie


def problems(text, **options):
    return [
        (stanza.first_line + found.line - 1, found.kind)
        for stanza in scan(text, **options)
        for found in stanza.problems
    ]


@pytest.mark.parametrize(
    "text",
    ["\n".join(LINES), "".join(LINES), "\n\n".join(LINES), "༔ ".join(line.rstrip("། ") for line in LINES) + "༔",
     "\n".join(line.rstrip("་། ") for line in LINES), "\n".join(to_wylie(syllables(line)) + "//" for line in LINES),
     "".join(f"{line}\nA translation.\n" for line in LINES)],
)  # fmt: skip
def test_clean_verse_passes(text):
    assert [stanza.lines for stanza in scan(text)] == STANZAS
    assert problems(text) == []


@pytest.mark.parametrize(
    ("right", "wrong", "line", "kind", "message"),
    [
        ("ལམ་དུ", "ལམ་ཆེན་དུ", 1, "metre", "8 syllables, where the metre has 7"),
        ("བདག་གི", "བདག་ཀྱི", 4, "particle", "the particle is གི"),
        ("ཟེར", "ཟེརས", 2, "spelling", "ཟེརས"),
        ("སྣང་།", "སྣང།", 3, "punctuation", "སྣང་། །"),
        ("ཕོག །", "ཕོག། །", 2, "punctuation", "ཕོག །"),
        ("ཤར།", "ཤར་།", 1, "punctuation", "ཤར། །"),
        ("ཤར། །", "ཤར", 1, "punctuation", "no shad"),
    ],
)
def test_each_kind_of_problem(right, wrong, line, kind, message):
    (stanza,) = scan("\n".join(MOON).replace(right, wrong))
    (problem,) = stanza.problems
    assert (problem.line, problem.kind) == (line, kind)
    assert message in problem.message


@pytest.mark.parametrize("between", ["", "\n"])
def test_planted_metre_errors_are_found_where_they_are(between):
    chance = random.Random(0)
    for _ in range(60):
        lines = [list(syllables(line)) for line in LINES]
        at = chance.randrange(len(lines))
        lines[at][:1] = chance.choice([[], ["ཡང", lines[at][0]], ["ཡང", "ཡང", lines[at][0]]])
        assert [found for found in problems(between.join(map(write_line, lines))) if found[1] == "metre"] == [
            (at + 1, "metre")
        ]


def test_headings_and_prose_are_not_faulted():
    stanzas = scan("\n".join(["ཟླ་བའི་གླུ།", *MOON, PROSE, *HORSE]))
    assert [(stanza.metre, len(stanza.lines), stanza.problems) for stanza in stanzas] == [
        (None, 1, []),
        (7, 4, []),
        (None, 1, []),
        (9, 4, []),
    ]


def test_a_colophon_in_running_text_is_prose():
    colophon = "ཟླ་བའི་གླུ་ཆུང་ཞེས་བྱ་བ་འདི་ལས། དཔྱིད་ཀྱི་སྐབས་ཏེ་དང་པོ་རྫོགས་སོ་དགེའོ། ཡང་འདི་སྐད་ཅེས་སྨྲས། ཨེ་མ་ཧོ།"
    assert problems("".join([*MOON, colophon, *SPRING])) == []


def test_a_stanza_may_have_six_lines():
    assert [len(stanza.lines) for stanza in scan("\n".join([*MOON, *SPRING[:2], "", *MOTHER]))] == [6, 4]


def test_a_beginners_stanza_is_not_mistaken_for_prose():
    assert problems("\n".join([MOON[0], HORSE[1], "ཉི་མ་ཤར། །", MOON[3]])) == [(2, "metre"), (3, "metre")]


def test_an_intended_metre():
    assert problems("\n".join(HORSE), metre=7) == [(line, "metre") for line in range(1, 5)]


def test_rhythm_is_a_note_not_a_problem():
    (stanza,) = scan("\n".join(["ཟླ་འོད་ཀྱིས་གངས་རི་ལ་ཕོག །", *MOON[1:]]))
    assert (stanza.problems, [note.kind for note in stanza.notes]) == ([], ["rhythm"])


def test_an_editors_rows():
    assert [row and row.counts for row in scan_rows([MOON[0], "", "zla ba shar", MOON[1]])] == [[7], None, [3], [7]]


def test_the_command_exits_1_and_by_rules_only_loads_no_model():
    text = "\n".join(MOON).replace("བདག་གི", "བདག་ཀྱི")
    result = run(
        "python", "-X", "importtime", "-m", "tibpoem_fairseq", "check", "-", "--rules-only", typed=text, check=False
    )
    assert result.status == 1
    assert "ནམ་མཁའི | ལམ་དུ | ཟླ་བ་ཤར" in result.out
    assert "line 4, particle" in result.out
    assert not {row.split()[-1] for row in result.err.splitlines()} & {"torch", "numpy", "fairseq"}


@pytest.mark.parametrize(("text", "cause"), [("", "empty"), ("The moon is up.", "neither Tibetan nor Wylie")])
def test_what_is_no_poem(text, cause, tibpoem, tmp_path):
    (tmp_path / "poem.txt").write_text(text)
    result = tibpoem("check", tmp_path / "poem.txt")
    assert result.status == 2
    assert cause in result.err


def outline(text):
    return " ".join(f"{part.kind[0]}{len(part.lines)}" for part in scan(text))


@pytest.mark.parametrize(
    ("name", "parts", "expected"),
    [
        *((name, "v4", []) for name in "caps ka-numbered title-marks visarga wylie-no-slash wylie-soft-breaks".split()),
        *(
            (name, "h1 v4", [])
            for name in "heading-with-tsheg tibetan-title-wylie-poem title-tsheg wylie-title".split()
        ),
        ("wylie-with-phonetics", "v4", []),
        ("title-author", "h2 v4 v4", []),
        ("colophon", "v4 v4 h2", []),
        ("bad-line-as-prose", "v5 v4", [(5, "metre"), (5, "particle"), (5, "spelling")]),
        ("fixed-ra", "v4", [(2, "particle")]),
        ("nga-no-shad", "v4", [(2, "punctuation")]),
        ("one-wylie-line", "v4", [(2, "metre")]),
        ("wylie-typos", "v4", [(2, "unread")]),
    ],
)
def test_poems_as_people_type_them(name, parts, expected):
    text = (Path(__file__).parent / "faults" / f"{name}.txt").read_text()
    assert (outline(text), problems(text)) == (parts, expected)
    assert {part.metre for part in scan(text)} <= {7, None}


WYLIE = [to_wylie(syllables(line)) for line in MOON]


@pytest.mark.parametrize(
    ("rows", "parts"),
    [
        (["ཟླ་བའི་གླུ་ཆུང་སྙན་མོ།", *MOON], "h1 v4"),
        (["༄༅། །ཟླ་བའི་གླུ་ཆུང་བཞུགས་སོ། །", *MOON], "h1 v4"),
        (["ཟླ་བ།", "ཚེ་རིང་", "", *MOON], "h2 v4"),
        (["Zla ba", "Tshe ring", *(line + "//" for line in WYLIE)], "h2 v4"),
        (["The Sun", "", *MOON], "v4"),
        ([*MOON, "ཞེས་པ་འདི་ཚེ་རིང་གིས་བྲིས། །"], "v4 h1"),
        ([*MOON, "", "༢", "", *SPRING, "", "ལེའུ་གསུམ་པ།", *MOTHER], "v4 v4 h1 v4"),
        ([row for line, spelt in zip(MOON, WYLIE, strict=True) for row in (line, spelt)], "v4"),
        ([f"{line} So he sang a song." for line in MOON], "v4"),
        ([*MOON, "", *SPRING[:2]], "v4 v2"),
        (["ན་མོ་གུ་རུ། །", *MOON, "ཅེས་གསུངས་སོ། །"], "h1 v4 h1"),
        ([*MOON, "", f"དེ་ཡང་། {PROSE}ཁོང་ཚོ་དགའ་པོ་བྱུང་། དེ་ནས་ཕྱི་ཉིན་ཡང་བསྐྱར་ལམ་དུ་ཆས་སོ། །"], "v4 p4"),
        ([*MOON, "", "\n\n".join(HORSE), "", "https://example.org/bo/zla-ba/"], "v4 v4"),
        ([*MOON, "ཨེ་མ་ཧོ། །", *SPRING], "v4 h1 v4"),
    ],
)
def test_what_is_not_verse_stands_apart(rows, parts):
    assert (outline("\n".join(rows)), problems("\n".join(rows))) == (parts, [])


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([MOON[0], "gangri tsemor özer phok", *MOON[2:]], [(2, "unread")]),
        (
            [WYLIE[0], "gangs ri'i rtse mor oezer phog", WYLIE[2], "bdag gi sems la gawa skyes"],
            [(2, "unread"), (4, "unread")],
        ),
        ([" // ".join([*WYLIE[:3], "bdag gi sem la gawa kyé"])], [(4, "unread")]),
        ([*MOON, "", "མེ་ཏོག་ཁ་ཕྱེ་ཞིང་། །"], [(5, "metre")]),
        ([*MOON[:3], MOON[3].replace("སེམས", "སེམ\xa0ས")], [(4, "spelling")]),
        ([*MOON[:3], MOON[3].replace("སེམས", "mind")], [(4, "spelling")]),
        ([*MOON, "", "".join([SPRING[0], "མེ་ཏོག་ཕྱེ། །", "གླུ་ལེན་པས། །", SPRING[3]])], [(6, "metre"), (7, "metre")]),
        (["ཟླ་བའི་གླུ།"], [(1, "unread")]),
        ([PROSE * 2], [(1, "unread")]),
    ],
)
def test_only_a_text_whose_verse_was_all_checked_passes(rows, expected):
    assert problems("\n".join(rows)) == expected


def test_the_parts_of_a_pasted_text():
    heading, first, second = read_poem("༄༅། །ཟླ་བའི་གླུ།\n" + "། ".join(line.rstrip("་། ") for line in (*MOON, *HORSE)))
    assert [(part.kind, part.metre) for part in (heading, first, second)] == [
        ("heading", None),
        ("verse", 7),
        ("verse", 9),
    ]
    assert [write_line(line.syllables) for line in second.lines] == HORSE


def test_a_remark_can_be_reworded_and_accepted():
    (stanza,) = scan("\n\n" + "\n".join(MOON).replace("ལམ་དུ", "ལམ་སུ").replace("སྣང་།", "སྣང།").replace("སྐྱེས", "སྐྱེསས"))
    assert [(found.key, found.syllable, found.suggestion) for found in stanza.problems] == [
        ("particle", 3, "དུ"),
        ("tsheg-after-nga", 6, "སྣང་། །"),
        ("misspelt", 6, "སྐྱེས"),
    ]
    assert all(MESSAGES[found.key][1].format(**found.arguments) == found.message for found in stanza.problems)
    assert stanza.rows == [3, 4, 5, 6]


@pytest.mark.parametrize(
    ("line", "feet"),
    [
        ("ཉི་མ་ཟླ་བ་སྐར་མ་གསལ་བ", [2, 2, 2, 2]),
        ("ཕ་བླ་མའི་དྲུང་དུ་གསོལ་བ་འདེབས", [1, 2, 2, 3]),
        ("གནས་མཆོག་པོ་ཏ་ལ་ཡི་རྩེ", [2, 2, 3]),
        ("ཡི་གེ་དུ་མ་བྲིས་པ་ཡིན", [2, 2, 3]),
        ("ནས་དང་བ་གླང་མང་པོ་ཡོད", [2, 2, 3]),
    ],
)
def test_sound_rhythm_gets_no_note(line, feet):
    (stanza,) = scan(line)
    assert (list(map(len, stanza.feet[0])), stanza.notes, stanza.problems) == (feet, [], [])


@pytest.mark.parametrize("after", ["", "\nཐབ་ཀའི་འགྲམ་ན་ཇ་ཞིག་བསྐོལ། །\n\n" + "\n".join(MOON)])
def test_a_line_may_end_in_the_verb_that_ends_titles(after):
    assert {part.kind for part in scan("ཁྱིམ་གྱི་ནང་དུ་ཨ་མ་བཞུགས། །" + after)} == {"verse"}


def test_a_class_is_checked_at_once_with_lines_counted_through_each_file(tibpoem, tmp_path):
    files = tmp_path / "one.txt", tmp_path / "two.txt"
    files[0].write_text("\n".join(MOON), encoding="utf-8")
    files[1].write_text("\n".join(MOON) + "\n\n" + "\n".join(MOON).replace("བདག་གི", "བདག་ཀྱི"), encoding="utf-8")
    result = tibpoem("check", *files, "--rules-only", "--gloss")
    assert result.status == 1
    assert "line 8, particle" in result.out.partition("two.txt")[2]
    assert "ཟླ་བ moon" in result.out
    rows = tibpoem("check", *files, "--rules-only", "--json", "--gloss", "--language", "zh").rows
    assert [row["file"] for row in rows] == list(map(str, (*files, files[1])))
    assert rows[0]["gloss"][0][0]["text"] == "ནམ་མཁའི"
    refused = tibpoem("check", files[0], tmp_path / "missing.txt", "--rules-only")
    assert (refused.status, refused.out) == (2, "")
