"""Bad input to fairseq's commands gets one message, and no traceback."""

import shutil

import pytest
import torch
from running import PLUGIN, ROOT, STOCK_LSTM, TINY_LSTM, TINY_STANZA, finish, run, train

from tibpoem_fairseq.plugin.messages import message_for


def assert_refused(result, cause):
    assert "Traceback" not in result.out + result.err, result.err
    assert (result.status, cause in result.err.partition("tibpoem: ")[2]) == (2, True), result.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--amp"], "use --bf16 or --fp16"),
        (["--memory-efficient-fp16"], "use --fp16"),
        (["--memory-efficient-bf16"], "use --bf16"),
        (["--fp16", "--precision", "bfloat16"], "not both"),
        (["--tpu"], "use --bf16"),
        (["--poem-module", "stanza"], "trains with --poem-module"),
        (["--style-weights", "sonnet=2"], "no style 'sonnet'"),
        (["--topic-share", 40], "--topic-share must be 0 to 1"),
        (["--epoch-share", 0], "no stanza of train"),
        (["--eval-bleu-args", "beam=4"], "JSON object"),
        (["--decoder-layers", 0], "decoder_layers cannot be 0"),
        (["--max-tokens", 4], "max_tokens=4"),
        (["--valid-subset", "dev"], "dev.idx is missing"),
    ],
    ids=lambda value: " ".join(map(str, value)) if isinstance(value, list) else "",
)
def test_a_bad_option_for_training(options, cause, data, tmp_path):
    assert_refused(finish(train(data, tmp_path, "--max-update", 1, *options), check=False), cause)


def test_our_loss_with_one_of_fairseqs_models(data, tmp_path):
    process = train(data, tmp_path, "--criterion", "syllable_cross_entropy", arch=STOCK_LSTM)
    assert_refused(finish(process, check=False), "--criterion cross_entropy")


@pytest.mark.skipif(torch.cuda.is_available(), reason="with a GPU, fairseq starts the ranks")
def test_ranks_that_would_never_start(data, tmp_path):
    ranks = ["--distributed-world-size", 2, "--distributed-init-method", (tmp_path / "ranks").as_uri()]
    assert_refused(finish(train(data, tmp_path, *ranks), check=False), "--distributed-no-spawn")


def test_slurm_tasks_that_would_each_train_alone(data, tmp_path):
    process = train(data, tmp_path, "--distributed-port", 29500, variables={"SLURM_NTASKS": "2"})
    assert_refused(finish(process, check=False), "--distributed-world-size")


@pytest.mark.parametrize(
    ("name", "kept"), [("train.idx", 20), ("train.idx", 200), ("train.bin", 0), ("vectors.npy", 9)]
)
def test_a_data_file_cut_short(name, kept, data, tmp_path):
    path = shutil.copytree(data, tmp_path / "data") / name
    path.write_bytes(path.read_bytes()[:kept])
    assert_refused(finish(train(path.parent, tmp_path / "run"), check=False), name.partition(".")[0])


@pytest.mark.parametrize("arch", [TINY_STANZA, [*TINY_LSTM, "--embed-dim", 8]], ids=["architecture", "size"])
def test_another_models_checkpoint_in_the_folder_is_kept(arch, data, checkpoints, tmp_path):
    path = shutil.copy(checkpoints["spm"], tmp_path / "checkpoint_last.pt")
    assert_refused(finish(train(data, tmp_path, arch=arch), check=False), "another architecture or other sizes")
    assert path.read_bytes() == checkpoints["spm"].read_bytes()


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("generate", ["--path", "absent.pt"], "absent.pt"),
        ("generate", ["--sampling", "--nbest", 2], "--sampling requires"),
        ("generate", ["--beam", 0], "--beam"),
        ("generate", ["--sampling", "--beam", 1, "--temperature", 0], "--temperature"),
        ("interactive", ["--metre", 99], "--metre must be"),
        ("interactive", ["--constraints"], "cannot keep a metre"),
        ("validate", ["--max-tokens", 512, "--valid-subset", "dev"], "dev.idx is missing"),
    ],
)
def test_a_bad_option_for_decoding(command, options, cause, data, checkpoints):
    result = run(f"fairseq-{command}", data, *PLUGIN, "--path", checkpoints["spm"], *options, check=False)
    assert_refused(result, cause)


def test_fairseq_never_runs_a_checkpoints_code(data, tmp_path):
    """This rests on the pinned build of fairseq, since upstream's asks torch for the unsafe loader."""

    class Trap:
        def __reduce__(self):
            return (open, (str(tmp_path / "ran"), "w"))

    torch.save(Trap(), tmp_path / "trap.pt")
    assert_refused(
        run("fairseq-generate", data, *PLUGIN, "--path", tmp_path / "trap.pt", check=False), "could run code"
    )
    assert not (tmp_path / "ran").exists()


def test_text_that_is_not_utf8_in_a_fresh_process(tmp_path):
    (tmp_path / "train.txt").write_text("ཟླ བ", encoding="utf-16")
    options = ["--only-source", "--trainpref", tmp_path / "train.txt", "--destdir", tmp_path / "bin"]
    assert_refused(run("fairseq-preprocess", *PLUGIN, *options, check=False, fresh=True), "train.txt is not UTF-8")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [("task.data=absent", "dict.txt is missing"), ("+model.cel=gru", "'cel'"), ("common.amp=true", "use --bf16")],
)
def test_a_bad_setting_for_hydra(setting, cause, data, tmp_path):
    settings = [f"task.data={data}", f"hydra.run.dir={tmp_path}", f"checkpoint.save_dir={tmp_path}", setting]
    settings += ["distributed_training.distributed_world_size=1"]
    command = ["fairseq-hydra-train", "--config-dir", "examples", "--config-name", "fast", *settings]
    assert_refused(run(*command, check=False, cwd=ROOT), cause)


def test_a_fault_of_the_program_keeps_its_traceback():
    with pytest.raises(ValueError, match="invalid literal") as raised:
        int("seven")
    assert message_for(raised.value) is None
