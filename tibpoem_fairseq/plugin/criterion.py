"""Cross-entropy that never builds the whole softmax."""

from typing import Any

from fairseq.criterions import register_criterion
from fairseq.criterions.cross_entropy import CrossEntropyCriterion, CrossEntropyCriterionConfig
from torch import Tensor


@register_criterion("syllable_cross_entropy", dataclass=CrossEntropyCriterionConfig)
class SyllableCrossEntropy(CrossEntropyCriterion):
    """The same value as `cross_entropy`, sooner, for this plugin's models."""

    def forward(self, model: Any, sample: dict[str, Any], reduce: bool = True) -> tuple[Tensor, int, dict[str, Any]]:
        loss = model(**sample["net_input"], loss_of=sample["target"], verdicts=sample.get("verdicts"))
        sentences, tokens = len(sample["target"]), sample["ntokens"]
        size = sentences if self.sentence_avg else tokens
        return loss, size, {"loss": loss.detach(), "ntokens": tokens, "nsentences": sentences, "sample_size": size}
