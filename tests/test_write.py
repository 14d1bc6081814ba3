"""The promises of `write`, on the shipped models."""

import os

import pytest
import torch
from running import ROOT, run
from verses import HORSE, MOON, SPRING

from tibpoem_fairseq import InputError, Poet
from tibpoem_fairseq.composing.request import Request
from tibpoem_fairseq.evaluation.craft import has_loop, holds
from tibpoem_fairseq.prosody.edges import may_close_sentence
from tibpoem_fairseq.prosody.scansion import scan
from tibpoem_fairseq.prosody.stanza import Stanza
from tibpoem_fairseq.script.lines import split_lines, syllables
from tibpoem_fairseq.script.syllable import LETTERS, bare_root
from tibpoem_fairseq.vocabulary.fingerprint import Fingerprint, hash_lines

MODELS = ["default", "gtpm"]


def assert_sound(poet, poem):
    stanzas = scan(str(poem), poem.metre)
    assert [(len(stanza.lines), stanza.problems) for stanza in stanzas] == [(4, [])] * (len(poem.lines) // 4)
    assert [line for stanza in stanzas for line in stanza.lines] == [line.replace("༵", "") for line in poem.lines]
    assert len(set(poem.lines)) == len(poem.lines)
    assert all(holds(Stanza(poem.syllables, poem.metre), syllables(topic)) for topic in poem.topics)
    assert (
        not poet.fingerprints[0]
        .holds(hash_lines([line for line in poem.syllables if line not in split_lines("".join(MOON + HORSE))]))
        .any()
    )


@pytest.mark.parametrize("model", MODELS)
def test_every_metre(model, poets):
    poet = poets[model]
    assert poet.metres == {"default": [6, 7, 8, 9, 11, 13, 15], "gtpm": [7, 8, 9]}[model]
    requests = [
        Request(topics, metre, seed=1) for metre in poet.metres for topics in (["རྟ"], ["ཟླ་བ", "ཨ་མ", "ཆུ", "རིན་པོ་ཆེ"])
    ]
    for request, (poem,) in zip(requests, poet.write_all(requests), strict=True):
        assert_sound(poet, poem)
        assert [len(line) for line in poem.syllables] == [request.metre] * 4
        assert not has_loop(Stanza(poem.syllables, poem.metre))
        assert may_close_sentence(poem.syllables[-1][-1])


@pytest.mark.parametrize("model", MODELS)
def test_a_poem_depends_on_its_seed_alone(model, poets):
    several = poets[model].write_several("མེ་ཏོག", n=4, seed=5)
    assert [poem.seed for poem in several] == [5, 6, 7, 8]
    assert len(set(map(str, several))) == 4
    assert poets[model].write("me tog", seed=7) == several[2]


@pytest.mark.parametrize("model", MODELS)
def test_a_large_mixed_batch_on_several_threads_changes_no_poem(model, poets, monkeypatch):
    forms = [{}, {"acrostic": "ཀ་ཁ་ག་ང"}, {"template": "* གསལ"}, {"metre": 9}, {"weave": "བཀྲ་ཤིས"}, {}]
    requests = [Request(("རྟ", "ཟླ་བ")[seed % 2], seed=seed, **forms[seed % 6]) for seed in range(60)]
    monkeypatch.setattr("tibpoem_fairseq.composing.threads.usable_cores", lambda: 3)
    together = list(poets[model].write_all(requests))
    assert together[::5] == [next(poets[model].write_all([request])) for request in requests[::5]]


def test_wpm_is_told_the_topic_of_the_stanza_that_it_writes(poets, monkeypatch):
    wpm, told = poets["gtpm"].model.decoders["wpm"], []
    start = wpm.start
    monkeypatch.setattr(wpm, "start", lambda source: told.append(source[0]) or start(source))
    poem = poets["gtpm"].write("རྟ", "ཆུ", "གངས", stanzas=3, seed=2)
    assert "གངས" in poem.syllables[8]
    assert poets["gtpm"].model.vocabulary.decode(told[-1]) == ["<7>", "གངས", "<line>"]


def test_a_topic_stands_whole_and_not_always_in_one_place(poet):
    poems = poet.write_several("ཆུ", n=12, seed=0)
    places = [
        (line, at)
        for poem in poems
        for line in poem.syllables
        for at, syllable in enumerate(line[:-1])
        if syllable == "ཆུ"
    ]
    assert len({at for _, at in places}) >= 2
    assert sum(line[at + 1] not in ("བོ", "བོའི", "སྲིན", "ཚོད") for line, at in places) >= 12


@pytest.mark.parametrize("model", MODELS)
def test_unseen_syllables_and_loans_appear_as_typed(model, poets):
    assert "ཀྲོམས" not in poets[model].model.vocabulary.ids
    poem = poets[model].write("ཀྲོམས་པ", "པདྨ", seed=1)
    assert_sound(poets[model], poem)
    assert sum(map(len, poem.syllables)) == 27  # པདྨ is two beats


def test_a_known_line_is_never_written(poet):
    first = poet.write("ཟླ་བ", seed=1)
    wary = Poet(poet.model, "cpu")
    wary.fingerprints.append(Fingerprint.of([hash_lines(first.syllables)]))
    assert set(wary.write("ཟླ་བ", seed=1).lines).isdisjoint(first.lines)


@pytest.mark.parametrize("model", MODELS)
def test_a_template_keeps_what_is_given_and_sets_the_metre(model, poets):
    poem = poets[model].write("ཆར་པ", template=f"ཟླ་བ་*\n{HORSE[1]}\n_ _ _ གྱི _ _ ལྟ་བུར་གསལ", seed=1)
    assert_sound(poets[model], poem)
    assert (poem.metre, poem.lines[1], poem.syllables[0][:2]) == (9, HORSE[1], ("ཟླ", "བ"))
    assert poem.lines[2].endswith("ལྟ་བུར་གསལ། །")
    assert poem.syllables[2][3] == "གྱི"


def test_rewriting_a_line_offers_different_ones(poet):
    poems = poet.write_several("ཟླ་བ", n=6, template="\n".join([MOON[0], "*", *MOON[2:]]), seed=1)
    assert len({poem.lines[1] for poem in poems}) == 6
    assert {(poem.lines[0], *poem.lines[2:]) for poem in poems} == {(MOON[0], *MOON[2:])}


def test_one_open_syllable_still_has_several_answers(poet):
    poems = poet.write_several(n=8, template="\n".join([MOON[0].replace("ཤར", "_"), *MOON[1:]]), seed=1)
    assert len({poem.lines[0] for poem in poems}) == 8


def test_a_particle_that_only_its_company_makes_wrong_is_not_written(poet):
    narrow = Poet(poet.model)
    narrow.syllabary.traits["sound"] = narrow.syllabary.mask(["ཞིག", "ཤིག"])
    template = "\n".join(["བདག་གིས་ཆོས _ ཐོས་པར་གྱུར", *MOON[1:]])
    assert {narrow.write(template=template, seed=seed).syllables[0][3] for seed in range(3)} == {"ཤིག"}
    narrow.syllabary.traits["sound"] = narrow.syllabary.mask(["ཞིག"])
    with pytest.raises(InputError, match="particle agreement"):
        narrow.write(template=template, seed=1)


def test_a_gap_fits_what_follows(poet):
    poems = [poet.write(template="_ མཚོ་ཆེན་པོ *", seed=seed) for seed in range(5)]
    assert sum(poem.syllables[0][0] == "རྒྱ" for poem in poems) >= 3


@pytest.mark.parametrize("model", MODELS)
def test_the_alphabet_poem(model, poets):
    poem = poets[model].write("ཆོས", acrostic="ka-bshad", seed=1)
    assert_sound(poets[model], poem)
    assert len(poem.lines) == 32
    assert "".join(bare_root(line[0]) for line in poem.syllables[:30]) == LETTERS


@pytest.mark.parametrize("model", MODELS)
def test_the_forms_combine(model, poets):
    name = "བསྟན་འཛིན་རྒྱ་མཚོ"
    poem = poets[model].write("ཟླ་བ", acrostic="bkra shis bde legs", weave=name, template="*\n* གསལ", metre=9, seed=1)
    assert_sound(poets[model], poem)
    assert [line[0] for line in poem.syllables] == ["བཀྲ", "ཤིས", "བདེ", "ལེགས"]
    text = "".join(poem.lines)
    assert text.count("༵") == 4
    assert text.index("བསྟ༵ན་འཛི༵ན") < text.index("རྒྱ༵་མཚོ༵")


def test_a_longer_poem(poet):
    poem = poet.write("གངས་རི", stanzas=3, seed=1)
    assert_sound(poet, poem)
    assert str(poem).count("\n\n") == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["moonn"], "neither Tibetan nor Wylie"),
        (["ཀ་ཀ", "ཁ་ཁ", "ག་ག", "ང་ང", "ཅ་ཅ"], "at most 4 topics"),
        (["--metre", 10], "does not write a metre of 10"),
        (["--style", "sonnet"], "no style 'sonnet'"),
        (["--model", "gtpm", "--style", "song"], "no styles"),
        (["--model", "nowhere"], "no model 'nowhere'"),
        (["--occasion", "coronation"], "no occasion 'coronation'"),
        (["--device", "cuda:99"], "cannot be used"),
        (["-n", 0], "number of poems"),
        (["--seed", -1], "negative"),
        (["--stanzas", 999], "1 to 50 stanzas"),
        ([HORSE[0]], "longer than a line of 7"),
        (["--template", HORSE[0], "--metre", 7], "line 1 of the template has 9 syllables"),
        (["--template", MOON[0], "--acrostic", "ཀ་ཁ"], "wants line 1 to start with ཀ"),
        (["རྟ", "--template", "\n".join(MOON)], "no room for the topic རྟ"),
        (["--template", "\n".join(MOON), "-n", 2], "only 1 of 2"),
        (["--acrostic", "ka-bshad", "--stanzas", 2], "need 8 stanzas"),
        (["--template-file", os.devnull], "is empty"),
        (["--topics-file", "nowhere.txt"], "nowhere.txt"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_request_that_cannot_be_met(arguments, cause, tibpoem):
    result = tibpoem("write", *arguments)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err


def test_rules_that_leave_nothing_are_named(poet):
    narrow = Poet(poet.model, "cpu")
    narrow.syllabary.traits["sound"] = narrow.syllabary.mask(["ཝ", "ཟླ"])
    with pytest.raises(InputError, match="particle agreement"):
        narrow.write(acrostic="ཝ", template="_ ཀྱི *", seed=1)


def test_the_command_line_gives_what_python_does(poet, tibpoem):
    poem = poet.write("ཟླ་བ", seed=3)
    assert tibpoem("write", "zla", "--seed", 3, "ba").out == f"{poem}\n"
    (row,) = tibpoem("write", "zla ba", "--seed", 3, "--json", "--wylie", "--pronunciation").rows
    assert row == poem.to_dict() | {"wylie": poem.wylie, "pronunciation": poem.pronunciation}
    assert (row["topics"], row["metre"], row["model"]) == (["ཟླ་བ"], 7, "default")


def test_readings(poet):
    poem = poet.write(template="\n".join(SPRING))
    assert poem.wylie[1] == "spang gi me tog kha phye zhing"
    assert poem.pronunciation[1].startswith("pang gi metok")


def test_a_topics_file(tibpoem, tmp_path):
    (tmp_path / "topics.txt").write_bytes("1. ཟླ་བ།\r\n\r\nnyi ma, rta\r\n".encode("utf-16"))
    rows = tibpoem("write", "--topics-file", tmp_path / "topics.txt", "-n", 2, "--seed", 1, "--json").rows
    assert [row["topics"] for row in rows] == [["ཟླ་བ"]] * 2 + [["ཉི་མ", "རྟ"]] * 2
    (tmp_path / "topics.txt").write_text("ཟླ་བ\nmoonn\n")
    result = tibpoem("write", "--topics-file", tmp_path / "topics.txt")
    assert (result.status, result.out, "row 2" in result.err) == (2, "", True)


def test_the_script_uses_gtpm_and_never_imports_torch():
    result = run("python", "-X", "importtime", ROOT / "scripts" / "generate_poem.py", "ཟླ་བ", "--json")
    assert (result.rows[0]["model"], len(result.rows[0]["lines"])) == ("gtpm", 4)
    assert not {"fairseq", "torch"} & {row.split()[-1] for row in result.err.splitlines()}


@pytest.mark.parametrize(
    "options",
    [{"metre": 7.0}, {"seed": "1"}, {"seed": 10**4300}, {"stanzas": True}, {"weave": 5}, {"effort": "all"}],
    ids=range(6),
)
def test_a_wrong_type_is_an_input_error(options, poet):
    with pytest.raises(InputError, match=next(iter(options))):
        poet.write("ཟླ་བ", **options)


def test_work_reports_each_stanza_and_stops_when_told(poet):
    counts = []
    next(poet.write_all([Request("རྟ", stanzas=2, effort="quick")], 2, counts.append))
    assert sum(counts) == 4
    with pytest.raises(ZeroDivisionError):
        next(poet.write_all([Request("རྟ", stanzas=50)], 1, lambda count: count / 0))


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize("model", MODELS)
def test_on_a_gpu(model, poets):
    on_gpu = Poet(model, "cuda")
    assert all(decoder.device.type == "cuda" for decoder in on_gpu.model.decoders.values())
    assert_sound(on_gpu, on_gpu.write("ཟླ་བ", template="*\n" + MOON[1], stanzas=2, seed=1))
    assert on_gpu.score(MOON)[1] == pytest.approx(poets[model].score(MOON)[1], abs=0.2)
