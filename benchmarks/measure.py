"""Timing a command, and its memory with that of its children."""

import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent


@dataclass
class Cost:
    seconds: float
    megabytes: float  # the peak, sampled; memory that processes share is counted once


def _memory(process: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            total += member.memory_full_info().pss
    return total


def measure(command: str, *arguments: object, every: float = 0.25) -> Cost:
    start, peak = time.perf_counter(), 0
    call = [str(part) for part in (BIN / command, *arguments)]
    with psutil.Popen(call, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while True:
            peak = max(peak, _memory(process))
            with suppress(psutil.TimeoutExpired):
                status = process.wait(every)
                break
    if status not in (0, 1):
        sys.exit(f"{' '.join(call)} exited {status}")
    return Cost(time.perf_counter() - start, peak / 1e6)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
