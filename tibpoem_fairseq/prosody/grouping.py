"""Dividing a poem that may have faults into stanzas, headings and prose.

Unlike extraction, which may leave doubtful lines out, this must account for every line.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from ..script.lines import Line
from ..script.punctuation import WrittenLine
from .edges import place_evidence
from .metre import LINES_IN_STANZA, LONGEST_METRE, SHORTEST_METRE, beat_range, commonest_metre

Group = tuple[range, bool]  # lines, and whether they are verse
_NEAR = 2  # syllables; a line further from its neighbours' metre is more likely prose than a slip
_LOOSE_LINE_COST, _NEAR_COST, _FAR_COST, _EDGE_WEIGHT = 1.6, 1.0, 2.2, 0.02


def _distance(counts: range, metre: int) -> int:
    return max(counts[0] - metre, metre - counts[-1], 0)


def _stanza_cost(counts: Sequence[range], fewest_in_metre: int) -> float:
    gaps = (
        [_distance(line, metre) for line in counts]
        for metre in {line[0] for line in counts}
        if SHORTEST_METRE <= metre <= LONGEST_METRE
    )
    costs = (
        sum(_NEAR_COST if gap <= _NEAR else _FAR_COST for gap in own if gap)
        for own in gaps
        if own.count(0) >= fewest_in_metre
    )
    return min(costs, default=float("inf"))


def _quatrain_starts(lines: Sequence[Line], fewest_in_metre: int) -> list[int]:
    counts, evidence = list(map(beat_range, lines)), list(map(place_evidence, lines))
    cost = [0.0] * (len(lines) + 1)
    starts_stanza = [False] * len(lines)
    for at in reversed(range(len(lines))):
        cost[at] = cost[at + 1] + _LOOSE_LINE_COST
        if (end := at + LINES_IN_STANZA) <= len(lines):
            fit = sum(evidence[at + place][place] for place in range(LINES_IN_STANZA))
            as_stanza = cost[end] + _stanza_cost(counts[at:end], fewest_in_metre) - _EDGE_WEIGHT * fit
            if as_stanza <= cost[at]:
                cost[at], starts_stanza[at] = as_stanza, True
    starts, at = [], 0
    while at < len(lines):
        starts += [at] * starts_stanza[at]
        at += LINES_IN_STANZA if starts_stanza[at] else 1
    return starts


def _group_block(written: Sequence[WrittenLine]) -> list[Group]:
    lines = [line.syllables for line in written]
    # What is set out a line a row, or is short, is meant as verse. A book's running text must look like it.
    is_meant_as_verse = 2 * sum(line.ends_row for line in written) > len(lines) or len(lines) <= 2 * LINES_IN_STANZA
    reach = _NEAR if is_meant_as_verse else 1
    if len(lines) <= LINES_IN_STANZA:
        return [(range(len(lines)), commonest_metre(lines) <= LONGEST_METRE)]
    groups: list[Group] = []
    done = 0
    for start in [*_quatrain_starts(lines, 1 if is_meant_as_verse else 3), len(lines)]:
        if groups:  # loose lines near the metre of the stanza before are more of it
            span = groups[-1][0]
            metre = commonest_metre(lines[span.start : span.stop])
            while done < start and _distance(beat_range(lines[done]), metre) <= reach:
                done += 1
            groups[-1] = (range(span.start, done), True)
        end = start + LINES_IN_STANZA
        if start < len(lines):  # and those before it, though more strictly, since they may be its title
            metre = commonest_metre(lines[start:end])
            while done < start and _distance(beat_range(lines[start - 1]), metre) < reach:
                start -= 1
        if done < start:
            groups.append((range(done, start), False))
        if start < len(lines):
            groups.append((range(start, done := end), True))
    return groups


def group_lines(lines: Sequence[WrittenLine]) -> Iterator[Group]:
    """Blank rows divide stanzas, unless they stand after most lines."""
    breaks = [at + 1 for at, line in enumerate(lines[:-1]) if line.ends_block]
    edges = [0, *(breaks if 5 * len(breaks) <= 3 * len(lines) else ()), len(lines)]
    for start, end in pairwise(edges):
        is_heading = end - start == 1 and len(edges) > 2
        for span, is_verse in _group_block(lines[start:end]):
            yield range(start + span.start, start + span.stop), is_verse and not is_heading
