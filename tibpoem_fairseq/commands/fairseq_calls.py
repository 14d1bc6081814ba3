"""Running fairseq's commands from ours."""

import ctypes
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from ..errors import InputError
from ..resources import PACKAGE

_PR_SET_PDEATHSIG = 1


def _end_with_parent() -> None:
    """Even if that is killed outright."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def run_fairseq(command: str, *arguments: object) -> None:
    """Run fairseq-COMMAND on our task, passing on its progress but not the pages of settings that it prints."""
    if not find_spec("fairseq"):
        raise ModuleNotFoundError(name="fairseq")
    call = [sys.executable, "-W", "ignore", "-m", f"fairseq_cli.{command}"]
    call += ["--user-dir", str(PACKAGE), "--task", "tibetan_poem"]
    tail: list[str] = []
    with subprocess.Popen(
        list(map(str, [*call, *arguments])),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        preexec_fn=_end_with_parent if sys.platform == "linux" else None,
    ) as process:
        try:
            for row in process.stdout or ():
                tail = [*tail[-4:], row]
                if any(sign in row for sign in (" sents, ", "| train_inner |", "| valid |")):
                    print(row, end="", file=sys.stderr)
        except BaseException:
            process.terminate()
            raise
    if process.returncode:
        raise InputError(f"fairseq-{command} failed:\n{''.join(tail)}")


def binarise(folder: Path, splits: list[str], workers: int) -> None:
    prefixes = [part for split in splits for part in (f"--{split}pref", folder / f"{split}.txt")]
    options = ["--only-source", "--srcdict", folder / "dict.txt", "--destdir", folder, "--workers", workers]
    run_fairseq("preprocess", *options, *prefixes)
