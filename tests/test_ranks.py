"""Several ranks and each precision. Two CPU ranks stand in for two GPUs, under the same `pytorch_ddp`."""

import re
import shlex

import pytest
import torch
from fairseq import options
from fairseq.dataclass.utils import convert_namespace_to_omegaconf
from fairseq.distributed.utils import infer_init_method
from fairseq.models import MODEL_REGISTRY
from running import (
    PLUGIN,
    QUICK,
    ROOT,
    STOCK_LSTM,
    TINY_LSTM,
    TINY_STANZA,
    finish,
    run,
    start,
    together,
    train,
    weights,
)
from verses import as_text, toy_stanzas, write_stanzas

from tibpoem_fairseq.networks.transformer import StanzaConfig, StanzaTransformer
from tibpoem_fairseq.plugin.models import PoemModel

STYLES = "scripture treatise tantra teaching song poetic saying praise prayer folk epic".split()
NARROW_LSTM = "model.embed_dim=16 model.encoder_hidden=8 model.decoder_hidden=16".split()
NARROW_STANZA = (
    "model.embed_dim=24 model.layers=1 model.ffn_dim=16 model.pair_rows=4096 model.compile_blocks=false".split()
)
EXAMPLES = sorted(path.stem for path in (ROOT / "examples").glob("*.yaml"))
ARCHITECTURES = sorted(name for name, model in MODEL_REGISTRY.items() if issubclass(model, PoemModel))
CPU_RANKS = "--cpu --distributed-backend gloo --distributed-world-size 2".split()
SGD = ["--optimizer", "sgd", "--lr", 0.5]


@pytest.fixture(scope="module")
def full_data(tmp_path_factory):
    """With the styles and the prose that the examples name."""
    folder, stanzas = tmp_path_factory.mktemp("full"), toy_stanzas(110)
    for at, stanza in enumerate(stanzas):
        stanza.style = STYLES[at % len(STYLES)]
    lines = [line for stanza in toy_stanzas(40, seed=2) for line in stanza.lines]
    clauses = (
        "་".join((one + other)[: 5 + at * 5 % 9]) for at, (one, other) in enumerate(zip(lines, lines[1:], strict=False))
    )
    (folder / "prose.txt").write_text("། ".join(clauses) + "།\n\n" + as_text(stanzas[:1]), encoding="utf-8")
    write_stanzas(folder / "all.jsonl", stanzas)
    run("tibpoem", "prepare", folder / "all.jsonl", "--prose", folder / "prose.txt", "-o", folder / "bin")
    return folder / "bin"


def on_two_ranks(data, folder, *options, arch=TINY_LSTM):
    meeting = folder.with_suffix(".ranks")
    meeting.unlink(missing_ok=True)
    shared = [*CPU_RANKS, "--distributed-no-spawn", "--distributed-init-method", meeting.as_uri(), *options]
    return together(*(train(data, folder, *shared, "--distributed-rank", rank, arch=arch) for rank in (0, 1)))[0]


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_trains_through_an_epochs_end_on_two_ranks(name, full_data, marks, tmp_path):
    """Validation in the middle of an epoch makes one of its batches the padding at the end."""
    text = (ROOT / "examples" / f"{name}.yaml").read_text()
    settings = [f"task.data={full_data}", f"hydra.run.dir={tmp_path}", f"checkpoint.save_dir={tmp_path}"]
    settings += NARROW_STANZA if "stanza_transformer" in text else NARROW_LSTM
    if "rehearse" in text:
        settings += [
            f"task.rehearse={full_data}",
            f"task.marks={marks}",
            "model.start_from=''",
            "task.style_weights=''",
        ]
    settings += "common.cpu=true common.log_format=json dataset.num_workers=0 dataset.batch_size=60".split()
    settings += "optimization.max_epoch=2 checkpoint.save_interval_updates=1".split()
    ranks = "world_size=2 no_spawn=true backend=gloo".split() + [f"init_method={(tmp_path / 'ranks').as_uri()}"]
    command = ["fairseq-hydra-train", "--config-dir", "examples", "--config-name", name]
    command += [f"++{one}" for one in settings] + [f"distributed_training.distributed_{one}" for one in ranks]
    first, _ = together(
        *(start(*command, f"distributed_training.distributed_rank={rank}", cwd=ROOT) for rank in (0, 1))
    )
    assert "'ddp_backend': 'pytorch_ddp'" in first.out
    assert len(first.logged("train_loss")) == 2
    assert (tmp_path / "checkpoint_last.pt").exists()


@pytest.mark.parametrize("name", [*ARCHITECTURES, "lstm"])
def test_every_architecture_learns_on_two_ranks_in_bfloat16(name, data, tmp_path):
    sizes = (
        [*TINY_STANZA[2:], "--heads-per-key", 2, "--common-syllables", 0]
        if name.startswith("stanza")
        else TINY_LSTM[2:]
    )
    arch = STOCK_LSTM if name == "lstm" else ["--arch", name, *sizes]
    schedule = ["--max-epoch", 2, "--max-tokens", 2048, "--save-interval-updates", 1]
    first, second = on_two_ranks(data, tmp_path / "run", "--bf16", *schedule, arch=arch).logged("train_loss")
    assert second < first


@pytest.mark.parametrize("backend", ["pytorch_ddp", "legacy_ddp"])
def test_two_ranks_match_one_and_resume(backend, data, tmp_path):
    """With SGD and BLEU in validation, whose checkpoints torch's safe loader would refuse."""
    recipe = [*SGD, "--eval-bleu", "--eval-bleu-args", '{"beam": 2}', "--cpu", "--ddp-backend", backend]
    one = finish(train(data, tmp_path / "one", *recipe, "--update-freq", 2, "--max-update", 6))
    on_two_ranks(data, tmp_path / "two", *recipe, "--max-update", 3)
    resumed = on_two_ranks(data, tmp_path / "two", *recipe, "--max-update", 6)
    assert resumed.logged("num_updates")[0] == 4
    assert one.logged("valid_bleu2")[-1] == resumed.logged("valid_bleu2")[-1] > 0
    torch.testing.assert_close(
        *(weights(tmp_path / name / "checkpoint_last.pt") for name in ("one", "two")), atol=1e-5, rtol=0
    )


def test_ranks_that_share_muons_work_take_the_same_steps(data, tmp_path):
    recipe = ["--optimizer", "muon", "--max-update", 3, "--layers", 2]
    for name, sharing in (("alone", []), ("shared", ["--share-among-ranks"])):
        on_two_ranks(data, tmp_path / name, *recipe, *sharing, arch=TINY_STANZA)
    torch.testing.assert_close(
        *(weights(tmp_path / name / "checkpoint_last.pt") for name in ("alone", "shared")), atol=1e-4, rtol=0
    )


@pytest.mark.parametrize("command", ["train", "hydra_train"])
def test_fairseqs_own_spawn_trains_and_passes_on_a_ranks_message(command, data, tmp_path):
    """It starts a process for each GPU, so it is told that there are two."""

    def launch(start_method, heads):
        code = f"from fairseq_cli.{command} import cli_main; import functools, torch, torch.multiprocessing as mp; "
        code += f"mp.spawn = functools.partial(mp.start_processes, start_method={start_method!r}); "
        code += "torch.cuda.device_count = lambda: 2; cli_main()"
        meeting = (tmp_path / start_method).as_uri()
        if command == "train":
            options = [data, *PLUGIN, *QUICK, *TINY_STANZA, *CPU_RANKS, "--heads", heads, "--max-epoch", 1]
            options += ["--distributed-init-method", meeting, "--save-dir", tmp_path]
        else:
            settings = [*NARROW_STANZA, f"model.heads={heads}", f"task.data={data}", "optimization.max_epoch=1"]
            settings += (
                "task.style_weights='' task.late_style_weights='' common.cpu=true common.log_format=json".split()
            )
            ranks = ["world_size=2", "backend=gloo", f"init_method={meeting}"]
            settings += [f"distributed_training.distributed_{one}" for one in ranks]
            options = ["--config-dir", "examples", "--config-name", "stanza", *(f"++{one}" for one in settings)]
            options += [f"hydra.run.dir={tmp_path}", f"checkpoint.save_dir={tmp_path}"]
        return run("python", "-c", code, *options, check=False, cwd=ROOT)

    trained = launch("spawn", 2)
    assert (trained.status, len(trained.logged("train_loss"))) == (0, 1), trained.err
    refused = launch("fork", 5)  # which starts sooner, and reports alike
    assert (refused.status, refused.err.splitlines()[-1]) == (2, "tibpoem: heads must divide embed_dim")
    assert "Traceback" not in refused.err and "Callback" not in refused.err


@pytest.mark.parametrize("arch", [TINY_LSTM, TINY_STANZA], ids=["bilstm", "stanza"])
def test_a_step_in_half_precision_is_the_step_in_float32(arch, data, tmp_path):
    runs = {"start": ["--lr", 0], "float32": [], "bf16": ["--bf16"], "fp16": ["--fp16", "--fp16-init-scale", 4]}
    after = {}
    for name, flags in runs.items():
        finish(train(data, tmp_path / name, *SGD, "--cpu", "--max-update", 1, *flags, arch=arch))
        saved = weights(tmp_path / name / "checkpoint_last.pt").values()
        after[name] = torch.cat([tensor.float().flatten() for tensor in saved if tensor.is_floating_point()])
    step = (after["float32"] - after["start"]).norm()
    for name in ("bf16", "fp16"):
        assert 0 < (after[name] - after["float32"]).norm() < 0.1 * step


def test_muon_learns_in_fp16(data, tmp_path):
    result = finish(train(data, tmp_path, "--cpu", "--fp16", "--max-update", 40, arch=TINY_STANZA))
    assert result.logged("valid_loss")[-1] < 4


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize("gpus", [1, 2])
@pytest.mark.parametrize("precision", ["--bf16", "--fp16"])
@pytest.mark.parametrize("arch", [TINY_LSTM, TINY_STANZA], ids=["bilstm", "stanza"])
def test_on_gpus(arch, precision, gpus, data, tmp_path):
    if torch.cuda.device_count() < gpus:
        pytest.skip(f"needs {gpus} GPUs")
    options = [precision, "--max-update", 40, "--distributed-world-size", gpus]
    assert finish(train(data, tmp_path, *options, arch=arch, fresh=True)).logged("valid_loss")[-1] < 4
    path = tmp_path / "checkpoint_last.pt"
    assert len(run("fairseq-generate", data, *PLUGIN, "--path", path, precision, fresh=True).fields("D")) >= 13


def test_the_attention_bias_has_the_stride_that_cudas_fused_kernels_need():
    network = StanzaTransformer(StanzaConfig(embed_dim=8, layers=2, pair_rows=8), 50)
    assert {bias.stride(-1) for bias in network._biases(torch.arange(28), 0)} == {1}


SLURM_COMMANDS = re.findall(r"^srun .*", (ROOT / "docs" / "fairseq.md").read_text().replace("\\\n", ""), re.MULTILINE)


@pytest.mark.parametrize("number", range(3))
def test_the_manuals_slurm_commands_give_each_gpu_one_rank(number, tmp_path, monkeypatch):
    launch, _, flags = SLURM_COMMANDS[number].partition("fairseq-train …")
    asked = {name: int(value) for name, value in re.findall(r"--([\w-]+) (\d+)", launch)}
    nodes, tasks, gpus = asked["nodes"], asked["ntasks-per-node"], asked["gpus-per-node"]
    (tmp_path / "scontrol").write_text("#!/bin/sh\nprintf 'node1\\nnode2\\n'\n")
    (tmp_path / "scontrol").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    arguments = map(str, ["data", *PLUGIN[2:], *TINY_LSTM, *shlex.split(flags, comments=True)])
    cfg = convert_namespace_to_omegaconf(options.parse_args_and_arch(options.get_training_parser(), list(arguments)))
    monkeypatch.setattr("torch.cuda.device_count", lambda: gpus)
    monkeypatch.setattr("torch.cuda.set_device", lambda _: None)
    places = []
    for task in range(nodes * tasks):
        node, local = divmod(task, tasks)
        variables = {"NNODES": nodes, "NTASKS": nodes * tasks, "NODEID": node, "PROCID": task, "LOCALID": local}
        for name, value in (variables | {"STEP_NODELIST": "node[1-2]"}).items():
            monkeypatch.setenv(f"SLURM_{name}", str(value))
        infer_init_method(told := cfg.distributed_training.copy())
        assert (told.distributed_init_method, told.distributed_world_size) == ("tcp://node1:29500", nodes * gpus)
        devices = [told.device_id] if told.distributed_no_spawn else range(told.distributed_num_procs)
        places += [(told.distributed_rank + at, node, device) for at, device in enumerate(devices)]
    assert places == [(rank, *divmod(rank, gpus)) for rank in range(nodes * gpus)]
