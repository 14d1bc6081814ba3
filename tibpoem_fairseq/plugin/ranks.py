"""Training on several ranks with fairseq's defaults."""

import os
from typing import Any

import torch
from torch import nn
from torch.nn.parallel import DistributedDataParallel

from ..errors import InputError


def data_parallel(module: nn.Module, **options: Any) -> DistributedDataParallel:
    """fairseq names a GPU even for a model on the CPU, and expects every batch to reach every weight.

    Some do not: a plain softmax has no second level, and the batch that pads an epoch has no syllables fixed ahead.
    """
    if next(module.parameters()).device.type == "cpu":
        options |= {"device_ids": None, "output_device": None}
    options["find_unused_parameters"] = True
    return DistributedDataParallel(module, **options)


def check_launch(distributed: Any) -> None:
    """fairseq starts a process for each GPU, so with none it would exit 0 without training."""
    if (
        distributed.distributed_world_size > 1
        and not distributed.distributed_no_spawn
        and not torch.cuda.device_count()
    ):
        raise InputError(
            "with no GPU, start each rank yourself, with --distributed-no-spawn --distributed-backend gloo "
            "--distributed-rank R --distributed-init-method tcp://HOST:PORT"
        )


def check_slurm(distributed: Any) -> None:
    """fairseq reads Slurm's variables only if the world is already larger than one, and by default it is one node's."""
    tasks = int(os.environ.get("SLURM_NTASKS", 1))
    if tasks > 1 and distributed.distributed_port > 0 and distributed.distributed_world_size == 1:
        raise InputError(
            f"Slurm's {tasks} tasks would each train alone, into one folder: "
            "give --distributed-world-size the number of GPUs in all"
        )
