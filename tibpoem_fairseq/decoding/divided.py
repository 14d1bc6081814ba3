"""Dividing one step's rows among the cores that have no batch of their own."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import pairwise
from typing import Any

import numpy as np

_FEWEST_ROWS = 8  # for a thread; fewer take as long, since each step reads all the weights
_helpers: ContextVar[tuple[Executor, int] | None] = ContextVar("helpers", default=None)


@contextmanager
def on_threads(threads: int) -> Iterator[None]:
    """Meanwhile this thread's steps may use that many, itself included."""
    with ThreadPoolExecutor(threads) as helpers:  # which starts none until one is needed
        token = _helpers.set((helpers, threads))
        try:
            yield
        finally:
            _helpers.reset(token)


def divided(run: Callable[[slice], dict[str, Any]], rows: int) -> dict[str, Any]:
    """What `run` returns for all the rows. It is given some of them, and returns arrays with a row for each."""
    helpers, threads = _helpers.get() or (None, 1)
    count = min(rows // _FEWEST_ROWS, threads)
    if helpers is None or count < 2:
        return run(slice(None))
    own, *others = (slice(*ends) for ends in pairwise(rows * at // count for at in range(count + 1)))
    helped = helpers.map(run, others)
    parts = [run(own), *helped]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
