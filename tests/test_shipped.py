"""The shipped weights and the anthology: what would notice if they got clearly worse."""

import json
from collections import Counter

import numpy as np
import pytest
from running import ROOT
from sklearn.metrics import roc_auc_score

from tibpoem_fairseq import check
from tibpoem_fairseq.composing.request import Request
from tibpoem_fairseq.composing.scoring import each_line
from tibpoem_fairseq.decoding.decoder import padded_ids
from tibpoem_fairseq.documents.marks import read_marks
from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.evaluation.judges import JUDGES_FILE, Judges
from tibpoem_fairseq.evaluation.perplexity import paired_perplexities
from tibpoem_fairseq.library.anthology import anthology_files, anthology_rows
from tibpoem_fairseq.prosody.scansion import scan
from tibpoem_fairseq.prosody.stanza import Stanza
from tibpoem_fairseq.resources import DATA
from tibpoem_fairseq.vocabulary.fingerprint import hash_lines
from tibpoem_fairseq.words.glossary import senses_of, table_rows

EVERYDAY = list(read_stanzas(ROOT / "examples" / "checking" / "everyday.jsonl"))  # no model was trained on these
SIGNS = {
    "new-year": ["ལོ་གསར", "ལོ་སར"],
    "wedding": ["གཉེན", "བཟའ", "བག་མ", "ཁྱེད་གཉིས", "ཁྱིམ་གསར"],
    "long-life": ["ཚེ", "ཞབས"],
    "birthday": ["སྐར"],
    "condolence": ["གཤེགས", "འདས", "མྱ་ངན", "སྐྱོ", "ཞིང"],
    "dedication": ["དགེ", "བསོད་ནམས", "བསྔོ"],
    "thanks": ["དྲིན", "ཐུགས་རྗེ"],
    "farewell": ["ལམ", "གྱེས", "ཕེབས"],
    "welcome": ["བསུ", "ཕེབས", "མགྲོན"],
}


@pytest.mark.parametrize(("model", "most"), [("default", 28.5), ("gtpm", 60)])
def test_perplexity_on_unseen_everyday_verse(model, most, poets):
    assert paired_perplexities([poets[model].model], EVERYDAY)[0] < most


def test_the_ranker_fits_the_weights_that_it_ships_with(poet):
    marked = [one for one in read_marks(ROOT / "examples" / "marks" / "held-out.jsonl")[::10] if one.stanza.metre == 7]
    model = poet.model
    beats = np.array([model.vocabulary.encode(one.stanza.beats) for one in marked])
    lines = list(each_line(model, padded_ids([model.source_of(one.stanza) for one in marked]), beats, 7))
    passed = np.transpose([one.passed for one in marked]).ravel()
    assert roc_auc_score(passed, np.concatenate([line.verdicts for line in lines])) > 0.7
    assert roc_auc_score(passed, np.concatenate(list(map(model.ranker.log_chances, lines)))) > 0.75


def test_only_a_rare_noun_alone_is_written_of_by_its_kind(poet):
    requests = [Request("ཟོར་བ"), Request("ཟླ་བ"), Request("ཟོར་བ", style="song"), Request("ཟོར་བ, ཟླ་བ")]
    assert [poet.read(request).kind for request in requests] == ["tool", "", "", ""]


def test_a_greeting_makes_up_no_name(poet):
    names = [name for name, _ in table_rows("names.tsv") if not senses_of(name)]
    poems = poet.write_all(Request(occasion=one, seed=seed, effort="quick") for one in SIGNS for seed in range(8))
    assert len(names) > 40
    assert [
        line for (poem,) in poems for line in poem.lines if line.startswith(tuple(f"{one}་" for one in names))
    ] == []


def test_each_occasion_is_spoken_of(poet):
    assert poet.occasions == sorted(SIGNS)
    requests = [Request(occasion=occasion, seed=seed) for occasion in SIGNS for seed in range(3)]
    poems = [poem for (poem,) in poet.write_all(requests)]
    assert sum(any(sign in str(poem) for sign in SIGNS[poem.occasion]) for poem in poems) >= 18


def test_an_occasion_takes_a_topic_and_a_name(tibpoem):
    (poem,) = tibpoem("write", "flower", "--occasion", "wedding", "--weave", "Dolma", "--seed", 1, "--json").rows
    assert (poem["occasion"], poem["style"]) == ("wedding", "lyric")
    assert all(word in "".join(poem["lines"]).replace("༵", "") for word in ("མེ་ཏོག", "སྒྲོལ་མ"))


def test_a_style_changes_the_poem(poet):
    judges = Judges.load(DATA / JUDGES_FILE)

    def guesses(style):
        poems = poet.write_several(n=60, style=style, effort="quick", seed=1)
        return Counter(judges.guess_style(Stanza(poem.syllables, poem.metre)) for poem in poems)

    prayers, treatises = guesses("prayer"), guesses("treatise")
    assert prayers["prayer"] >= treatises["prayer"] + 15
    assert treatises["treatise"] >= prayers["treatise"] + 8


@pytest.mark.parametrize(("effort", "count"), [("normal", 16), ("quick", 100)])
def test_our_own_poems_pass_check(effort, count, poet):
    poems = poet.write_several("ཆར་པ", n=count, effort=effort, seed=1)
    assert [problem for stanza in check("\n\n".join(map(str, poems))) for problem in stanza.problems] == []


def test_the_anthology_is_sound_and_is_never_recited(poet):
    rows = list(anthology_rows())
    assert len(rows) >= 30_000
    assert [row for row in rows if not (row.get("topic") or row.get("occasion"))] == []
    scansions = scan("\n\n".join("\n".join(row["lines"]) for row in rows))
    assert [stanza.lines for stanza in scansions if stanza.problems] == []
    lines = [line for path in anthology_files() for stanza in read_stanzas(path) for line in stanza.lines]
    assert poet.fingerprints[0].holds(hash_lines(lines)).all()


def test_the_nouns_that_test_new_subjects_are_no_stanzas_topic():
    rows = (ROOT / "examples" / "readings" / "other-nouns.jsonl").read_text().splitlines()
    taught = {topic for row in anthology_rows() for topic in row.get("topics", [row.get("topic")])}
    assert taught.isdisjoint(json.loads(row)["topics"][0] for row in rows)
