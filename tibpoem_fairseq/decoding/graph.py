"""An exported network, run by ONNX Runtime.

It is two graphs, for `start` and `step`. Neither holds weights: both are given them from the one weights file.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from ..vocabulary.symbols import MOST_BEATS, PAD_ID
from .decoder import Cache, Decoder, Floats, Ids, after_start, known
from .divided import divided
from .pool import Pool
from .weights import Weights, in_form

NEXT = "next."  # a step's output is named by this and the part of the state that it replaces
POOL, SLOTS, ADDED = "pool", "slots", "added"  # a step reads a `Pool` at each row's slots, and returns what to add
_SLOWING = ["MatMulScaleFusion"]  # a product of one row has a quick kernel only if it is not scaled too


class _Graph:
    def __init__(self, path: Path, weights: Weights, wanted: Sequence[str]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # each core takes a batch of its own instead
        options.enable_mem_pattern = False  # shapes differ at every step
        options.log_severity_level = 4
        # Should a graph name some other file for its data, only one beside it can be read.
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(path.parent))
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(in_form(weights, name)) for name in wanted]
        options.add_external_initializers(list(wanted), values)
        try:
            self.session = onnxruntime.InferenceSession(
                path.read_bytes(), options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWING
            )
        except Exception as error:  # ONNX Runtime's errors have no narrower base
            raise ValueError(f"{path.name} does not load: {error}") from None
        self.inputs = {given.name: given.shape for given in self.session.get_inputs()}
        self.names = [result.name for result in self.session.get_outputs()]
        self.outputs = [name.removeprefix(NEXT) for name in self.names]

    def __call__(self, values: Mapping[str, Any], rows: int) -> dict[str, Any]:
        def run(some: slice) -> dict[str, Any]:
            given = {name: values[name].vectors if name == POOL else values[name][some] for name in self.inputs}
            return dict(zip(self.outputs, self.session.run(self.names, given), strict=True))

        return divided(run, rows)


class GraphDecoder(Decoder):
    def __init__(self, graphs: Mapping[Path, Sequence[str]], weights: Weights, vocabulary_size: int) -> None:
        """`graphs` are those for `start` and `step`, each with the weights that it reads."""
        self._start, self._step = (_Graph(path, weights, wanted) for path, wanted in graphs.items())
        self.size = vocabulary_size

    def start(self, source: Ids, ahead: Ids | None = None) -> Cache:
        fixed = np.full((len(source), MOST_BEATS + 1), PAD_ID) if ahead is None else known(ahead, self.size)
        state = self._start({"source": known(source, self.size), "fixed": fixed}, len(source))
        state["origins"] = np.arange(len(source))
        if POOL in self._step.inputs:
            state |= {
                POOL: Pool(len(source), *self._step.inputs[POOL][1:]),
                SLOTS: np.empty((len(source), 0), np.int64),
            }
        return Cache(state)

    def step(self, cache: Cache, beats: Ids) -> tuple[Floats, Cache]:
        previous, state = after_start(known(beats, self.size)), dict(cache.state)
        for place in range(cache.done, previous.shape[1]):
            state |= self._step(state | {"previous": previous[:, : place + 1]}, len(beats))
            if POOL in state:
                state[SLOTS] = state[POOL].add(state[SLOTS], state.pop(ADDED))
        return state.pop("log_probs"), Cache(state, previous.shape[1])

    def reorder(self, cache: Cache, rows: Ids) -> Cache:
        """What no step changes is the same for all rows of one origin, so it moves only if the origins do."""
        state = cache.state
        has_moved = not np.array_equal(state["origins"][rows], state["origins"])
        moving = state.keys() - {POOL} if has_moved else state.keys() & {SLOTS, *self._step.outputs}
        return replace(cache, state=state | {name: state[name].take(rows, 0) for name in moving})
