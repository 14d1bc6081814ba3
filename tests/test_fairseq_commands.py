"""fairseq's own commands, end to end on toy data."""

import math
import shutil
import time

import pytest
import torch
from running import PLUGIN, ROOT, STOCK_LSTM, TINY_STANZA, run, start, together, train, weights
from verses import HORSE, MOON

from tibpoem_fairseq.script.lines import split_lines, write_line

TEST_STANZAS = 13


def generate(data, checkpoint, *options):
    return start("fairseq-generate", data, *PLUGIN, "--path", checkpoint, "--num-workers", 0, *options)


def interact(data, checkpoint, typed, *options):
    return run("fairseq-interactive", data, *PLUGIN, "--path", checkpoint, *options, typed="\n".join(typed) + "\n")


def test_preprocess_by_hand_gives_what_prepare_did(data, tmp_path):
    run(
        "fairseq-preprocess",
        *PLUGIN,
        "--only-source",
        "--trainpref",
        data / "train.txt",
        "--destdir",
        tmp_path,
        "--workers",
        2,
    )
    for name in ("dict.txt", "train.bin", "train.idx"):
        assert (tmp_path / name).read_bytes() == (data / name).read_bytes()


def test_generate_answers_every_input_whatever_the_batch_or_search(data, checkpoints):
    beam = ["--beam", 3, "--nbest", 3]
    alone, batched, stock = together(
        generate(data, checkpoints["cpm"], *beam, "--batch-size", 1),
        generate(data, checkpoints["cpm"], *beam, "--batch-size", 16),
        generate(data, checkpoints["cpm"], *beam, "--batch-size", 16, "--poem-search", "fairseq", "--print-alignment"),
    )
    assert sorted(alone.fields("D")) == list(range(2 * TEST_STANZAS))
    assert alone.fields("D") == batched.fields("D") == stock.fields("D")
    assert len(stock.fields("A")) == 2 * TEST_STANZAS
    for number, lines in alone.fields("D").items():
        assert len(set(lines)) == 3
        assert {len(line.split()) for line in lines} == {len(alone.fields("T")[number][0].split())}


def test_sampling_follows_the_seed_not_the_batch_and_varies_after_a_prefix(data, checkpoints):
    sampling = ["--sampling", "--sampling-topp", 0.95, "--beam", 4, "--nbest", 4, "--prefix-size", 2]
    alone, batched = together(
        *(generate(data, checkpoints["stanza"], *sampling, "--batch-size", size) for size in (1, 16))
    )
    assert alone.fields("D") == batched.fields("D")
    assert all("<topic>" in source for (source,) in alone.fields("S").values())
    for number, stanzas in alone.fields("D").items():
        true = alone.fields("T")[number][0].split()
        assert len(set(stanzas)) == 4
        assert {(len(stanza.split()), *stanza.split()[:2]) for stanza in stanzas} == {(len(true), *true[:2])}


def test_interactive_takes_typed_lines_and_answers_in_their_metre(data, checkpoints):
    typed = [HORSE[0], "moon", MOON[0], "nam mkha'i lam du zla ba shar", ""]
    result = interact(data, checkpoints["spm"], typed, "--buffer-size", 8, "--batch-size", 8)
    answers = [lines[0] for lines in result.fields("D").values()]
    assert [[len(line) for line in split_lines(answer)] for answer in answers] == [[9], [], [7], [7], []]
    assert answers[2] == answers[3] == write_line(split_lines(answers[2])[0])
    assert "'moon' is neither Tibetan nor Wylie" in result.out + result.err


@pytest.mark.parametrize("modules", [("cpm", "wpm", "spm"), ("stanza",)])
def test_interactive_answers_a_topic_with_a_stanza(modules, data, checkpoints):
    path = ":".join(str(checkpoints[module]) for module in modules)
    answers = interact(data, path, ["ཟླ་བ", "g.yag"], "--metre", 9, "--nbest", 2).fields("D")
    for topic, stanzas in zip(("ཟླ་བ", "གཡག"), answers.values(), strict=True):
        assert len(set(stanzas)) == 2
        assert all(topic in stanza and list(map(len, split_lines(stanza))) == [9] * 4 for stanza in stanzas)


def test_interactive_needs_no_lexicon(data, checkpoints, tmp_path):
    shutil.copy(data / "dict.txt", tmp_path)
    assert "ཟླ་བ" in interact(tmp_path, checkpoints["stanza"], ["ཟླ་བ"]).fields("D")[0][0]


def test_validate_agrees_with_the_exported_models_score(data, checkpoints, tibpoem, tmp_path):
    options = ["--path", checkpoints["stanza"], "--valid-subset", "test", "--log-format", "json", "--num-workers", 0]
    results = together(*(start("fairseq-validate", data, *PLUGIN, *options, "--batch-size", size) for size in (1, 9)))
    assert tibpoem("export", checkpoints["stanza"], "-o", tmp_path / "model").status == 0
    rows = tibpoem("score", data / "test.jsonl", "--model", tmp_path / "model", "--json").rows
    scores = [value for row in rows for line in row["logprobs"] for value in line]
    # `score` knows that a syllable comes next, so it is a little surer; validation is told the style and a topic.
    ours = -sum(scores) / len(scores) / math.log(2)
    assert results[0].logged("test_loss") == results[1].logged("test_loss") == [pytest.approx(ours, abs=0.1)]
    assert ours < 3


def test_exported_modules_write_a_poem(checkpoints, tibpoem, tmp_path):
    assert (
        tibpoem("export", checkpoints["cpm"], checkpoints["wpm"], checkpoints["spm"], "-o", tmp_path / "model").status
        == 0
    )
    (poem,) = run("python", ROOT / "scripts" / "generate_poem.py", "ཟླ་བ", "--model", tmp_path / "model", "--json").rows
    assert list(map(len, split_lines("".join(poem["lines"])))) == [7] * 4
    assert "ཟླ་བ" in poem["lines"][0]


def test_bad_checkpoints_get_clear_messages(data, checkpoints, tibpoem, tmp_path):
    class Trap:
        def __reduce__(self):
            return (open, (str(tmp_path / "ran"), "w"))

    (tmp_path / "cut.pt").write_bytes(checkpoints["spm"].read_bytes()[:5000])
    torch.save({"model": {"weight": torch.zeros(1)}}, tmp_path / "foreign.pt")
    torch.save(Trap(), tmp_path / "trap.pt")
    rows = (data / "dict.txt").read_text().splitlines()
    (tmp_path / "dict.txt").write_text("\n".join([*rows[:-2], rows[-1], rows[-2]]))
    for arguments, cause in [
        ([tmp_path / "cut.pt"], "cut short"),
        ([tmp_path / "foreign.pt"], "not a checkpoint of one of tibpoem's"),
        ([tmp_path / "trap.pt"], "could run code"),
        ([checkpoints["spm"], "--data", tmp_path], "another dictionary"),
        ([checkpoints["spm"]] * 2, "second spm"),
        ([checkpoints["spm"], checkpoints["stanza"]], "not both"),
    ]:
        result = tibpoem("export", *arguments, "-o", tmp_path / "model")
        assert (result.status, cause in result.err) == (2, True), result.err
    assert not (tmp_path / "ran").exists()
    assert not (tmp_path / "model").exists()


def test_a_killed_run_resumes_to_the_same_weights(data, tmp_path):
    options = ["--max-update", 45, "--save-interval-updates", 4, "--style-weights", "song=0.5"]
    killed, whole = (train(data, tmp_path / name, *options, arch=TINY_STANZA) for name in ("killed", "whole"))
    while not list((tmp_path / "killed").glob("checkpoint_*_12.pt")) and killed.poll() is None:
        time.sleep(0.01)
    killed.kill()
    killed.communicate()
    resumed, _ = together(train(data, tmp_path / "killed", *options, arch=TINY_STANZA), whole)
    assert resumed.logged("num_updates")[0] > 8
    torch.testing.assert_close(*(weights(tmp_path / name / "checkpoint_last.pt") for name in ("killed", "whole")))


def test_fairseqs_own_lstm_trains_and_decodes_on_the_task(data, tmp_path):
    together(train(data, tmp_path, "--max-update", 2, arch=STOCK_LSTM))
    (result,) = together(generate(data, tmp_path / "checkpoint_last.pt"))
    assert [len(lines[0].split()) for lines in result.fields("D").values()] == [
        len(lines[0].split()) for lines in result.fields("T").values()
    ]


def test_one_command_takes_the_anthology_to_a_poem(tmp_path):
    rows = (ROOT / "examples" / "anthology" / "part-00.jsonl").read_bytes().splitlines(keepends=True)
    (tmp_path / "few.jsonl").write_bytes(b"".join(rows[::12]))
    variables = {"STANZAS": str(tmp_path / "few.jsonl"), "UPDATES": "21", "TOPIC": "me tog"}
    command = [ROOT / "scripts" / "train_on_anthology.sh", tmp_path / "a poet", *TINY_STANZA, "--max-tokens", 512]
    result = run(*command, variables=variables)
    assert [list(map(len, split_lines(row))) for row in result.out.splitlines()] == [[7]] * 4
    assert "མེ་ཏོག" in result.out


@pytest.mark.parametrize("imports", ["import fairseq", "import tibpoem_fairseq.plugin.task, fairseq"])
def test_the_plugin_registers_once(imports):
    user_dir = f"fairseq.utils.import_user_module(argparse.Namespace(user_dir={str(ROOT / 'tibpoem_fairseq')!r}))"
    result = run(
        "python",
        "-c",
        f"import argparse; {imports}; {user_dir}; print(fairseq.tasks.get_task('tibetan_poem').__name__)",
    )
    assert result.out.split()[-1] == "TibetanPoemTask"
