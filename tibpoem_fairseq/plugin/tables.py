"""Gradients of large embedding tables, on a CPU.

Each look-up would fill a whole table of zeros and add it to the gradient, which is a tenth of training.
"""

from torch import Tensor, float32, nn
from torch.nn import functional as F

_FEWEST_ROWS = 4096


def _make_dense(weight: Tensor) -> None:
    """Clipping, optimizers and ranks all want it so. Later batches then add only their own rows to it."""
    if weight.grad is not None and weight.grad.is_sparse:
        weight.grad = weight.grad.to_dense()


class _Table(nn.Embedding):
    def forward(self, ids: Tensor) -> Tensor:
        return F.embedding(ids, self.weight, sparse=ids.is_cpu and self.weight.dtype == float32)


def touch_only_rows_used(network: nn.Module) -> None:
    for table in network.modules():
        if type(table) is nn.Embedding and table.num_embeddings >= _FEWEST_ROWS:
            table.__class__ = _Table
            table.weight.register_post_accumulate_grad_hook(_make_dense)
