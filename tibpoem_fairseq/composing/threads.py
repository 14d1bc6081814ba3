"""Searching several batches at once.

Half of a search is small operations that torch cannot share among its threads, so a batch on each thread is
much faster than all threads on each batch.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import TypeVar

import torch

Kind = TypeVar("Kind", bound=Hashable)
Result = TypeVar("Result")
Work = Callable[[list[int]], Sequence[Result]]
_FEWEST_ROWS = 48  # with fewer, threads mostly wait for Python's lock
_MOST_WORKERS = 4  # for the same reason, and to bound memory; further cores share each batch's arithmetic


def _workers(device: torch.device) -> int:
    return min(torch.get_num_threads(), _MOST_WORKERS) if device.type == "cpu" else 1


def _most_rows(device: torch.device) -> int:
    return 384 if device.type == "cpu" else 4096


def capacity(device: torch.device, width: int) -> int:
    """How many jobs of `width` rows keep the device busy."""
    return _workers(device) * max(_most_rows(device) // width, 1)


def _split(jobs: list[int], device: torch.device, width: int) -> list[list[int]]:
    """Even batches, as many for each thread."""
    count = -(-len(jobs) // capacity(device, width)) * _workers(device)
    count = max(min(count, len(jobs), len(jobs) * width // _FEWEST_ROWS), 1)
    return [jobs[at * len(jobs) // count : (at + 1) * len(jobs) // count] for at in range(count)]


def _side_by_side(work: Work[Result], batches: list[list[int]], most: int) -> list[Sequence[Result]]:
    workers, threads = min(most, len(batches)), torch.get_num_threads()
    if workers < 2:
        return list(map(work, batches))
    pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(threads // workers,))
    try:
        return list(pool.map(work, batches))
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)  # or later threads would start with the workers' count


def in_batches(
    work: Work[Result], kinds: Sequence[Kind], device: torch.device, width: Callable[[Kind], int]
) -> list[Result]:
    """A result for each job, in order. `work` gets the numbers of jobs of one kind, which take `width` rows each."""
    alike = defaultdict(list)
    for job, kind in enumerate(kinds):
        alike[kind].append(job)
    batches = [batch for kind, jobs in alike.items() for batch in _split(jobs, device, width(kind))]
    results = dict(zip(chain(*batches), chain(*_side_by_side(work, batches, _workers(device))), strict=True))
    return [results[job] for job in range(len(kinds))]
