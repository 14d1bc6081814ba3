"""Which number formats a device computes quickly, and what fairseq's flags for them mean here."""

from functools import cache
from typing import Any

import torch

from ..errors import InputError

_REFUSED = {
    "amp": "--amp unscales gradients twice in fairseq, which makes steps far too small; use --bf16 or --fp16",
    "memory_efficient_bf16": "--memory-efficient-bf16 keeps no float32 weights, so small steps are lost; use --bf16",
    "memory_efficient_fp16": "--memory-efficient-fp16 keeps no float32 weights, so small steps are lost; use --fp16",
}


@cache
def has_bfloat16(device: torch.device) -> bool:
    """Elsewhere it is emulated, which is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def settle_flags(cfg: Any) -> None:
    """Refuse those of fairseq's flags that would train wrongly, and complete the others."""
    common = cfg.common
    for flag, reason in _REFUSED.items():
        if common[flag]:
            raise InputError(reason)
    if common.bf16:  # fairseq takes it to mean a TPU
        common.bf16 = common.tpu = cfg.distributed_training.tpu = False
        cfg.task.precision = "bfloat16"
    if common.tpu:
        raise InputError("--tpu is not supported; for bfloat16 on a CPU or a GPU, use --bf16")
    if common.fp16:
        if str(cfg.task.precision) == "bfloat16":
            raise InputError("give either --fp16 or bfloat16, not both")
        cfg.task.precision = "float32"  # which leaves the products in the weights' own format
        common.fp16_no_flatten_grads = True  # Muon must see each matrix by itself
