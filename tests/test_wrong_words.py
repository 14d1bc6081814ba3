"""What needs a model is either so plain that any good one finds it, or a rate with room to spare."""

import json

import numpy as np
import pytest
from running import ROOT, run
from verses import HORSE, MOON, MOTHER, SPRING, toy_stanzas, write_stanzas

from tibpoem_fairseq import InputError, check
from tibpoem_fairseq.checking import checker
from tibpoem_fairseq.checking.checker import check_rows
from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.evaluation.planting import Planter
from tibpoem_fairseq.proofreading.confusions import Confusions, Kind, by_grammar
from tibpoem_fairseq.proofreading.letters import letters_of
from tibpoem_fairseq.proofreading.ngrams import LINE_END, Ngrams
from tibpoem_fairseq.proofreading.proofreader import batches, find_slips, weigh
from tibpoem_fairseq.proofreading.weights import REACH
from tibpoem_fairseq.prosody.remarks import MESSAGES
from tibpoem_fairseq.prosody.stanza import Stanza
from tibpoem_fairseq.script.lines import syllables
from tibpoem_fairseq.script.syllable import attested

EXAMPLES = ROOT / "examples" / "checking"
EVERYDAY = list(read_stanzas(EXAMPLES / "everyday.jsonl"))


def found(rows, **options):
    return [
        (one.line, one.syllable, one.key, one.suggestion)
        for stanza in check("\n".join(rows), **options)
        for one in stanza.problems
    ]


def slipped(stanza, right, wrong):
    assert right in "".join(stanza)
    return [line.replace(right, wrong) for line in stanza]


@pytest.mark.parametrize(
    ("syllable", "parts"),
    [("བསྒྲུབས", "བ ས ག ྲ - ུ བ ས -"), ("གངས", "- - ག - - - ང ས -"), ("མཁའི", "མ - ཁ - - - - - འི"), ("རྩྭ", "- ར ཙ - ྭ - - - -"),
     ("ལྷ", "- ལ ཧ - - - - - -"), ("རླུང", "- - ར ླ - ུ ང - -"), ("དགའ", "ད - ག - - - འ - -"), ("པོའི", "- - པ - - ོ - - འི")],
)  # fmt: skip
def test_letters(syllable, parts):
    assert [part or "-" for part in letters_of(syllable)] == parts.split()


def test_what_may_have_been_meant():
    confusions = Confusions(attested())
    for written, right, kind in [
        ("ཁའི", "མཁའི", Kind.LOST_PREFIX), ("ག", "དགའ", Kind.LOST_PREFIX), ("མི", "རྨི", Kind.LOST_PREFIX),
        ("སང", "སངས", Kind.LOST_SUFFIX), ("གྲར", "གྲྭར", Kind.LOST_SUFFIX), ("བརྟན", "ཏན", Kind.SILENT_LETTER),
        ("ལྗོང", "སྦྱོང", Kind.SOUND_ALIKE), ("ཡངས", "དབྱངས", Kind.SOUND_ALIKE), ("ལན", "ལྡན", None), ("ལན", "ལེན", Kind.SOUND_ALIKE),
        ("མའི", "མས", Kind.AGENTIVE), ("གིས", "གི", Kind.GENITIVE), ("བུང", "བུད", Kind.LOOK_ALIKE), ("ཆུ", "མེ", None),
    ]:  # fmt: skip
        assert (written, confusions.of(written).get(right)) == (written, kind)
    assert {"ཏན", "བསྟན"} <= confusions.homophones("བརྟན")
    assert confusions.homophones("བརྟན").isdisjoint({"ཐན", "གདན"})
    for one, other in (("ཟླ", "གདའ"), ("དབྱར", "གཡར"), ("སྨྲ", "དམའ")):
        assert one in confusions.homophones(other)


@pytest.mark.parametrize(
    ("words", "meant"),
    [("མཁས བ", {"པ": Kind.ENDING_BY_RULE}), ("ཆར བའི", {"པའི": Kind.ENDING_OF_NOUN}), ("དགའ ཝ", {"བ": Kind.ENDING}), ("ཆེན པོ", {}),
     ("མཛེས ཞིང", {"ཤིང": Kind.PARTICLE}), ("ཡིན ངམ", {"ནམ": Kind.PARTICLE}), ("ཀུན ཏུ", {}), ("སྲིད ལོ", {}), ("མ བྱས", {}),
     ("མི བྱས", {"བྱེད": Kind.VERB_STEM, "བྱ": Kind.VERB_STEM}), ("མ བྱ", {"བྱེད": Kind.VERB_STEM, "བྱས": Kind.VERB_STEM})],
)  # fmt: skip
def test_what_grammar_suggests(words, meant):
    assert dict(by_grammar(*words.split())) == meant


def test_ngrams_are_probabilities_that_heed_two_syllables():
    lines = [line for stanza in toy_stanzas(300) for line in stanza.lines] + [("ཀ", "ཁ", "ག"), ("ཅ", "ཁ", "ཇ")] * 50
    known = sorted({syllable for line in lines for syllable in line})
    ngrams = Ngrams.count(lines, known)
    every = np.arange(len(known) + 2)
    for context in (["ཀ", "ཁ"], ["ཟླ", "བ"], [LINE_END, "མེ"], ["ཇ", "unknown"]):
        first, second = (np.full_like(every, one) for one in ngrams.encode(context))
        assert np.exp(ngrams.log_prob(second, every)).sum() == pytest.approx(1, abs=0.05)
        assert np.exp(ngrams.log_prob(second, every) + ngrams.lift(first, second, every)).sum() == pytest.approx(
            1, abs=0.2
        )
    first, second, third = ngrams.encode("ཀཀཁཁགཇ").reshape(3, 2)
    assert np.exp(ngrams.log_prob(second, third) + ngrams.lift(first, second, third)) == pytest.approx([1, 0], abs=0.15)


@pytest.mark.parametrize(
    ("stanza", "right", "wrong", "problem"),
    [
        (MOON, "ནམ་མཁའི", "ནམ་ཁའི", (1, 1, "lost-letter", "མཁའི")),
        (SPRING, "ཐམས་ཅད", "ཐམ་ཅད", (4, 2, "lost-letter", "ཐམས")),
        (SPRING, "མེ་ཏོག", "མེ་རྟོག", (2, 3, "sound-alike", "ཏོག")),
        (MOON, "ཟླ་བ", "ཟླ་པ", (1, 5, "word-ending", "བ")),
        (HORSE, "རིང་པོ་རླུང་གིས", "ཆར་བ་རླུང་གིས", (2, 3, "word-ending", "པ")),
        (SPRING, "དལ་གྱིས", "དལ་གྱི", (1, 5, "agentive", "གྱིས")),
        (MOON, "དགའ་བ་སྐྱེས", "ཡིད་མི་བྱོས", (4, 6, "verb-stem", "བྱེད")),
        (SPRING, "ཁ་ཕྱེ་ཞིང", "ཁ་ཕྱེ་ཤིང", (2, 6, "particle", "ཞིང")),
        (MOTHER, "ཐག་རིང་ཡུལ་ནས", "ཤར་ཕྱོག་ཀྱི་ནི", (3, 1, "lost-letter", "ཕྱོགས")),  # and ཀྱི is not blamed
        (MOON, "བདག་གི", "བདག་ཀྱི", (4, 1, "particle", "གི")),  # once, though both the rules and the model know
        (SPRING, "ཐམས་ཅད", "ཐམས་ཅདས", (4, 3, "misspelt", "ཅད")),
    ],
)
def test_each_kind_of_slip(stanza, right, wrong, problem):
    assert found(slipped(stanza, right, wrong)) == [problem]


def test_a_stem_that_usage_accepts_passes():
    assert found(["ཁྱེད་ཀྱི་བྱམས་པ་རྒྱུན་མི་ཆད། །", "ཕ་རོལ་འགྲམ་དུ་མི་སླེབས་སོ། །"]) == []


def test_slips_side_by_side_are_all_found():
    rows = ["སང་རྒྱས་བསྟན་བ་རིན་བོ་ཆེ། །", "སེམ་ཅན་ཐམ་ཅད་བདེ་བར་ཤོག །"]
    assert [suggestion for *_, suggestion in found(rows)] == ["སངས", "པ", "པོ", "སེམས", "ཐམས"]


def test_slips_are_placed_rightly_beside_faulty_and_unusual_lines():
    rows = [
        "པདྨ་ཐམ་ཅད་ཁ་ཕྱེ་ཞིང་། །",
        "gangs ri'i rtse mor oezer phog",
        "སེམས་ཅན་ཐམ་ཅད་བདེ། །",
        *MOON[:2],
        "སེམས་ཅན་ཐམ་ཅད་བདེ་བར་ཤོག །",
    ]
    problems = [(one.first_line + at.line - 1, at) for one in check("\n".join(rows)) for at in one.problems]
    assert [(line, one.syllable) for line, one in problems if one.suggestion == "ཐམས"] == [(1, 1), (3, 2), (6, 2)]


@pytest.mark.parametrize("line", ["ཨོཾ་ཨཱཿཧཱུྃ་ཧྲཱིཿཧཱུྃ་ཕཊ", "ཀ", "་".join(MOON[0].split("་")[:6] * 5)])
def test_lines_with_nothing_to_weigh(line):
    assert [one.key for one in check_rows([line])[0].problems if one.kind == "word"] == []


def test_an_editors_rows_keep_their_own_slips():
    rows = check_rows(["", *slipped(SPRING, "ཐམས", "ཐམ"), "", "", "", "Over the hills"])
    assert [row and [(one.line, one.suggestion) for one in row.problems] for row in rows] == [
        None, [], [], [], [(1, "ཐམས")], None, None, None, [(1, None)]
    ]  # fmt: skip


def test_only_a_stanza_that_changed_is_read_again(monkeypatch):
    check_rows([*MOON, *SPRING])
    read = []
    monkeypatch.setattr(checker, "find_slips", lambda _, stanzas, margin: read.extend(stanzas) or [[]] * len(stanzas))
    check_rows([*MOON, *SPRING[::-1], *SPRING[::-1]])
    assert [stanza.lines for stanza in read] == [tuple(map(syllables, SPRING[::-1]))]


def test_the_command(tibpoem, tmp_path):
    (poem := tmp_path / "poem.txt").write_text("\n".join(slipped(MOON, "མཁའི", "ཁའི")))
    result = tibpoem("check", poem, "--json")
    (problem,) = json.loads(result.out)["problems"]
    assert (result.status, problem["kind"], problem["syllable"], problem["suggestion"]) == (1, "word", 1, "མཁའི")
    assert problem["message"] == MESSAGES[problem["key"]][1].format(**problem["arguments"])
    assert tibpoem("check", poem, "--rules-only").status == 0
    imports = run("python", "-X", "importtime", "-m", "tibpoem_fairseq", "check", poem, check=False).err
    assert {row.split()[-1] for row in imports.splitlines()} & {"torch", "fairseq", "numpy"} == {"numpy"}


def test_a_chain_cannot_proofread(poets):
    with pytest.raises(InputError, match="whole-stanza model"):
        check(MOON[0], model=poets["gtpm"].model)


@pytest.fixture(scope="module")
def model():
    from tibpoem_fairseq.composing.folder import load_model

    return load_model("default")


@pytest.fixture(scope="module")
def planted(model):
    return Planter(model.vocabulary.counts).plant_all(EVERYDAY)


def test_most_planted_slips_are_corrected_and_few_sound_stanzas_flagged(model, planted):
    slips = find_slips(model, [slip.stanza for slip in planted])
    assert np.mean([slip[1:] in [one[:3] for one in own] for slip, own in zip(planted, slips, strict=True)]) > 0.7
    assert np.mean(list(map(bool, find_slips(model, EVERYDAY)))) < 0.08


def test_a_stanza_is_judged_alike_alone_in_a_batch_and_for_the_composer(model, planted):
    stanzas = [*(slip.stanza for slip in planted[::15]), *EVERYDAY[::30]]
    together = [[slip[:4] for slip in own] for own in find_slips(model, stanzas)]
    assert together == [[slip[:4] for slip in find_slips(model, [stanza])[0]] for stanza in stanzas]


def test_a_branch_scores_as_the_corrected_stanza_does(model):
    lines = tuple(map(syllables, slipped(MOON, "མཁའི", "ཁའི")))
    (passages,) = batches(model, [Stanza(lines, 7)])
    weighed = weigh(model, passages, least=-12)
    weighed = weighed.select(~np.isin(weighed.kind, (Kind.AGENTIVE, Kind.GENITIVE)))
    beats = np.tile(model.vocabulary.encode(sum(lines, ())), (len(weighed.place) + 1, 1))
    beats[np.arange(len(weighed.place)), weighed.place] = weighed.right
    source = model.source(7, style=model.default_style * int(weighed.evidence["is_everyday"][0]))
    log_probs = model.decoder.score(np.tile(source, (len(beats), 1)), beats)
    scores = np.take_along_axis(log_probs, beats[..., None], 2)[..., 0]
    gains = [(scores[row] - scores[-1])[: place + REACH + 1].sum() for row, place in enumerate(weighed.place)]
    assert len(gains) > 5
    assert weighed.evidence["gain_here"] + weighed.evidence["gain_after"] == pytest.approx(gains, abs=0.01)


@pytest.mark.parametrize(
    ("line", "notes"),
    [
        ("རི་ལ་ཡང་མེ་ཏོག་མང་བཞད", [("split-word", 3)]),
        ("རི་ལ་ཡང་ཟླ་བ་གསལ་ཤར", [("split-word", 3)]),  # and none on བ besides
        ("ཟླ་འོད་ཀྱིས་གངས་རི་ལ་ཕོག", [("leaning", 2), ("split-word", 3)]),
        ("ཕོར་པའི་ནང་དུ་པོར་ཏོ་ཡོད", [("leaning", 4)]),
        ("ང་ཚོས་པར་ཆས་ལག་ཏུ་བཟུང", []),  # པར་ཆས is "camera"
        ("རིན་པོ་ཆེ་ཡི་རྒྱན་གྱིས་སྤྲས", []),  # a word of three has to run on
        ("བླ་མའི་ཞབས་ལ་གསོལ་བ་འདེབས་སོ", []),
    ],
)
def test_rhythm_goes_by_words(line, notes):
    assert [(note.key, note.syllable) for note in check(line)[0].notes if note.kind == "rhythm"] == notes


def test_the_tables_and_weights_can_be_made_again(tmp_path):
    stanzas = write_stanzas(tmp_path / "stanzas.jsonl", EVERYDAY[:4])
    run("python", ROOT / "scripts" / "count_ngrams.py", stanzas, "-o", tmp_path / "ngrams")
    run("python", ROOT / "scripts" / "fit_proofreader.py", stanzas, "-o", tmp_path / "fitted.json")
    weights = json.loads((tmp_path / "fitted.json").read_text())["weights"]
    assert weights["gain_here"] + weights["pair_gain_here"] > 0


def test_a_doubted_word_does_not_hide_a_particle_that_is_certainly_wrong():
    (stanza,) = check("ཕྱོགས་ཏུ་སྙན་པའི་གྲགས་པ་ཁྱབ། །")
    assert "སུ" in [problem.suggestion for problem in stanza.problems]
