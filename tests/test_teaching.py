"""What a stanza model is taught besides verse: cues, names told ahead, and a reader's marks."""

import json
from dataclasses import replace

import numpy as np
from running import PLUGIN, QUICK, TINY_STANZA, finish, run, train
from sklearn.metrics import roc_auc_score
from verses import marked_toys, toy_stanzas, write_stanzas

from tibpoem_fairseq.composing.folder import load_model
from tibpoem_fairseq.composing.ranker import FEATURES
from tibpoem_fairseq.documents.marks import read_marks
from tibpoem_fairseq.evaluation.ranking import features_of
from tibpoem_fairseq.plugin.datasets import held_out_view
from tibpoem_fairseq.vocabulary.symbols import PAD_ID, Vocabulary


def test_a_kind_is_a_cue_and_a_name_is_always_told_ahead(tmp_path):
    stanzas = [
        replace(one, topics=(one.lines[2][:2],), kind="tool", name=one.lines[0][:2], follows=False)
        for one in toy_stanzas(60)
    ]
    files = write_stanzas(tmp_path / "all.jsonl", stanzas[1:]), write_stanzas(tmp_path / "test.jsonl", stanzas[:1])
    run("tibpoem", "prepare", files[0], "--test", files[1], "-o", tmp_path / "bin", "--no-vectors")
    vocabulary, stanza = Vocabulary.load(tmp_path / "bin" / "dict.txt"), stanzas[0]
    example = held_out_view(tmp_path / "bin" / "test", vocabulary, "stanza")[0]
    assert vocabulary.decode(example.source[2:]) == ["<kind:tool>", "<topic>", *stanza.topics[0], "<topic>"]
    assert example.ahead[:3] == [*vocabulary.encode(stanza.name), PAD_ID]
    assert vocabulary.decode(held_out_view(tmp_path / "bin" / "test", vocabulary, "wpm")[0].source[1:-1]) == [
        *stanza.topics[0]
    ]


def test_a_network_learns_a_readers_verdicts_and_keeps_them_when_exported(data, marks, tmp_path, tibpoem):
    finish(train(data, tmp_path / "run", "--marks", marks, "--max-update", 60, arch=TINY_STANZA))
    unseen = tmp_path / "unseen.jsonl"
    unseen.write_text("\n".join(map(json.dumps, marked_toys(60, seed=3))))
    checkpoint = tmp_path / "run" / "checkpoint_last.pt"
    assert tibpoem("export", checkpoint, "-o", tmp_path / "model", "--marks", unseen, "--exemplary").status == 0
    model, marked = load_model(tmp_path / "model"), read_marks(unseen)
    verdicts = features_of(model, marked)[..., list(FEATURES).index("verdict")]
    assert roc_auc_score(np.ravel([one.passed for one in marked]), verdicts.ravel()) > 0.95
    assert model.ranker.weights["verdict"] > 0
    assert model.precedents is not None


def test_marks_are_refused_where_they_would_be_ignored(data, marks, tmp_path):
    options = ["--marks", marks, "--criterion", "cross_entropy", "--save-dir", tmp_path]
    refused = run("fairseq-train", data, *PLUGIN, *QUICK, *TINY_STANZA, *options, check=False)
    assert (refused.status, "--marks needs --criterion syllable_cross_entropy" in refused.err) == (2, True)
