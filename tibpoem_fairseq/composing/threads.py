"""Keeping every core busy.

Most operations of a search are too small to share among threads, so each core takes a batch of its own.
Where there are too few batches for that, the cores share the rows of the network's steps.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import TypeVar

from ..cores import usable_cores
from ..decoding.decoder import Decoder
from ..decoding.divided import on_threads

Kind = TypeVar("Kind", bound=Hashable)
Result = TypeVar("Result")
_FEWEST_ROWS = 16  # with fewer, threads mostly wait for Python's lock
_MOST_WORKERS = 8  # for the same reason, and to bound memory


def _workers(decoder: Decoder) -> int:
    return 1 if decoder.has_own_threads else min(usable_cores(), _MOST_WORKERS)


def capacity(decoder: Decoder, width: int) -> int:
    """How many jobs of `width` rows keep the device busy."""
    return _workers(decoder) * max(decoder.best_rows // width, 1)


def _split(jobs: list[int], decoder: Decoder, width: int) -> list[list[int]]:
    """Even batches, as many for each thread."""
    count = -(-len(jobs) // capacity(decoder, width)) * _workers(decoder)
    count = max(min(count, len(jobs), len(jobs) * width // _FEWEST_ROWS), 1)
    return [jobs[at * len(jobs) // count : (at + 1) * len(jobs) // count] for at in range(count)]


def in_batches(
    work: Callable[[list[int]], Sequence[Result]], kinds: Sequence[Kind], decoder: Decoder, width: Callable[[Kind], int]
) -> list[Result]:
    """A result for each job, in order. `work` gets the numbers of jobs of one kind, which take `width` rows each."""
    alike = defaultdict(list)
    for job, kind in enumerate(kinds):
        alike[kind].append(job)
    batches = [batch for kind, jobs in alike.items() for batch in _split(jobs, decoder, width(kind))]
    workers = min(_workers(decoder), len(batches))

    def run(batch: list[int]) -> Sequence[Result]:
        with on_threads(_workers(decoder) // workers):
            return work(batch)

    if workers < 2:
        found = list(map(run, batches))
    else:
        pool = ThreadPoolExecutor(workers)
        try:
            found = list(pool.map(run, batches))
        finally:
            pool.shutdown(cancel_futures=True)
    results = dict(zip(chain(*batches), chain(*found), strict=True))
    return [results[job] for job in range(len(kinds))]
