import math

import numpy as np
import pytest
from running import ROOT
from sacrebleu.metrics import BLEU
from verses import HORSE, MOON, MOTHER, SPRING, STANZAS, as_text, toy_stanzas, write_stanzas

from tibpoem_fairseq import Poet
from tibpoem_fairseq.composing.folder import load_model
from tibpoem_fairseq.composing.scoring import score_beats
from tibpoem_fairseq.evaluation.calibration import calibrate
from tibpoem_fairseq.evaluation.craft import craft, near_copies
from tibpoem_fairseq.evaluation.judges import Judges
from tibpoem_fairseq.evaluation.overlap import overlap
from tibpoem_fairseq.evaluation.perplexity import paired_perplexities, perplexity
from tibpoem_fairseq.prosody.stanza import Stanza
from tibpoem_fairseq.script.lines import syllables
from tibpoem_fairseq.vocabulary.fingerprint import Fingerprint, hash_lines
from tibpoem_fairseq.vocabulary.symbols import BEAT_ID, UNK_ID


def stanza(lines, **fields):
    return Stanza(tuple(map(syllables, lines)), len(syllables(lines[0])), **fields)


@pytest.mark.parametrize("model", ["default", "gtpm"])
def test_a_score_depends_only_on_what_came_before(model, poets):
    scores, changed = (
        poets[model].score(MOON),
        poets[model].score([*MOON[:2], MOON[2].replace("སྣང་།", "ཤར།"), SPRING[3]]),
    )
    assert (scores[0] is None) == (model == "gtpm")
    assert [len(line) for line in scores[1:]] == [7] * 3
    assert changed[1] + changed[2][:6] == pytest.approx(scores[1] + scores[2][:6], abs=1e-4)
    assert changed[2][6] != pytest.approx(scores[2][6], abs=1e-2)


@pytest.mark.parametrize("name", ["stanza-model", "chain-model"])
def test_probabilities_of_the_next_syllable_sum_to_one(name):
    model = load_model(ROOT / "tests" / "released" / name)
    vocabulary = model.vocabulary
    beats = [at for at in range(len(vocabulary)) if at not in vocabulary.labels or at in (UNK_ID, BEAT_ID)]
    before = vocabulary.encode(sum(toy_stanzas(1)[0].lines[:2], ())[:-1])
    scores = score_beats(model, 7, np.array([[*before, beat] for beat in beats]))
    assert np.exp(scores[:, -1]).sum() == pytest.approx(1, abs=1e-4)


def test_lines_that_cannot_be_scored(poet):
    scores = poet.score(["པདྨ་དཀར་པོ་མཚོ་ལ་འཁྲུངས", MOON[1].replace("ཕོག", "ཀྲོམས"), MOON[2], HORSE[0]], metre=7)
    assert [line and len(line) for line in scores] == [6, None, 7, None]


def test_shipped_models_prefer_verse_to_its_shuffle(poets):
    for poet in poets.values():
        backwards = ["་".join(syllables(line)[::-1]) for line in MOTHER]
        assert perplexity([poet.score(MOTHER)]).value * 3 < perplexity([poet.score(backwards)]).value


def test_perplexity_is_over_lines_2_to_4():
    assert perplexity([[[-9.0], [-1.0, -2.0], None, [-3.0]]]).value == pytest.approx(math.exp(2))


def test_overlap():
    written, true = [[("ཀ", "ཁ", "ག", "ང")], [("ཅ", "ཆ", "ཇ", "ཉ")]], [[("ཀ", "ཁ", "ཏ", "ཐ")], [("ཅ", "ཆ", "ཇ", "ཉ")]]
    scores = {name: result.value for name, result in overlap(written, true).items()}
    texts = [[" ".join(lines[0]) for lines in side] for side in (written, true)]
    expected = BLEU(tokenize="none", max_ngram_order=2).corpus_score(texts[0], [texts[1]]).score
    assert scores == pytest.approx({"bleu_2": expected, "rouge_1": 75, "rouge_2": 200 / 3})
    assert expected == pytest.approx(100 * math.sqrt(6 / 8 * 4 / 6))


def test_calibration_tempers_a_model_that_is_too_sure():
    model, stanzas = load_model("default", "cpu"), list(map(stanza, STANZAS))
    (sound,) = paired_perplexities([model], stanzas)
    model.decoder.network.gain.data *= 2.3
    assert paired_perplexities([model], stanzas)[0] > 1.5 * sound
    assert calibrate(model, stanzas)["gain"] < 0.7
    assert paired_perplexities([model], stanzas)[0] < 1.05 * sound


def test_craft_counts_each_fault():
    faulty = stanza([MOON[0], MOON[0], "བདག་ཀྱི་ནི་ཟེརས་རྟེའུ་ལ་དང", "ཟླ་བ་དང"])
    rates = craft([stanza(SPRING), faulty], [Fingerprint.of([hash_lines(stanza(SPRING).lines[:2])])])
    halves = "in_metre doubtful_count misspelt wrong_particle loop closes_sentence commonest_ending".split()
    assert rates == pytest.approx(
        dict.fromkeys(halves, 50)
        | {
            "distinct_lines": 87.5,
            "distinct_bigrams": 100 * 37 / 44,
            "particles_opening_a_foot": 20,
            "lines_copied": 25,
        }
    )


def test_judges_learn_topics_and_styles_from_the_company_that_words_keep(tmp_path):
    sky, home = (stanza(lines, style=style) for lines, style in ((MOON, "song"), (MOTHER, "prayer")))
    Judges.train([sky, home] * 300).save(tmp_path / "judges")
    judges, topics = Judges.load(tmp_path / "judges"), [syllables("ཟླ་བ"), syllables("ཨ་མ")]
    assert [judges.guess_style(one) for one in (sky, home)] == ["song", "prayer"]
    assert [judges.guess_topic(*example, topics) for example in zip((sky, home), topics, strict=True)] == topics


def test_near_copies():
    lines = [syllables(MOON[0].replace(old, new)) for old, new in (("ཤར", "འཆར"), ("ནམ", "བར"), ("ཟླ་བ", "ཉི་མ"))]
    assert near_copies(lines, [stanza(MOON)]) == set(lines[:2])


@pytest.mark.parametrize("model", ["default", "gtpm"])
def test_the_report(model, tibpoem, tmp_path, monkeypatch):
    monkeypatch.setattr("tibpoem_fairseq.evaluation.report._POEMS_PER_STYLE", 1)
    path = write_stanzas(
        tmp_path / "test.jsonl", [stanza(lines, group="ab"[at % 2]) for at, lines in enumerate(STANZAS)]
    )
    tables = {
        row["name"]: row
        for row in tibpoem("evaluate", path, "--model", model, "--poems", 4, "--corpus", path, "--json").rows
    }
    scores = [row["logprobs"] for row in tibpoem("score", path, "--model", model, "--json").rows]
    assert tables["perplexity"]["rows"]["all"]["perplexity"]["value"] == pytest.approx(perplexity(scores).value)
    assert list(tables["perplexity"]["rows"]) == ["all", "a", "b"]
    assert (
        tables["poems"]["rows"]["model"]["holds_topic"]
        == tables["poems"]["rows"]["real stanzas"]["lines_nearly_copied"]
        == 100
    )
    assert ("styles" in tables) == (model == "default")
    text = tibpoem("evaluate", path, "--model", model, "--poems", 0).out
    assert text.count("Protocol:") == 2
    assert "repeat the previous line" in text


def test_finetuning_learns_a_library_and_keeps_from_copying_it(tibpoem, tmp_path):
    stanzas = toy_stanzas(60)
    (tmp_path / "books").mkdir()
    (tmp_path / "books" / "songs.txt").write_text(as_text(stanzas).replace("ལྗོངས", "ཀྲོམས"))
    (report,) = tibpoem("finetune", tmp_path / "books", "-o", tmp_path / "model", "--max-epochs", 2, "--json").rows
    assert report["new_syllables"] == 1
    assert report["perplexity_after"] < 0.8 * report["perplexity_before"]
    tuned = Poet(tmp_path / "model", "cpu")
    assert tuned.score(["སྤང་ཀྲོམས་ཟླ་བ་དཀར་པོ་ཤར"])[0]
    assert tuned.syllabary.traits["sound"][tuned.syllabary.ids["ཀྲོམས"]]
    assert tuned.fingerprints[-1].holds(hash_lines([line for line in stanzas[0].lines if "ལྗོངས" not in line])).all()
    assert len(tuned.write("ཟླ་བ").lines) == 4
