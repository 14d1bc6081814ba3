"""Muon (Jordan et al., 2024) for the hidden matrices, Adam for everything else.

torch's own Muon always works in bfloat16, which many CPUs emulate at a small fraction of float32's speed.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, cast

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.optim import FairseqOptimizer, register_optimizer
from omegaconf import II
from torch import Tensor, distributed, nn
from torch.optim.adam import adam

from ..networks.options import option
from .precision import has_bfloat16

TABLE = "table"  # the `param_group` of embeddings; fairseq copies that attribute to its float32 masters
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


@dataclass
class MuonConfig(FairseqDataclass):
    momentum: float = option(0.95, "momentum of the matrices' updates")
    weight_decay: float = option(0.0, "decoupled weight decay of the matrices")
    table_lr_scale: float = option(1.0, "learning rate of embeddings, biases and gains, as a multiple of --lr")
    share_among_ranks: bool = option(False, "divide the matrices among the ranks; not with BMUF or sharded states")
    lr: list[float] = field(default=II("optimization.lr"))


def orthogonalise(matrices: Tensor) -> Tensor:
    """Push the singular values of each of (N, rows, columns) towards 1."""
    is_tall = matrices.shape[1] > matrices.shape[2]
    x = matrices.mT if is_tall else matrices
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-7)
    x = x.bfloat16() if has_bfloat16(x.device) else x
    a, b, c = _NEWTON_SCHULZ
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.mT if is_tall else x


def _orthogonalise_among_ranks(matrices: Tensor) -> Tensor:
    """Every rank has the same `matrices`, and works on its own part of them."""
    if not distributed.is_initialized() or len(matrices) % distributed.get_world_size():
        return orthogonalise(matrices)
    own = orthogonalise(matrices.chunk(distributed.get_world_size())[distributed.get_rank()])
    every = own.new_empty(matrices.shape)
    distributed.all_gather(list(every.split(len(own))), own.contiguous())
    return every


def _is_matrix(parameter: Tensor) -> bool:
    return parameter.dim() == 2 and min(parameter.shape) > 1 and getattr(parameter, "param_group", None) != TABLE


class Muon(torch.optim.Optimizer):
    def __init__(self, params: Iterable[nn.Parameter], share_among_ranks: bool = False, **settings: float) -> None:
        super().__init__(params, settings)
        self._orthogonalise = _orthogonalise_among_ranks if share_among_ranks else orthogonalise

    def _step_matrices(self, matrices: list[Tensor], group: dict[str, Any]) -> None:
        """All of one shape at once, since a GPU would spend longer starting each small product than doing it."""
        updates = []
        for matrix in matrices:
            state, gradient = self.state[matrix], cast(Tensor, matrix.grad)
            if not state:
                state["momentum"] = torch.zeros_like(matrix)
            updates.append(gradient.lerp(state["momentum"].lerp_(gradient, 1 - group["momentum"]), group["momentum"]))
        rows, columns = matrices[0].shape
        # A tall matrix is several square ones stacked (gates; queries, keys and values), which is also cheaper.
        blocks = torch.stack(updates).view(-1, columns if rows % columns == 0 else rows, columns)
        scale = 0.2 * max(blocks.shape[1:]) ** 0.5  # makes the step as large as Adam's, so one rate serves both
        for matrix, step in zip(matrices, self._orthogonalise(blocks).reshape(-1, rows, columns), strict=True):
            matrix.mul_(1 - group["lr"] * group["weight_decay"]).add_(step, alpha=-group["lr"] * scale)

    def _step_others(self, others: list[Tensor], group: dict[str, Any]) -> None:
        for other in others:
            if not self.state[other]:
                self.state[other] = {name: torch.zeros_like(other) for name in ("mean", "square")}
                self.state[other]["step"] = torch.zeros((), device=other.device)
        means, squares, steps = ([self.state[other][name] for other in others] for name in ("mean", "square", "step"))
        gradients = [other.grad for other in others if other.grad is not None]
        steps[:] = [step.to(other.device) for step, other in zip(steps, others, strict=True)]
        for other, step in zip(others, steps, strict=True):
            self.state[other]["step"] = step
        adam(
            others, gradients, means, squares, [], steps, fused=True, amsgrad=False, maximize=False,
            beta1=0.9, beta2=0.99, eps=1e-8, weight_decay=0.0, lr=group["lr"] * group["table_lr_scale"],
        )  # fmt: skip

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            trained = [parameter for parameter in group["params"] if parameter.grad is not None]
            matrices = list(filter(_is_matrix, trained))
            for shape in sorted({matrix.shape for matrix in matrices}):
                self._step_matrices([matrix for matrix in matrices if matrix.shape == shape], group)
            self._step_others([parameter for parameter in trained if not _is_matrix(parameter)], group)


@register_optimizer("muon", dataclass=MuonConfig)
class FairseqMuon(FairseqOptimizer):
    def __init__(self, cfg: MuonConfig, params: Iterable[nn.Parameter]) -> None:
        super().__init__(cfg)
        self._optimizer = Muon(params, cfg.share_among_ranks, **self.optimizer_config)

    @property
    def optimizer_config(self) -> dict[str, float]:
        settings = {name: getattr(self.cfg, name) for name in ("momentum", "weight_decay", "table_lr_scale")}
        return settings | {"lr": self.cfg.lr[0]}
