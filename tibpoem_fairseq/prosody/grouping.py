"""Dividing a poem that may have faults into stanzas, headings and prose.

Unlike extraction, which may leave doubtful lines out, this must account for every line.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import mode
from typing import Literal

from ..script.lines import Line
from ..script.reader import WrittenLine, written_lines
from .edges import place_evidence
from .headings import is_heading, may_be_verse
from .metre import LINES_IN_STANZA, LONGEST_METRE, SHORTEST_METRE, beat_range, commonest_metre

_Group = tuple[range, bool]  # lines, and whether they are verse
_LONGEST_HEADING, _WIDEST_HEADING = 3, 15  # lines, and syllables in each
_NEAR = 2  # syllables; a line further from its neighbours' metre is more likely prose than a slip
_LOOSE_LINE_COST, _NEAR_COST, _FAR_COST, _EDGE_WEIGHT = 1.6, 1.0, 2.2, 0.02


@dataclass
class Part:
    kind: Literal["verse", "heading", "prose"]
    lines: list[WrittenLine]
    metre: int | None = None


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


class _Poem:
    def __init__(self, written: list[WrittenLine]) -> None:
        self.written = written
        self.lines: list[Line] = []
        last = next(line.syllables for line in written if line.syllables)
        for line in written:  # one that cannot be read is taken to be like the one before
            self.lines.append(last := line.syllables or last)
        likely = [
            line.shads for line in written if len(line.syllables) >= SHORTEST_METRE and line.piece.kind == "tibetan"
        ]
        self.usual_shads = mode(likely or [line.shads for line in written])

    def _metre(self, start: int, end: int) -> int:
        return commonest_metre(self.lines[start:end])

    def _stands_apart(self, at: int) -> bool:
        """Whether the line is worded or punctuated as a heading, rather than as this poem's verse."""
        line = self.written[at]
        if line.is_unread:
            return line.shads < self.usual_shads
        is_short = len(line.syllables) < SHORTEST_METRE and (line.shads < 2 or not at)
        return is_heading(line.syllables) or is_short or line.shads < self.usual_shads

    def _is_stray_verse(self, span: range, metre: int, is_meant_as_verse: bool) -> bool:
        """Whether lines left out of any stanza are still verse, however far from the metre."""
        if len(span) > (_LONGEST_HEADING if is_meant_as_verse else self.usual_shads == 2):
            return False
        return all(
            len(self.lines[at]) <= 2 * metre + 1
            and not is_heading(self.lines[at])
            and (self.written[at].shads >= self.usual_shads or self.written[at].is_unread)
            for at in span
        )

    def _is_meant_as_verse(self, first: int, end: int) -> bool:
        """What is set out a line a row is, and what is short and nearly regular. Running text must look like it."""
        size, metre = end - first, self._metre(first, end)
        if 2 * sum(line.ends_row for line in self.written[first:end]) > size:
            return True
        gaps = [_distance(beat_range(line), metre) for line in self.lines[first:end]]
        is_set_as_verse = size == len(self.lines) or all(line.shads == 2 for line in self.written[first:end])
        is_regular = metre >= SHORTEST_METRE and sum(gap > _NEAR for gap in gaps) <= size // LINES_IN_STANZA
        return size <= 2 * LINES_IN_STANZA and (is_regular or (is_set_as_verse and max(gaps) <= metre))

    def _stanzas(self, first: int, end: int) -> list[_Group]:
        lines, is_meant_as_verse = self.lines, self._is_meant_as_verse(first, end)
        if end - first <= LINES_IN_STANZA:
            return [(range(first, end), is_meant_as_verse and self._metre(first, end) <= LONGEST_METRE)]
        reach = _NEAR if is_meant_as_verse else 1
        groups: list[_Group] = []
        done = first
        starts = [first + start for start in _quatrain_starts(lines[first:end], 1 if is_meant_as_verse else 3)]
        for start in [*starts, end]:
            if groups:  # loose lines near the metre of the stanza before are more of it
                span = groups[-1][0]
                metre = self._metre(span.start, span.stop)
                while (
                    done < start and _distance(beat_range(lines[done]), metre) <= reach and not is_heading(lines[done])
                ):
                    done += 1
                done = start if self._is_stray_verse(range(done, start), metre, is_meant_as_verse) else done
                groups[-1] = (range(span.start, done), True)
            stop = start + LINES_IN_STANZA
            if start < end:  # and those before it, though more strictly, since they may be its title
                metre = self._metre(start, stop)
                while done < start and _distance(beat_range(lines[start - 1]), metre) < reach:
                    start -= 1
                start = done if done and self._is_stray_verse(range(done, start), metre, is_meant_as_verse) else start
            if done < start:
                groups.append((range(done, start), False))
            if start < end:
                groups.append((range(start, done := stop), True))
        return groups

    def _block(self, first: int, end: int, is_alone: bool) -> list[_Group]:
        size, spare = end - first, (end - first) % LINES_IN_STANZA
        apart = [self._stands_apart(at) for at in range(first, first + min(size, LINES_IN_STANZA))]
        if size <= LINES_IN_STANZA:
            is_ragged = size < LINES_IN_STANZA or len(set(map(len, self.lines[first:end]))) == size
            is_titled = size < LINES_IN_STANZA and is_heading(self.lines[first])
            has_one_length = len(set(map(len, self.lines[first:end]))) == 1
            is_plain_verse = (is_alone or size > 1) and has_one_length and may_be_verse(self.lines[first])
            if (size == 1 or not is_alone) and is_ragged and not is_plain_verse and (all(apart) or is_titled):
                return [(range(first, end), False)]
            return self._stanzas(first, end)
        for titles in reversed(range(spare + 1)) if spare else ():  # the lines over may be a title and a colophon
            start, stop = first + titles, end - spare + titles
            if all(apart[:titles]) and (stop == end or is_heading(self.lines[stop])):
                groups = [(range(first, start), False), *self._stanzas(start, stop), (range(stop, end), False)]
                return [group for group in groups if group[0]]
        return self._stanzas(first, end)

    def groups(self) -> Iterator[_Group]:
        """Blank rows divide stanzas, unless they stand between single lines, when they are only spacing."""
        breaks = {at + 1 for at, line in enumerate(self.written[:-1]) if line.ends_block} | {0, len(self.lines)}
        edges = [at for at in sorted(breaks) if not breaks.issuperset((at - 1, at + 1))]
        for first, end in pairwise(edges):
            yield from self._block(first, end, is_alone=len(edges) == 2)

    def parts(self) -> Iterator[Part]:
        groups = list(self.groups())
        whole = (span for span, is_verse in groups if is_verse and len(span) > 2)
        metre = next((self._metre(span.start, span.stop) for span in whole), None)
        for span, is_verse in groups:
            written = self.written[span.start : span.stop]
            if not is_verse:
                is_short = len(span) <= _LONGEST_HEADING and max(len(self.lines[at]) for at in span) <= _WIDEST_HEADING
                yield Part("heading" if is_short else "prose", written)
                continue
            lines = [line.syllables for line in written if line.syllables]
            if len(lines) > 2 or not metre or (len(lines) == 2 and len(lines[0]) == len(lines[1])):
                metre = commonest_metre(lines or self.lines[span.start : span.stop])
            yield Part("verse", written, metre)  # a line or two by themselves take their neighbours' metre


def read_poem(text: str) -> list[Part]:
    """A text's headings, stanzas and prose, in order, with every line in one of them. Empty if none can be read."""
    written = written_lines(text)
    return list(_Poem(written).parts()) if any(line.syllables for line in written) else []
