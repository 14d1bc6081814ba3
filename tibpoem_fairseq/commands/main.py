"""The entry point: dispatch, and the exit status."""

import argparse
import atexit
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor

from .. import __version__
from ..errors import InputError
from . import (
    attention,
    check,
    evaluate,
    export,
    extract,
    find,
    finetune,
    index,
    prepare,
    score,
    serve,
    sheet,
    tally,
    words,
    write,
)

_COMMANDS = (
    write,
    check,
    serve,
    words,
    find,
    index,
    extract,
    prepare,
    export,
    finetune,
    score,
    evaluate,
    sheet,
    tally,
    attention,
)
_FOR_TRAINING = "torch fairseq onnx sentencepiece sacrebleu rouge_score nltk gensim sklearn scipy matplotlib hydra omegaconf".split()


def _parser() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    parser = argparse.ArgumentParser(prog="tibpoem", description="Write, check and learn from Tibetan metrical verse.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in _COMMANDS:
        command = commands.add_parser(
            module.__name__.rpartition(".")[2], help=module.__doc__, description=module.__doc__
        )
        command.set_defaults(run=module.run)
        module.add_arguments(command)
    return parser, commands.choices


def exit_status(run: Callable[[], int | None]) -> int:
    """Run a command, turning whatever a user can cause into a message and a status."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger(__name__.partition(".")[0]).setLevel(logging.INFO)
    for name in ("SIGTERM", "SIGHUP"):  # so that partial output is cleared away; nohup's choice stands
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    try:
        if sys.stdout is None:
            raise InputError("standard output is closed; to discard it, redirect it to a null device")
        status = run() or 0
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _FOR_TRAINING:
            raise
        message = f'this needs {error.name}, which comes with `pip install ".[train]"`'
        message += ", for Linux on x86-64 only" * (error.name == "fairseq")
    except BrokenExecutor:
        message = "a worker process was killed, perhaps for lack of memory; try fewer --workers"
    except InputError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    print(f"tibpoem: {message}", file=sys.stderr)
    return 2


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Importing makes a great many objects and no garbage. Rescanning them, then and at exit, slows a cold start.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)
    parser, commands = _parser()
    # Intermixed, so that topics and paths may stand on both sides of an option.
    args = (
        commands[argv[0]].parse_intermixed_args(argv[1:]) if argv and argv[0] in commands else parser.parse_args(argv)
    )
    return exit_status(lambda: args.run(args))
