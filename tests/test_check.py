import random

import pytest
from running import run
from verses import HORSE, LINES, MOON, MOTHER, PROSE, SPRING, STANZAS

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


def test_the_command_exits_1_and_loads_no_model():
    text = "\n".join(MOON).replace("བདག་གི", "བདག་ཀྱི")
    result = run("python", "-X", "importtime", "-m", "tibpoem_fairseq", "check", "-", typed=text, check=False)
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
