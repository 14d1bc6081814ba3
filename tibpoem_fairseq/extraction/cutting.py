"""Cutting a run of lines into stanzas."""

from operator import and_, eq

import numpy as np

from ..prosody.edges import place_evidence
from ..prosody.feet import LEANING
from ..prosody.metre import LINES_IN_STANZA
from ..script.lines import Line
from .runs import Run

# Scores for cutting a run, in the log-odds units of `place_evidence`.
_STANZA_GAIN = 5.0
_GAP_COST = 2.5  # for leaving lines out between two stanzas
_BLANK_ROW_GAIN = 4.0  # for starting after one
_IRREGULAR_COST = 1.5  # for a line one beat off; more when further
_ECHO_GAIN = 0.6  # for each syllable that a line shares, place for place, with its partner in the stanza
_WORD_GAIN = 0.6  # for each syllable, particles aside, that any two of its lines share
_COMMON = LEANING | frozenset("ལ ན མ མི ཡིན རེད ཡོད མེད དང དེ འདི ལས ཡང".split())
_SHORT_RUN = 60  # lines; in a longer one, keeping in step tells more than echoes do


def _echo(line: Line, other: Line) -> int:
    """Syllables shared place for place; one may be chance, and more than four say no more."""
    shared = sum(map(eq, line, other))
    return min(shared, 4) if shared > 1 else 0


def _is_whole(run: Run) -> bool:
    return not run.irregular and len(run.lines) % LINES_IN_STANZA == 0


def _cohesion(run: Run) -> list[float]:
    """For each place to start, how much the four lines answer each other, as folk songs and sayings do."""
    lines = run.lines
    if (run.metre % 2 and len(lines) > _SHORT_RUN) or _is_whole(run):
        return [0.0] * len(lines)
    words = [frozenset(line) - _COMMON for line in lines]
    shared = ([_WORD_GAIN * min(len(both), 3) for both in map(and_, words, words[step:])] for step in (1, 2, 3))
    next_to, across, ends = shared
    couplet, parallel = ([_ECHO_GAIN * echo for echo in map(_echo, lines, lines[step:])] for step in (1, 2))
    pairs = (next_to, next_to[1:], next_to[2:], across, across[1:], ends, couplet, couplet[2:], parallel, parallel[1:])
    return list(map(sum, zip(*pairs, strict=False)))


def stanza_starts(run: Run) -> list[int]:
    """The best places to start stanzas, by dynamic programming over how each line begins and ends.

    A stanza may hold an irregular line: kept or not, it holds its neighbours in step.
    """
    size = len(run.lines)
    if size == LINES_IN_STANZA and run.divides <= {0}:
        return [0]
    evidence, cohesion = list(map(place_evidence, run.lines)), _cohesion(run)
    for index in run.divides:
        for start in range(max(index - LINES_IN_STANZA + 1, 0), min(index, len(cohesion))):
            cohesion[start] = -np.inf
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
            ending[end] = best[start] + _STANZA_GAIN + fit + cohesion[start]
        opens_gap = last_end[end - 1] == end - 1 and end - 1 not in run.irregular and not run.divides
        skipping = best[end - 1] - _GAP_COST * (opens_gap or last_end[end - 1] == end - 2 and end - 2 in run.irregular)
        best[end], last_end[end] = (ending[end], end) if ending[end] >= skipping else (skipping, last_end[end - 1])
    starts = []
    end = last_end[size]
    while end:
        starts.append(end - LINES_IN_STANZA)
        end = last_end[end - LINES_IN_STANZA]
    return starts[::-1]


def are_couplets(lines: list[Line], starts: list[int]) -> bool:
    """Whether the run is proverbs of two lines each: lines answer each other in pairs, and no pair answers another."""
    if len(starts) < 2:
        return False
    apart = 0
    for start in starts[:_SHORT_RUN]:
        first, second, third, fourth = lines[start : start + LINES_IN_STANZA]
        is_paired = _echo(first, second) and _echo(third, fourth)
        apart += bool(is_paired and not (_echo(first, third) or _echo(second, fourth) or _echo(second, third)))
    return 3 * apart >= 2 * len(starts[:_SHORT_RUN])
