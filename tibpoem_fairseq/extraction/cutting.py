"""Cutting a run of lines into stanzas."""

import numpy as np

from ..prosody.edges import place_evidence
from ..prosody.metre import LINES_IN_STANZA
from .runs import Run

# Scores for cutting a run, in the log-odds units of `place_evidence`.
_STANZA_GAIN = 5.0
_GAP_COST = 2.5  # for leaving lines out between two stanzas
_BLANK_ROW_GAIN = 4.0  # for starting after one
_IRREGULAR_COST = 1.5  # for a line one beat off; more when further


def stanza_starts(run: Run) -> list[int]:
    """The best places to start stanzas, by dynamic programming over how each line begins and ends.

    A stanza may hold an irregular line: kept or not, it holds its neighbours in step.
    """
    size = len(run.lines)
    if size == LINES_IN_STANZA:
        return [0]
    evidence = list(map(place_evidence, run.lines))
    for index in run.irregular:
        cost = _IRREGULAR_COST * min(abs(len(run.lines[index]) - run.metre), 3)
        evidence[index] = (-cost, -cost, -cost, -cost)
    for index in run.after_blank:
        evidence[index] = (evidence[index][0] + _BLANK_ROW_GAIN, *evidence[index][1:])
    # ending[i] is the best score with a stanza ending just before line i; best[i] also allows a gap there.
    ending = [-np.inf] * (size + 1)
    best = [0.0] * (size + 1)
    last_end = [0] * (size + 1)  # where the last stanza behind best[i] ends
    for end in range(1, size + 1):
        if (start := end - LINES_IN_STANZA) >= 0:
            fit = evidence[start][0] + evidence[start + 1][1] + evidence[start + 2][2] + evidence[start + 3][3]
            ending[end] = best[start] + _STANZA_GAIN + fit
        opens_gap = last_end[end - 1] == end - 1 and end - 1 not in run.irregular
        skipping = best[end - 1] - _GAP_COST * (opens_gap or last_end[end - 1] == end - 2 and end - 2 in run.irregular)
        best[end], last_end[end] = (ending[end], end) if ending[end] >= skipping else (skipping, last_end[end - 1])
    starts = []
    end = last_end[size]
    while end:
        starts.append(end - LINES_IN_STANZA)
        end = last_end[end - LINES_IN_STANZA]
    return starts[::-1]
