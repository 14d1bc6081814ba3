"""The plugin's parts, without fairseq's commands."""

from pathlib import Path

import numpy as np
import pytest
import torch
from fairseq import checkpoint_utils
from fairseq.data import data_utils
from running import ROOT

from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.errors import InputError
from tibpoem_fairseq.plugin.mix import Mix, parse_weights
from tibpoem_fairseq.plugin.muon import orthogonalise
from tibpoem_fairseq.plugin.store import StanzaStore
from tibpoem_fairseq.plugin.views import Hints, LineView, StanzaView
from tibpoem_fairseq.vocabulary.symbols import PAD_ID, TOPIC_END_ID, Vocabulary


@pytest.fixture
def store(data):
    return StanzaStore(data / "train")


@pytest.fixture
def vocabulary(data):
    return Vocabulary.load(data / "dict.txt")


@pytest.mark.parametrize("rows", range(20))
def test_batching_drops_no_row(rows):
    batches = data_utils.batch_by_size(np.arange(rows), lambda _: 1, max_sentences=16, required_batch_size_multiple=8)
    assert [index for batch in batches for index in batch] == list(range(rows))


def test_the_three_modules_are_views_of_one_stanza(data, store, vocabulary):
    first, second, third, fourth = (" ".join(line) for line in next(read_stanzas(data / "train.jsonl")).lines)
    metre = f"<{len(first.split())}>"

    def pairs(module):
        view = LineView(store, np.array([0]), module, vocabulary, is_training=False)
        return [
            tuple(" ".join(vocabulary.decode(ids)) for ids in (view[at].source, view[at].target[:-1]))
            for at in range(len(view))
        ]

    assert pairs("spm") == [
        (f"{metre} {one} <line>", other) for one, other in ((first, second), (second, third), (third, fourth))
    ]
    assert pairs("cpm") == [
        (f"{metre} {first} <line> {second} <line>", third),
        (f"{metre} {second} <line> {third} <line>", fourth),
    ]
    ((source, target),) = pairs("wpm")
    assert target == first
    assert " ".join(source.split()[1:-1]) in first
    assert len(source.split()) > 2


def test_hints_are_true_of_their_stanza(store, vocabulary):
    rows = np.arange(len(store))
    view = StanzaView(store, rows, Hints(1, 1, 1, 1), vocabulary, seed=1, is_training=True)
    assert view.with_previous.any()
    for row in rows:
        example = view[row]
        assert example.target == (store.beats(row - 1) if store.follows[row] else []) + store.beats(row)
        assert set(example.ahead) != {PAD_ID}
        assert all(fixed in (PAD_ID, true) for fixed, true in zip(example.ahead, example.target, strict=True))
    blind = StanzaView(store, rows, Hints(0, 0, 0, 0), vocabulary, seed=1, is_training=False)[5]
    assert (len(blind.source), set(blind.ahead)) == (2, {PAD_ID})


@pytest.mark.parametrize("all_topics", [False, True])
def test_a_stanza_may_be_told_all_its_topics(all_topics, store, vocabulary):
    rows = np.arange(len(store))
    view = StanzaView(store, rows, Hints(1, 1, 0, 0, all_topics), vocabulary, seed=1, is_training=True)
    assert all(view[row].source.count(TOPIC_END_ID) == len(store.topics(row)) for row in rows) == all_topics


def test_styles_are_seen_as_often_as_their_weights(store, vocabulary):
    mix = Mix(
        parse_weights("song=2", vocabulary), parse_weights("saying=0", vocabulary), late_epoch=5, epoch_share=0.25
    )
    seen = np.bincount(np.concatenate([mix.draw(store, epoch, seed=1) for epoch in range(1, 9)]))
    is_song = store.styles == vocabulary.ids["<style:song>"]
    assert (set(seen[is_song]), set(seen[~is_song])) == ({3}, {1})


def test_a_weight_for_no_style_is_refused(vocabulary):
    with pytest.raises(InputError, match="no style 'sonnet'"):
        parse_weights("sonnet=2", vocabulary)


def test_fairseq_explains_a_cut_checkpoint(tmp_path):
    torch.save({"model": torch.zeros(1000)}, tmp_path / "cut.pt")
    (tmp_path / "cut.pt").write_bytes((tmp_path / "cut.pt").read_bytes()[:2000])
    with pytest.raises(InputError, match="cut short"):
        checkpoint_utils.load_model_ensemble([str(tmp_path / "cut.pt")])


def test_the_released_checkpoint_has_its_perplexity_on_the_released_data():
    """Release 0.1.0's fairseq-validate, which gave no style or topic, logged a loss of 2.277 bits."""
    released = ROOT / "tests" / "released"
    overrides = {"data": str(released / "data-bin"), "user_dir": None}
    (model,), _ = checkpoint_utils.load_model_ensemble([str(released / "stanza.pt")], overrides)
    store = StanzaStore(released / "data-bin" / "test")
    vocabulary = Vocabulary.load(released / "data-bin" / "dict.txt")
    view = StanzaView(store, np.arange(len(store)), Hints(0, 0, 0, 0), vocabulary, seed=1, is_training=False)
    batch = view.collater([view[at] for at in range(len(view))])
    loss = model.eval()(**batch["net_input"], loss_of=batch["target"]).item()
    assert loss / batch["ntokens"] / np.log(2) == pytest.approx(2.277, abs=5e-4)


def test_a_kill_while_copying_a_checkpoint_keeps_the_last_one(tmp_path, monkeypatch):
    def killed_half_way(source, destination):
        Path(destination).write_text("ne")
        raise KeyboardInterrupt

    (tmp_path / "last.pt").write_text("old")
    monkeypatch.setattr("shutil.copyfile", killed_half_way)
    with pytest.raises(KeyboardInterrupt):
        checkpoint_utils.PathManager.copy("new.pt", str(tmp_path / "last.pt"), overwrite=True)
    assert (tmp_path / "last.pt").read_text() == "old"


def test_muon_evens_out_singular_values():
    values = torch.linalg.svdvals(
        orthogonalise(torch.randn(2, 16, 48, generator=torch.manual_seed(0)) * torch.arange(1, 49)).float()
    )
    assert values.min() > 0.6
    assert values.max() < 1.3
