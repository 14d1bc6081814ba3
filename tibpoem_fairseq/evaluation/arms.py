"""The models that the paper's comparisons need, each as its difference from the recipe."""

from dataclasses import dataclass
from pathlib import Path

_RANDOM = "model.embeddings=random"
_TEXTBOOK = (
    "model.cell=rnn model.attention=none model.encoder_directions=1 model.encoder_layers=1 model.decoder_layers=1 "
    f"model.encoder_hidden=${{model.decoder_hidden}} {_RANDOM}"
)


@dataclass(frozen=True)
class Arm:
    name: str  # its module, and what sets it apart
    changes: str = ""

    @property
    def settings(self) -> list[str]:
        """As overrides for fairseq-hydra-train."""
        return [f"task.poem_module={self.name.partition('-')[0]}", *self.changes.split()]

    def model_folder(self, runs: Path) -> Path:
        return runs / self.name / "model"


ARMS = (
    Arm("cpm"),
    Arm("spm"),
    Arm("wpm"),
    Arm("cpm-random", _RANDOM),
    Arm("spm-random", _RANDOM),
    Arm("wpm-random", _RANDOM),
    Arm("spm-gru", "model.cell=gru"),
    Arm("spm-rnn", "model.cell=rnn"),
    Arm("spm-global", "model.attention=global"),
    Arm("spm-reseeded", "common.seed=2"),
    Arm("spm-textbook", _TEXTBOOK),
)
