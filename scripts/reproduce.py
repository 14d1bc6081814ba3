#!/usr/bin/env python
"""Train every arm of the paper's comparisons, then write its tables and learning curves. Run it again to resume."""

import argparse
import json
import os
import subprocess
import sys
import sysconfig
import time
import zlib
from pathlib import Path

import torch

from tibpoem_fairseq.atomic import new_file, new_folder
from tibpoem_fairseq.commands.main import exit_status
from tibpoem_fairseq.cores import usable_cores
from tibpoem_fairseq.errors import InputError
from tibpoem_fairseq.evaluation.arms import ARMS, Arm
from tibpoem_fairseq.evaluation.curves import LOG_FILE, draw_curves, learning_curve
from tibpoem_fairseq.evaluation.paper import paper_tables
from tibpoem_fairseq.preparation.regular import load_regular
from tibpoem_fairseq.resources import PACKAGE

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
RECIPES = {"small": "paper_small", "paper": "paper"}
_RANDOM_TEST = 1500
_SETTINGS = ("common.log_format=json", "distributed_training.distributed_world_size=1")
_ERRORS_FILE = "errors.log"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="data-bin/NAME")
    parser.add_argument("overrides", nargs="*", metavar="SETTING", help="for every arm, as optimization.max_update=500")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--recipe", choices=RECIPES, default="small", help="minutes an arm, or the paper's in full")
    return parser.parse_intermixed_args()


def claim_folder(args: argparse.Namespace) -> None:
    """Arms are comparable only if all had the same data and recipe, so a folder keeps to its first."""
    data = zlib.crc32((args.data / "train.bin").read_bytes())
    settings, path = {"recipe": args.recipe, "overrides": args.overrides, "data": data}, args.output / "settings.json"
    if not path.exists() and any(args.output.glob("*")):
        raise InputError(f"{args.output} holds other files; name a new folder")
    has_results = any(args.output.glob("*/checkpoint_last.pt")) or any(args.output.glob("*/model"))
    if has_results and json.loads(path.read_text()) != settings:
        raise InputError(f"{args.output} was begun with other data or settings (see {path}); name another folder")
    with new_file(path) as partial:
        partial.write_text(json.dumps(settings))


def start_training(arm: Arm, args: argparse.Namespace, random_test: int, threads: int) -> subprocess.Popen[bytes]:
    folder = args.output.resolve() / arm.name
    folder.mkdir(exist_ok=True)
    print(f"training {arm.name}; its log is {folder / LOG_FILE}", file=sys.stderr)
    # Paths go through the environment, where hydra does not parse them.
    keys = ("task.data", "common.user_dir", "checkpoint.save_dir", "hydra.run.dir")
    paths = {f"TIBPOEM_PATH{at}": str(path) for at, path in enumerate((args.data.resolve(), PACKAGE, folder, folder))}
    settings = [f"{key}=${{oc.env:{name}}}" for key, name in zip(keys, paths, strict=True)]
    settings += [f"task.random_test={random_test}", *_SETTINGS, *args.overrides, *arm.settings]
    command = [f"{sysconfig.get_path('scripts')}/fairseq-hydra-train", "--config-dir", str(EXAMPLES)]
    command += ["--config-name", RECIPES[args.recipe], *(f"++{setting.lstrip('+')}" for setting in settings)]
    environment = os.environ | paths | {"OMP_NUM_THREADS": str(threads)}
    with (folder / _ERRORS_FILE).open("w") as errors:
        return subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=errors)


def export(arm: Arm, runs: Path, status: int) -> None:
    from tibpoem_fairseq.composing.saving import save_model
    from tibpoem_fairseq.plugin.export import model_from_checkpoints

    if status:
        errors = (runs / arm.name / _ERRORS_FILE).read_text(errors="replace").splitlines()
        raise InputError("\n".join([f"training {arm.name} failed:", *errors[-5:]]))
    model, _ = model_from_checkpoints([runs / arm.name / "checkpoint_last.pt"])
    with new_folder(arm.model_folder(runs)) as folder:
        save_model(model, folder)


def train_arms(args: argparse.Namespace, random_test: int) -> None:
    """One to a core, which is faster than all cores on each; or one at a time on a GPU."""
    jobs = 1 if torch.cuda.is_available() else min(usable_cores(), len(ARMS))
    waiting = [arm for arm in ARMS if not arm.model_folder(args.output).exists()]
    running: dict[Arm, subprocess.Popen[bytes]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                arm = waiting.pop(0)
                running[arm] = start_training(arm, args, random_test, usable_cores() // jobs)
            time.sleep(0.2)
            for arm in [arm for arm, process in running.items() if process.poll() is not None]:
                export(arm, args.output, running.pop(arm).returncode)
    finally:
        for process in running.values():
            process.terminate()
            process.wait()


def main() -> None:
    args = parse_arguments()
    test = load_regular(args.data / "test.jsonl")  # first, so that a bad one is refused before any training
    with (args.data / "train.jsonl").open("rb") as rows:
        random_test = min(_RANDOM_TEST, sum(1 for _ in rows) // 10)
    claim_folder(args)
    train_arms(args, random_test)
    print("measuring", file=sys.stderr)
    with new_file(args.output / "curves.png") as path:
        draw_curves(args.output).savefig(path)
    updates = max(learning_curve(args.output / ARMS[0].name))
    recipe = " ".join([f"examples/{RECIPES[args.recipe]}.yaml", *args.overrides])
    parts = [
        f"# The paper's tables\n\nWritten by `scripts/reproduce.py`. Every arm had {updates:,} updates of `{recipe}`.\n"
        "Brackets are 95% bootstrap intervals over stanzas.\n\n![Learning curves](curves.png)\n",
        *(table.markdown() for table in paper_tables(args.output, test, args.data / "train.jsonl", random_test)),
    ]
    with new_file(args.output / "tables.md") as path:
        path.write_text("\n".join(parts), encoding="utf-8")
    print(*parts, sep="\n")


if __name__ == "__main__":
    sys.exit(exit_status(main))
