"""Cutting a run of lines into stanzas."""

import math
from operator import and_, eq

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
_SHORT_RUN = 32  # lines; in a longer one, keeping in step tells more than echoes do


def _echo(line: Line, other: Line) -> int:
    """Syllables shared place for place; one may be chance, and more than four say no more."""
    shared = sum(map(eq, line, other))
    return min(shared, 4) if shared > 1 else 0


def _is_whole(run: Run) -> bool:
    """Whether it is whole stanzas, but for a stray line at either end."""
    regular = len(run.lines) - len(run.irregular)
    return regular % LINES_IN_STANZA == 0 and run.irregular <= {0, len(run.lines) - 1}


def _cohesion(run: Run) -> list[float]:
    """For each place to start, how much the four lines answer each other, as folk songs and sayings do."""
    lines = run.lines
    if (run.metre % 2 and len(lines) > _SHORT_RUN) or _is_whole(run):
        return [0.0] * len(lines)
    words = [frozenset(line) - _COMMON for line in lines]
    shared = (
        [_WORD_GAIN * min(len(both), 3) if both else 0.0 for both in map(and_, words, words[step:])]
        for step in (1, 2, 3)
    )
    next_to, across, ends = shared
    # Lines that share no word have no echo worth looking for.
    couplet, parallel = (
        [
            gain and _ECHO_GAIN * _echo(line, other)
            for gain, line, other in zip(gains, lines, lines[step:], strict=False)
        ]
        for step, gains in ((1, next_to), (2, across))
    )
    pairs = (next_to, next_to[1:], next_to[2:], across, across[1:], ends, couplet, couplet[2:], parallel, parallel[1:])
    return list(map(sum, zip(*pairs, strict=False)))


def stanza_starts(run: Run) -> list[int]:
    """The best places to start stanzas, by dynamic programming over how each line begins and ends.

    A stanza may hold an irregular line: kept or not, it holds its neighbours in step.
    """
    size = len(run.lines)
    first = int(0 in run.irregular)
    if size < 4 * LINES_IN_STANZA and _is_whole(run) and run.after_blank <= {0, first}:
        return list(range(first, size - LINES_IN_STANZA + 1, LINES_IN_STANZA))
    if size == LINES_IN_STANZA and run.divides <= {0}:
        return [0]
    evidence, cohesion = list(map(place_evidence, run.lines)), _cohesion(run)
    for index in run.divides:
        for start in range(max(index - LINES_IN_STANZA + 1, 0), min(index, len(cohesion))):
            cohesion[start] = -math.inf
    for index in run.irregular:
        cost = _IRREGULAR_COST * min(abs(len(run.lines[index]) - run.metre), 3)
        evidence[index] = (-cost, -cost, -cost, -cost)
    for index in run.after_blank:
        evidence[index] = (evidence[index][0] + _BLANK_ROW_GAIN, *evidence[index][1:])
    best = [0.0] * (size + 1)  # the best score for the lines before each
    last_end = [0] * (size + 1)  # where the last stanza behind best[i] ends
    irregular, gap_cost = run.irregular, 0.0 if run.divides else _GAP_COST
    fits = [
        _STANZA_GAIN + one[0] + two[1] + three[2] + four[3] + together
        for one, two, three, four, together in zip(*(evidence[at:] for at in range(4)), cohesion, strict=False)
    ]
    best[1:LINES_IN_STANZA] = [-gap_cost * (0 not in irregular or at > 1) for at in range(1, LINES_IN_STANZA)]
    for end, fit in enumerate(fits, LINES_IN_STANZA):
        ending, gap = best[end - LINES_IN_STANZA] + fit, end - 1 - last_end[end - 1]
        opens_gap = (gap == 0 and end - 1 not in irregular) or (gap == 1 and end - 2 in irregular)
        skipping = best[end - 1] - gap_cost * opens_gap
        best[end], last_end[end] = (ending, end) if ending >= skipping else (skipping, last_end[end - 1])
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
