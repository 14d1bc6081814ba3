"""The fairseq plugin. Importing it registers the task, models, loss and optimiser, and mends fairseq."""

from . import criterion, fixes, models, muon, task

__all__ = ["criterion", "fixes", "models", "muon", "task"]
