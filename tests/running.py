"""Running the commands as a user does."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from forking import Forked

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
PLUGIN = ["--user-dir", ROOT / "tibpoem_fairseq", "--task", "tibetan_poem"]
TINY_LSTM = (
    "--arch bilstm_luong_small --embed-dim 24 --encoder-hidden 16 --decoder-hidden 32 --common-syllables 50".split()
)
TINY_STANZA = (
    "--arch stanza_transformer --embed-dim 32 --layers 1 --heads 2 --ffn-dim 64 --pair-rows 4096 --pair-dim 8".split()
)
STOCK_LSTM = "--arch lstm --encoder-embed-dim 16 --decoder-embed-dim 16 --decoder-out-embed-dim 16".split()
STOCK_LSTM += ["--criterion", "cross_entropy"]
QUICK = "--optimizer muon --lr 0.02 --criterion syllable_cross_entropy --max-tokens 512 --num-workers 0".split()
QUICK += "--no-epoch-checkpoints --log-format json --log-interval 1 --distributed-world-size 1".split()


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(row) for row in self.out.splitlines()]

    def fields(self, letter):
        """The last field of fairseq's rows that start with `letter`, by input."""
        found = {}
        for row in self.out.splitlines():
            if row.startswith(f"{letter}-"):
                found.setdefault(int(row.split("\t")[0][2:]), []).append(row.split("\t")[-1])
        return found

    def logged(self, key):
        """Each value of `key` in fairseq's JSON log."""
        rows = (
            json.loads(row[row.index("{") :])
            for row in (self.out + self.err).splitlines()
            if '{"' in row and row.endswith('"}')
        )
        return [float(row[key]) for row in rows if key in row]


def start(command, *arguments, fresh=False, variables=None, **options):
    """fairseq's commands are forked, unless `fresh`."""
    environment = os.environ | {"OMP_NUM_THREADS": "1", "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    environment |= variables or {}
    if str(command).startswith("fairseq-") and not fresh:
        return Forked(command, list(map(str, arguments)), environment, **options)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(
        list(map(str, [BIN / command, *arguments])), encoding="utf-8", env=environment, **pipes, **options
    )


def finish(process, typed="", check=True):
    try:
        out, err = process.communicate(typed, timeout=400)
    finally:
        process.kill()
    assert not check or process.returncode == 0, out[-2000:] + err[-3000:]
    return Result(process.returncode, out, err)


def run(command, *arguments, typed="", check=True, **options):
    return finish(start(command, *arguments, **options), typed, check)


def together(*processes):
    """The results of commands that run side by side."""
    with ThreadPoolExecutor(len(processes)) as pool:
        return list(pool.map(finish, processes))


def train(data, folder, *options, arch=TINY_LSTM, **settings):
    return start("fairseq-train", data, *PLUGIN, *QUICK, *arch, "--save-dir", folder, *options, **settings)


def weights(path):
    import torch

    import tibpoem_fairseq.plugin  # noqa: F401 (lets the safe loader read what SGD saves)

    return torch.load(path, weights_only=True)["model"]
