"""Which number formats a device computes quickly."""

from functools import cache

import torch


@cache
def has_bfloat16(device: torch.device) -> bool:
    """Elsewhere it is emulated, which is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
