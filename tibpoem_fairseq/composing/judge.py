"""Scoring each line as the search finishes it."""

import numpy as np

from ..decoding.decoder import Floats, Ids
from .model import Model
from .precedents import subjects_of
from .ranker import NewLines, verdicts_of
from .search import Draft


def line_scores(model: Model, lines: NewLines) -> Floats:
    """A line's chance of making sense, in nats, less what it costs in originality."""
    settings = model.settings
    costs = 1 - np.exp(-settings.obvious_cost * np.exp(lines.log_probs.sum(1)))  # capped: a given line is near certain
    if model.precedents:
        costs += settings.near_copy_cost * (lines.precedented["all_but_one"] > 0)
        # Set phrases are right in a greeting.
        is_charged = (lines.subjects[:, None] != np.array(model.occasion_subjects, np.uint64)).all(1)
        costs += settings.stock_cost * is_charged * model.precedents.staleness(lines.beats[:, -1], lines.subjects)
    return model.ranker.log_chances(lines) - costs.astype(np.float32)


class LineJudge:
    def __init__(self, model: Model, sources: Ids, start: int) -> None:
        """The stanza begins at the place `start`."""
        self.model, self.subjects, self.start = model, subjects_of(sources), start
        self.reads_on = "verdict" in model.ranker.weights

    def __call__(self, draft: Draft, after: Floats) -> Floats:
        written = draft.beats[:, self.start : draft.place].reshape(len(after), -1, draft.metre)
        log_probs = np.nan_to_num(draft.log_probs[:, draft.place - draft.metre : draft.place], neginf=0)
        lines = NewLines(written, log_probs, verdicts_of(after), self.subjects[draft.jobs], self.model.precedents)
        return line_scores(self.model, lines)
