"""GTPM's three networks as one decoder: WPM writes line 1 from the topic, SPM line 2, and CPM each later line."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..vocabulary.rows import CONTEXT_LINES, module_source
from ..vocabulary.symbols import METRE_OFFSET
from .decoder import Cache, Decoder, Floats, Ids


class ChainDecoder(Decoder):
    """Its source is WPM's. All rows have one metre."""

    def __init__(self, modules: Mapping[str, Decoder]) -> None:
        self.modules = modules
        first = next(iter(modules.values()))
        self.best_rows, self.has_own_threads = first.best_rows, first.has_own_threads

    def module_for(self, line: int) -> str | None:
        """Which network writes a line, counted from 0: the one that reads most of what is there."""
        usable = [module for module, lines in CONTEXT_LINES.items() if min(line, 1) <= lines <= line]
        return next((module for module in reversed(usable) if module in self.modules), None)

    def _for_line(self, line: int, source: Ids, beats: Ids) -> tuple[Decoder, Ids]:
        module, metre = self.module_for(line), int(source[0, 0]) - METRE_OFFSET
        assert module is not None
        if line:
            rows = beats[:, : line * metre].reshape(len(beats), line, metre).tolist()
            source = np.array([module_source(module, metre, before) for before in rows])
        return self.modules[module], source

    def start(self, source: Ids, ahead: Ids | None = None) -> Cache:
        return Cache({"source": source, "line": -1})

    def step(self, cache: Cache, beats: Ids) -> tuple[Floats, Cache]:
        state = dict(cache.state)
        line, place = divmod(beats.shape[1], int(state["source"][0, 0]) - METRE_OFFSET)
        if line != state["line"]:
            decoder, source = self._for_line(line, state["source"], beats)
            state |= {"line": line, "decoder": decoder, "cache": decoder.start(source)}
        log_probs, state["cache"] = state["decoder"].step(state["cache"], beats[:, beats.shape[1] - place :])
        return log_probs, Cache(state)

    def reorder(self, cache: Cache, rows: Ids) -> Cache:
        state = cache.state
        return replace(
            cache,
            state=state | {"source": state["source"][rows], "cache": state["decoder"].reorder(state["cache"], rows)},
        )

    def score(self, source: Ids, beats: Ids) -> Floats:
        """NaN in lines that it has no network for."""
        lines = np.split(beats, beats.shape[1] // (int(source[0, 0]) - METRE_OFFSET), 1)
        scored = {}
        for number, line in enumerate(lines):
            if self.module_for(number):
                decoder, own = self._for_line(number, source, beats)
                scored[number] = decoder.score(own, line)
        if not scored:
            decoder = next(iter(self.modules.values()))
            scored[-1] = decoder.score(source, lines[0])  # only for its shapes
        blank = np.full_like(next(iter(scored.values())), np.nan)
        return np.concatenate([scored.get(at, blank) for at in range(len(lines))], 1)
