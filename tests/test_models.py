"""Model folders: those of today, damaged ones, and what release 0.1.0 stored.

`released/` was made by that release's own commands, from the model-written toy stanzas of `verses.py`.
"""

import json
import shutil
from itertools import chain

import onnx
import pytest
from running import PLUGIN, QUICK, ROOT, TINY_STANZA, run

from tibpoem_fairseq import InputError, Poet
from tibpoem_fairseq.composing.folder import checksum, load_model, model_folder

RELEASED = ROOT / "tests" / "released"


def assert_scores_as_released(tibpoem, folder, name, tolerance):
    rows = tibpoem("score", RELEASED / "data-bin" / "test.jsonl", "--model", folder, "--json").rows
    expected = json.loads((RELEASED / "logprobs.json").read_text())[name]
    for ours, theirs in zip(chain(*(row["logprobs"] for row in rows)), chain(*expected), strict=True):
        assert ours == (theirs and pytest.approx(theirs, abs=tolerance))


@pytest.mark.parametrize("name", ["stanza-model", "chain-model"])
def test_a_released_model_opens_as_it_is_and_converted(name, tibpoem, tmp_path):
    assert tibpoem("export", RELEASED / name, "-o", tmp_path / "new").status == 0
    for folder in (RELEASED / name, tmp_path / "new"):
        assert_scores_as_released(tibpoem, folder, name, 1e-3)
        assert "ཟླ་བ" in str(Poet(folder).write("ཟླ་བ", seed=1))


def test_a_released_checkpoint_exports_and_resumes_on_its_data(tibpoem, tmp_path):
    data = RELEASED / "data-bin"
    assert tibpoem("export", RELEASED / "stanza.pt", "--data", data, "-o", tmp_path / "model").status == 0
    assert_scores_as_released(tibpoem, tmp_path / "model", "stanza-model", 1e-3)
    shutil.copy(RELEASED / "stanza.pt", tmp_path / "checkpoint_last.pt")
    options = ["--poem-module", "stanza", "--embeddings", "random", "--max-update", 32, "--save-dir", tmp_path]
    result = run("fairseq-train", data, *PLUGIN, *TINY_STANZA, "--pair-rows", 256, *QUICK, *options)
    assert result.logged("num_updates") == [31, 32]


@pytest.mark.parametrize(("model", "limit"), [("default", 40e6), ("gtpm", 12e6)])
def test_shipped_models_are_small(model, limit):
    assert sum(path.stat().st_size for path in model_folder(model).iterdir()) <= limit


def zeroed(content):
    header = 8 + int.from_bytes(content[:8], "little")
    return content[:header] + bytes(len(content) - header)


@pytest.mark.parametrize("source", [model_folder("gtpm"), RELEASED / "chain-model"], ids=["today's", "released"])
@pytest.mark.parametrize(
    ("file", "damage"),
    [
        ("spm.safetensors", lambda content: content[:999]),
        ("spm.safetensors", zeroed),
        ("dict.txt", lambda content: content.replace("\nཟླ ".encode(), "\nཟླླ ".encode())),
        ("dict.txt", lambda content: content[:600]),
        ("model.json", lambda content: content.replace(b'"format": ', b'"format": 9')),
        ("model.json", lambda content: content[:200]),
    ],
    ids=range(6),
)
def test_a_damaged_model_is_refused(source, file, damage, tmp_path):
    folder = shutil.copytree(source, tmp_path / "model")
    (folder / file).write_bytes(damage((folder / file).read_bytes()))
    with pytest.raises(InputError, match="cannot be used"):
        Poet(folder)


def test_a_description_cannot_ask_for_more_memory_than_its_weights_take(tmp_path):
    path = shutil.copytree(RELEASED / "chain-model", tmp_path / "model") / "model.json"
    path.write_text(path.read_text().replace('"embed_dim": 12', '"embed_dim": 1000000000'))
    with pytest.raises(InputError, match="larger than its weights"):
        load_model(path.parent)


def test_a_dictionary_that_git_gave_other_line_endings_is_not_damaged(tmp_path):
    path = shutil.copytree(model_folder("gtpm"), tmp_path / "model") / "dict.txt"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_model(path.parent).can_write


@pytest.mark.parametrize("source", [model_folder("gtpm"), RELEASED / "chain-model"], ids=["today's", "released"])
@pytest.mark.parametrize("file", ["dict.txt", "model.json"])
def test_loading_follows_no_link_out_of_the_folder(source, file, tmp_path):
    path = shutil.copytree(source, tmp_path / "model") / file
    path.symlink_to(path.rename(tmp_path / file))
    with pytest.raises(InputError, match="link to somewhere outside"):
        load_model(path.parent)


@pytest.mark.parametrize("way", ["relative", "absolute"])
def test_a_graph_reads_nothing_outside_the_folder(way, tmp_path, monkeypatch):
    folder = shutil.copytree(model_folder("gtpm"), tmp_path / "model")
    monkeypatch.chdir(folder)
    (tmp_path / "private").write_bytes(bytes(10_000_000))
    graph = onnx.load("spm.step.onnx", load_external_data=False)
    description = json.loads((folder / "model.json").read_bytes())
    taken = description["networks"]["spm"]["graphs"]["step"].pop()
    tensor = next(tensor for tensor in graph.graph.initializer if tensor.name == taken)
    tensor.external_data[0].value = "../private" if way == "relative" else str(tmp_path / "private")
    (folder / "spm.step.onnx").write_bytes(graph.SerializeToString())
    description["checksums"]["spm.step.onnx"] = checksum(folder / "spm.step.onnx")
    (folder / "model.json").write_text(json.dumps(description))
    with pytest.raises(InputError, match="cannot be used"):
        load_model(folder)
