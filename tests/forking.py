"""fairseq's commands as forks of one process that has imported fairseq, which takes each of them seconds."""

import importlib
import io
import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

_context = multiprocessing.get_context("forkserver")
_context.set_forkserver_preload(["fairseq_cli.train", "torch._dynamo", "sacrebleu", "botok", "pytest"])


def _run(command, arguments, folder, cwd, environment):
    os.chdir(cwd)
    os.environ.update(environment)
    for name, stream in (("out", sys.stdout), ("err", sys.stderr)):
        os.dup2(os.open(folder / name, os.O_WRONLY), stream.fileno())
    sys.stdin = io.TextIOWrapper((folder / "in").open("rb"), encoding="utf-8")
    sys.argv = [command, *arguments]
    importlib.import_module("torch").set_num_threads(1)
    try:
        importlib.import_module(f"fairseq_cli.{command.removeprefix('fairseq-').replace('-', '_')}").cli_main()
    except Exception:
        sys.excepthook(*sys.exc_info())
        sys.exit(1)


class Forked:
    """As much of `subprocess.Popen` as the tests use."""

    def __init__(self, command, arguments, environment, cwd=None, errors=None):
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        if errors:
            (self.folder / "err").symlink_to(errors)
        for name in ("out", "err"):
            (self.folder / name).touch()
        os.mkfifo(self.folder / "in")
        self.process = _context.Process(
            target=_run, args=(command, arguments, self.folder, cwd or Path.cwd(), environment)
        )
        self.process.start()
        self.stdin = (self.folder / "in").open("w", encoding="utf-8")
        self.kill, self.terminate, self.wait = self.process.kill, self.process.terminate, self.process.join

    def poll(self):
        return self.process.exitcode

    returncode = property(poll)

    def communicate(self, typed="", timeout=None):
        with self.stdin:
            self.stdin.write(typed)
        self.process.join(timeout)
        with self.scratch:
            return [(self.folder / name).read_text(encoding="utf-8") for name in ("out", "err")]
