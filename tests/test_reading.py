"""Blind readings, and the ranker that is fitted to their marks."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest
from verses import STANZAS, toy_stanzas, write_stanzas

from tibpoem_fairseq import InputError
from tibpoem_fairseq.composing.scoring import each_line
from tibpoem_fairseq.documents.marks import Marked, read_marks
from tibpoem_fairseq.evaluation.ranking import fit_ranker
from tibpoem_fairseq.evaluation.reading import REAL, SCRAMBLED, share, with_marks
from tibpoem_fairseq.script.lines import syllables

ENTRY = {"lines": list(STANZAS[0])}


@pytest.fixture
def folder(tibpoem, tmp_path):
    requests = tmp_path / "sky.jsonl"
    requests.write_text('{"topics": ["ཟླ་བ"]}\n\n{"topics": ["ཉི་མ"], "stanzas": 2, "group": "long"}\n')
    controls = ["--controls", write_stanzas(tmp_path / "real.jsonl", toy_stanzas(12)), "--control-count", 3]
    models = ["--model", "default", "--model", "gtpm"]
    assert tibpoem("sheet", requests, "-o", tmp_path / "reading", *controls, *models).status == 0
    return tmp_path / "reading"


def key_of(folder):
    return [json.loads(row) for row in (folder / "key.jsonl").read_text().splitlines()]


def test_a_sheet_has_first_answers_and_does_not_say_whose(folder, poet):
    sheet, key = (folder / "sheet.txt").read_text(), key_of(folder)
    assert sorted(entry["system"] for entry in key) == ["default"] * 2 + ["gtpm"] * 2 + [REAL] * 3 + [SCRAMBLED] * 3
    assert not any(entry["system"] in sheet for entry in key)
    number = next(at for at, entry in enumerate(key, 1) if (entry["system"], entry.get("group")) == ("default", "sky"))
    assert f"\n{number}. [ཟླ་བ]\n{' '.join(poet.write('ཟླ་བ', seed=1).lines)}\n" in sheet


@pytest.mark.parametrize("scrambled", ["0 1 2", "2"])
def test_a_tally_counts_each_system_and_spots_a_lenient_reader(scrambled, folder, tibpoem, tmp_path):
    given = {"default": "2", "gtpm": "1x 3", REAL: "2", SCRAMBLED: scrambled}
    rows = [f"{at}. {given[entry['system']]}" for at, entry in enumerate(key_of(folder), 1)]
    (tmp_path / "marks.txt").write_bytes("\r\n".join(rows[::-1]).encode("utf-8-sig"))
    (table,) = tibpoem("tally", folder, tmp_path / "marks.txt", "-o", tmp_path / "marked.jsonl", "--json").rows
    assert (table["rows"]["default, sky"]["count"], table["rows"][REAL]["count"]) == ("1 of 1", "3 of 3")
    assert [table["rows"]["gtpm, long"][name] for name in ("count", "ill_omened")] == ["0 of 1", 100]
    assert ("DOES NOT COUNT" in table["protocol"]) == (scrambled == "2")
    of_one_stanza = sorted(one.passed for one in read_marks(tmp_path / "marked.jsonl"))
    assert of_one_stanza == [[True, True, False, True], [True] * 4]


def test_marks_as_readers_write_them():
    marked = with_marks([ENTRY] * 3, ["1: 2 a clear thought", "", "2\t0X 4, 2", "3 1 3 (hangs)"])
    assert [(one["mark"], one["ill_omened"], one.get("faulty_lines")) for one in marked] == [
        (2, False, None),
        (0, True, [2, 4]),
        (1, False, [3]),
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["1 2"], "the first being 2"),
        (["1 2", "2 3"], "row 2"),
        (["3 1"], "from 1 to 2"),
        (["1 2", "1 0"], "second"),
        (["1 1 5"], "it has 4"),
    ],
)
def test_marks_that_cannot_be_tallied(rows, cause):
    with pytest.raises(InputError, match=cause):
        with_marks([ENTRY] * 2, rows)


@pytest.mark.parametrize("named", [["3"], [5], [0], "3"])
def test_a_faulty_line_that_is_not_there_is_refused(named, tmp_path):
    (tmp_path / "marks.jsonl").write_text(json.dumps(ENTRY | {"mark": 1, "faulty_lines": named}))
    with pytest.raises(InputError, match="numbers from 1 to 4"):
        read_marks(tmp_path / "marks.jsonl")


def test_wilsons_interval():
    estimate = share(50, 100)
    assert (estimate.value, estimate.low, estimate.high) == pytest.approx((50, 40.38, 59.62), abs=0.01)


def test_a_ranker_learns_what_the_marks_prefer_even_against_likelihood(poet):
    chance, model = random.Random(0), poet.model
    real = [syllables(line) for lines in STANZAS[:3] for line in lines]
    marked = []
    for at, toy in enumerate(toy for toy in toy_stanzas(120) if toy.metre == 7):
        toy.topics = (real[at % 10][:2],)
        marked += [Marked(toy, [True] * 4), Marked(replace(toy, lines=tuple(chance.sample(real, 4))), [False] * 4)]
    ranker = fit_ranker(model, marked[:-20])
    beats = np.array([model.vocabulary.encode(sum(one.stanza.lines, ())) for one in marked[-20:]])
    lines = each_line(model, np.array([model.source_of(one.stanza) for one in marked[-20:]]), beats, 7)
    scores = sum(map(ranker.log_chances, lines))
    assert (scores[::2] > scores[1::2]).all()
    with pytest.raises(InputError, match="needs 50 marked"):
        fit_ranker(model, marked[:20])
