"""Bringing a checkpoint of release 0.1.0 up to date."""

from typing import Any

import torch


def upgraded(checkpoint: Any) -> Any:
    """Its stanza network lacks `owed_gate`, which is now the first parameter, and at zero changes nothing."""
    weights = checkpoint.get("model", {})
    if "network.gain" not in weights or "network.owed_gate" in weights:
        return checkpoint
    weights["network.owed_gate"] = torch.zeros_like(weights["network.gain"])
    if optimizer := checkpoint.get("last_optimizer_state"):
        optimizer["state"] = {index + 1: state for index, state in optimizer["state"].items()}
        group = optimizer["param_groups"][0]
        group["params"] = list(range(len(group["params"]) + 1))
    return checkpoint
