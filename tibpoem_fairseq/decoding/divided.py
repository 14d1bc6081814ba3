"""One batch's rows, divided among several threads at each step."""

from concurrent.futures import Executor

import numpy as np

from .decoder import Cache, Decoder, Floats, Ids

FEWEST_ROWS = 8  # for a thread; fewer take as long, since each step reads all the weights


class DividedDecoder(Decoder):
    """Its cache is a cache of `decoder` for each thread, and where each row stands among them all."""

    def __init__(self, decoder: Decoder, helpers: Executor, threads: int) -> None:
        """The calling thread is one of `threads`. `decoder` must keep its state in NumPy arrays."""
        self.decoder, self.helpers, self.threads = decoder, helpers, threads

    def start(self, source: Ids, ahead: Ids | None = None) -> Cache:
        parts = [self.decoder.start(source, ahead)]
        return Cache({"parts": parts, "bounds": [0, len(source)], "rows": np.arange(len(source))})

    def reorder(self, cache: Cache, rows: Ids) -> Cache:
        return Cache(cache.state | {"rows": cache.state["rows"][rows]})

    def _gathered(self, cache: Cache, rows: Ids) -> Cache:
        """`rows` are in rising order."""
        parts, bounds = cache.state["parts"], cache.state["bounds"]
        wanted = np.split(rows, rows.searchsorted(bounds[1:-1]))
        first, *others = (
            part if np.array_equal(own, np.arange(start, end)) else self.decoder.reorder(part, own - start)
            for part, own, start, end in zip(parts, wanted, bounds, bounds[1:], strict=False)
            if len(own)
        )
        if not others:
            return first
        joined = {name: np.concatenate([one.state[name] for one in (first, *others)]) for name in first.state}
        return Cache(joined, first.done)

    def step(self, cache: Cache, beats: Ids) -> tuple[Floats, Cache]:
        rows = cache.state["rows"]
        order = rows.argsort(kind="stable")
        shares = np.array_split(order, min(max(len(rows) // FEWEST_ROWS, 1), self.threads))

        def advance(share: Ids) -> tuple[Floats, Cache]:
            return self.decoder.step(self._gathered(cache, rows[share]), beats[share])

        others = self.helpers.map(advance, shares[1:])
        log_probs, parts = zip(advance(shares[0]), *others, strict=True)
        bounds, places = np.cumsum([0, *map(len, shares)]), order.argsort()
        return np.concatenate(log_probs)[places], Cache({"parts": parts, "bounds": bounds, "rows": places})
