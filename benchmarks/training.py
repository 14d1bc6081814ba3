"""Training SPM with fairseq-train: our BiLSTM against fairseq's `lstm`."""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import torch
from measure import BIN, heading, row

from tibpoem_fairseq.cores import usable_cores
from tibpoem_fairseq.evaluation.curves import logged
from tibpoem_fairseq.resources import PACKAGE

PRECISIONS = ("bfloat16", "float32")
_STOCK = "--arch lstm --encoder-bidirectional --optimizer adam --criterion cross_entropy --dropout 0"
_OURS = "--embeddings random --criterion syllable_cross_entropy --dropout 0"  # Word2Vec would be a head start
# Each learning rate is the best of a sweep on the validation set.
STOCK_PAPER = (
    f"{_STOCK} --lr 0.002 --encoder-embed-dim 512 --encoder-hidden-size 256 --encoder-layers 2 "
    "--decoder-embed-dim 512 --decoder-hidden-size 256 --decoder-layers 2 --decoder-out-embed-dim 256"
)
STOCK_SMALL = (
    f"{_STOCK} --lr 0.016 --encoder-embed-dim 192 --encoder-hidden-size 128 "
    "--decoder-embed-dim 192 --decoder-hidden-size 384 --decoder-out-embed-dim 192 --share-all-embeddings"
)
OURS_PAPER = f"{_OURS} --arch bilstm_luong --optimizer adam --lr 0.002"
OURS_FUSED = f"{OURS_PAPER} --input-feeding off --common-syllables 1024"
OURS_SMALL = f"{_OURS} --arch bilstm_luong_small --optimizer muon --lr 0.01"


@dataclass
class Run:
    updates: int
    seconds: float  # of the whole command
    perplexity: float
    tokens_a_second: float
    checkpoint: Path

    def __str__(self) -> str:
        return f"{self.perplexity:.1f} in {self.seconds:.0f} s ({self.updates} updates)"


def train(
    data: Path, folder: Path, recipe: str, updates: int, tokens: int = 16_384 if torch.cuda.is_available() else 1024
) -> Run:
    options = f"""{recipe} --max-tokens {tokens} --max-update {updates} --clip-norm 1 --lr-scheduler polynomial_decay
        --warmup-updates {updates // 10} --total-num-update {updates} --required-batch-size-multiple 1 --num-workers 0
        --no-epoch-checkpoints --no-save-optimizer-state --distributed-world-size 1 --log-format json --log-interval 10
        {"--fp16 --fp16-no-flatten-grads --fp16-init-scale 4" if torch.cuda.is_available() else ""}"""
    call = [BIN / "fairseq-train", data, "--user-dir", PACKAGE, "--task", "tibetan_poem", "--save-dir", folder]
    start = time.perf_counter()
    log = subprocess.run([*map(str, call), *options.split()], check=True, capture_output=True, text=True).stdout
    seconds = time.perf_counter() - start
    records = list(logged(log))
    perplexity = [float(record["valid_ppl"]) for record in records if "valid_ppl" in record][-1]
    speed = statistics.median(float(record["wps"]) for record in records[1:] if "wps" in record)
    return Run(updates, seconds, perplexity, speed, folder / "checkpoint_last.pt")


def compare_training(data: Path, folder: Path, scale: float) -> tuple[Path, Path]:
    """Returns checkpoints at the paper's size: ours, and fairseq's."""
    folders = (folder / str(number) for number in count())

    def run(recipe: str, updates: float) -> Run:
        return train(data, next(folders), recipe, round(updates))

    stock = {"the paper's size": run(STOCK_PAPER, 500 * scale), "our size": run(STOCK_SMALL, 800 * scale)}
    # Every run ends at a learning rate of zero, so each length is a run of its own.
    ours = [run(OURS_SMALL, 100 * scale)]
    while ours[-1].perplexity > min(other.perplexity for other in stock.values()) and len(ours) < 8:
        ours.append(run(OURS_SMALL, 1.5 * ours[-1].updates))
    heading("Time to the perplexity of", "`lstm`", "Our recipe", "Ratio")
    for size, theirs in stock.items():
        first = next((own for own in ours if own.perplexity <= theirs.perplexity), None)
        row(f"`lstm` at {size}", theirs, first or "not reached", first and f"{theirs.seconds / first.seconds:.1f}")

    paper = run(OURS_PAPER, 100 * scale)
    heading("Tokens a second", "Ours", "`lstm`", "Ratio")
    for name, own, size in (
        ("The paper's size and architecture", paper, "the paper's size"),
        ("The paper's size, with no input feeding and a two-level softmax", run(OURS_FUSED, 60), "the paper's size"),
        ("Our size, with Adam", run(f"{OURS_SMALL} --optimizer adam", 100), "our size"),
        ("Our size, with Muon", ours[-1], "our size"),
    ):
        speeds = own.tokens_a_second, stock[size].tokens_a_second
        row(name, *(f"{speed:,.0f}" for speed in speeds), f"{speeds[0] / speeds[1]:.2f}")
    return paper.checkpoint, stock["the paper's size"].checkpoint


def _base_tokens_a_second(data: Path, folder: Path, precision: str) -> float:
    """By the recipe of the default model's base, on every core. The first updates wait for the compiler."""
    settings = f"""task.precision={precision} +model.embeddings=random optimization.max_update=8 task.epoch_share=0.01
        common.log_format=json common.log_interval=1 checkpoint.no_save=true dataset.disable_validation=true"""
    call = [PACKAGE.parent / "scripts" / "train_on_cores.sh", usable_cores(), "base", *settings.split()]
    call += [f"task.data={data}", f"hydra.run.dir={folder}", f"checkpoint.save_dir={folder}"]
    path = {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    log = subprocess.run(list(map(str, call)), check=True, capture_output=True, text=True, env=os.environ | path).stdout
    return statistics.median([float(record["wps"]) for record in logged(log) if "wps" in record][2:])


def compare_precisions(data: Path, folder: Path) -> None:
    speeds = [_base_tokens_a_second(data, folder / name, name) for name in PRECISIONS]
    heading("Tokens a second on the CPU", *PRECISIONS, "Ratio")
    row("`examples/base.yaml`", *(f"{speed:,.0f}" for speed in speeds), f"{speeds[0] / speeds[1]:.2f}")
