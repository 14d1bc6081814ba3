"""Attention as in Luong, Pham and Manning (2015), sections 3.1 and 3.2."""

import torch
from torch import Tensor, nn


class LuongAttention(nn.Module):
    def __init__(self, width: int, memory_width: int, score: str, window: int | None) -> None:
        """`window` is D of the local model, which looks D places to each side; None is the global one."""
        super().__init__()
        self.score, self.window = score, window
        # W_a of the general score, and its half for the source in the concat score.
        self.to_keys = nn.Identity() if score == "dot" else nn.Linear(memory_width, width, bias=False)
        if score == "concat":
            self.to_query = nn.Linear(width, width, bias=False)
            self.to_score = nn.Linear(width, 1, bias=False)
        if window is not None:
            self.to_centre = nn.Sequential(
                nn.Linear(width, width, bias=False), nn.Tanh(), nn.Linear(width, 1, bias=False), nn.Sigmoid()
            )

    def forward(self, query: Tensor, keys: Tensor, padding: Tensor) -> Tensor:
        """Weights (B, T, S) for `query` (B, T, D) over `keys` (B, S, D), where `padding` (B, S) is false."""
        if self.score == "concat":
            scores = self.to_score(torch.tanh(self.to_query(query)[:, :, None] + keys[:, None])).squeeze(-1)
        else:
            scores = query @ keys.transpose(1, 2)
        hidden = padding[:, None]  # (B, 1, S)
        if self.window is None:
            return scores.masked_fill(hidden, -torch.inf).softmax(-1)
        last = (~padding).sum(1)[:, None, None] - 1
        offset = torch.arange(keys.shape[1], device=keys.device) - last * self.to_centre(query)  # equation 9
        weights = scores.masked_fill(hidden | (offset.abs() > self.window), -torch.inf).softmax(-1)
        return weights * torch.exp(-2 * (offset / self.window) ** 2)  # equation 10, with sigma = D / 2
