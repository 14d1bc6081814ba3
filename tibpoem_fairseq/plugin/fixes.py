"""Faults of fairseq, mended when the plugin loads."""

import argparse
import pickle
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq import checkpoint_utils, trainer
from fairseq.data import data_utils
from fairseq.distributed import utils as distributed_utils
from fairseq.file_io import PathManager
from fairseq.models import distributed_fairseq_model

from ..errors import InputError
from .config import TASK
from .migration import upgraded
from .precision import settle_flags
from .ranks import check_launch, check_slurm, data_parallel

_load_to_cpu = checkpoint_utils.load_checkpoint_to_cpu
_copy = PathManager.copy
_batch_by_size = data_utils.batch_by_size
_load_checkpoint = trainer.Trainer.load_checkpoint
_call_main = distributed_utils.call_main
_new_trainer = trainer.Trainer.__init__


@wraps(_call_main)
def call_main_checked(cfg: Any, *args: Any, **kwargs: Any) -> None:
    """Before any rank starts."""
    if cfg.task._name == TASK:
        settle_flags(cfg)
        check_launch(cfg.distributed_training)
    _call_main(cfg, *args, **kwargs)


@wraps(_new_trainer)
def new_trainer_checked(self: trainer.Trainer, cfg: Any, task: Any, *args: Any, **kwargs: Any) -> None:
    """Again, because fairseq-hydra-train loads the plugin only when its ranks have started."""
    if cfg.task._name == TASK:
        settle_flags(cfg)
        task.cfg.precision = str(cfg.task.precision)
        check_slurm(cfg.distributed_training)
    _new_trainer(self, cfg, task, *args, **kwargs)


@wraps(_batch_by_size)
def batch_every_row(indices: Any, *args: Any, **kwargs: Any) -> list[Any]:
    """fairseq drops the last batch unless its size is a multiple of 8, and still exits 0."""
    indices = np.fromiter(indices, np.int64) if not isinstance(indices, np.ndarray) else indices
    if not len(indices):
        return []
    batches = list(_batch_by_size(indices, *args, **kwargs))
    batched = sum(map(len, batches))
    return [*batches, indices[batched:]] if batched < len(indices) else batches


@wraps(_load_checkpoint)
def load_on_every_rank(self: trainer.Trainer, *args: Any, **kwargs: Any) -> Any:
    """Other ranks refuse to unpickle the config that rank 0 broadcasts, so each reads the file itself."""
    self.cfg.checkpoint.load_checkpoint_on_all_dp_ranks = True
    return _load_checkpoint(self, *args, **kwargs)


def copy_whole(src_path: str, dst_path: str, overwrite: bool = False) -> Any:
    """fairseq copies over checkpoint_last.pt in place, so a run killed at that moment cannot resume."""
    if not overwrite or PathManager.path_requires_pathmanager(dst_path):
        return _copy(src_path, dst_path, overwrite)
    partial = f"{dst_path}.tmp"
    return _copy(src_path, partial, overwrite) and Path(partial).replace(dst_path)


@contextmanager
def readable_checkpoint(path: Path) -> Iterator[None]:
    """torch explains a cut file in terms of zip internals, and answers an unsafe one with how to load it anyway."""
    with path.open("rb") as file:
        if not zipfile.is_zipfile(file):
            raise InputError(f"{path} is cut short, or is not a checkpoint")
    try:
        yield
    except pickle.UnpicklingError:
        raise InputError(f"{path} holds objects that could run code when loaded, so it is refused") from None
    except (RuntimeError, EOFError, KeyError, TypeError):
        raise InputError(f"{path} is damaged, or is not a fairseq checkpoint") from None


@wraps(_load_to_cpu)
def load_or_explain(path: str, *args: Any, **kwargs: Any) -> Any:
    with readable_checkpoint(Path(path)):
        return upgraded(_load_to_cpu(path, *args, **kwargs))


def allow_checkpoint_types() -> None:
    """torch's safe loader refuses what `--optimizer sgd` and `--eval-bleu` save. None of these runs code."""
    reconstructors = [np.zeros(1).__reduce__()[0], np.float64(0).__reduce__()[0]]
    number_types = [type(np.dtype(name)) for name in ("int32", "int64", "float32", "float64")]
    torch.serialization.add_safe_globals([argparse.Namespace, np.ndarray, np.dtype, *reconstructors, *number_types])  # type: ignore[list-item]


data_utils.batch_by_size = batch_every_row
distributed_utils.call_main = call_main_checked
distributed_fairseq_model.DistributedDataParallel = data_parallel
trainer.Trainer.__init__ = new_trainer_checked
trainer.Trainer.load_checkpoint = load_on_every_rank
checkpoint_utils.load_checkpoint_to_cpu = load_or_explain
PathManager.copy = staticmethod(copy_whole)
allow_checkpoint_types()
