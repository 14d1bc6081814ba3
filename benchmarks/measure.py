"""Timing a command, and its memory with that of its children."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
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
    if status and not (status == 1 and arguments[0] in ("check", "extract")):  # those two found something
        sys.exit(f"{' '.join(call)} exited {status}")
    return Cost(time.perf_counter() - start, peak / 1e6)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(*cells: object) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def median_seconds(*works: Callable[[], object], repeats: int) -> list[float]:
    """Each is run once to warm up, and then in turn, so that a slow spell of the machine falls on all alike."""
    times: list[list[float]] = [[] for _ in works]
    for _ in range(repeats + 1):
        for own, work in zip(times, works, strict=True):
            start = time.perf_counter()
            work()
            own.append(time.perf_counter() - start)
    return [statistics.median(own[1:]) for own in times]
