"""Finding stretches of lines in one metre."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, repeat

import numpy as np

from ..prosody.metre import LINES_IN_STANZA, LONGEST_METRE, SHORTEST_METRE, beat_range
from ..script.lines import CRIES, Line, to_syllables
from ..script.syllable import TSHEG, Spelling, fused_pairs, spelling
from .abbreviations import contracted

_DETACHED_AFFIX = re.compile("་(?=(?:འང|འི|འམ|འོ)(?:་|$))")
_ENDED_NO_LINE = ("ག", "གི", "གོ", "ཀ", "ཤ", "ཿ")  # a space after these looks like a shad
_LONGEST_SONG = 12  # lines; a longer block may be a page
LONG_METRE = 11  # three lines as long as this are seldom equal by chance
# A line, whether it is regular, and its row. Most are prose that comes to nothing, so are not split until needed.
_Found = tuple[Line | None, bool, int]


@dataclass
class Run:
    metre: int
    lines: list[Line]
    irregular: set[int]  # indices into `lines`
    after_blank: set[int]  # likewise
    divides: set[int]  # those of them that surely start a song, a saying or a stanza


def _with_lost_tsheg(line: Line) -> Line:
    """The line with its one impossible syllable read as two, where there is just one way; else empty."""
    spellings = list(map(spelling, line))
    if spellings.count(Spelling.WRONG) != 1:
        return ()
    at = spellings.index(Spelling.WRONG)
    pairs = contracted(line[at]) or fused_pairs(line[at])
    return (*line[:at], *pairs[0], *line[at + 1 :]) if len(pairs) == 1 else ()


class _Scanner:
    def __init__(self, raw_lines: list[str]) -> None:
        self.raw_lines = raw_lines
        self.counts = [tshegs + 1 for tshegs in map(str.count, raw_lines, repeat(TSHEG))]

    def likely_starts(self) -> list[int]:
        """Lines followed by enough of about their length; most prose fails this without being split."""
        counts = np.array(self.counts + [0] * LINES_IN_STANZA)
        size = len(self.counts)
        own = counts[:size]
        ahead = np.stack([counts[step : step + size] for step in range(1, LINES_IN_STANZA)])
        closeness = (ahead == own).sum(0) + (abs(ahead - own) <= 1).sum(0) + (ahead == 2 * own).sum(0)
        return np.flatnonzero((closeness >= 4) & (own >= SHORTEST_METRE) & (own <= LONGEST_METRE)).tolist()

    def read(self, at: int, metre: int, step: int) -> tuple[list[Line], int]:
        """The lines of this metre that stand at `at`, in the direction of `step`, and how many rows they take."""
        if not 0 <= at < len(self.counts):
            return [], 0
        count = self.counts[at]
        if count == metre:
            return [to_syllables(self.raw_lines[at])], 1
        if count == 2 * metre:  # a lost shad
            both = to_syllables(self.raw_lines[at])
            return [both[:metre], both[metre:]][::step], 1
        if metre - 4 <= count < metre:
            if metre in beat_range(line := to_syllables(self.raw_lines[at])):
                return [line], 1
            if count == metre - 1 and (line := _with_lost_tsheg(line)):
                return [line], 1
        if count == metre + 1 and (joined := _DETACHED_AFFIX.subn("", self.raw_lines[at], count=1))[1]:
            return [to_syllables(joined[0])], 1
        if 0 <= at + step < len(self.counts) and count + self.counts[at + step] == metre:
            first, second = sorted((at, at + step))
            if self.raw_lines[first].endswith(_ENDED_NO_LINE) or self.raw_lines[first] in CRIES:
                return [to_syllables(self.raw_lines[first]) + to_syllables(self.raw_lines[second])], 2
        return [], 0

    def _fits(self, at: int, metre: int, step: int) -> bool:
        return self.counts[at : at + 1] == [metre] or self.read(at, metre, step)[1] > 0

    def extend(self, at: int, metre: int, step: int, limit: int) -> tuple[list[_Found], int]:
        """Lines from `at` on, up to two irregular ones in a row."""
        found: list[_Found] = []
        while limit <= at < len(self.counts):
            if self.counts[at] == metre:  # nearly always, so it is worth a short cut
                found.append((None, True, at))
                at += step
                continue
            lines, rows = self.read(at, metre, step)
            if rows:
                found += [(line, True, at) for line in lines]
                at += rows * step
                continue
            distance = abs(self.counts[at] - metre)
            if distance >= metre - 1 or (distance > 2 and not self._fits(at + step, metre, step)):
                break
            found.append((None, False, at))
            goes_on = self._fits(at + step, metre, step) and (distance != 2 or not self._changes_metre(at, step))
            if not goes_on:
                break
            at += step
        return found, at

    def _changes_metre(self, at: int, step: int) -> bool:
        beyond = at + 2 * step
        return 0 <= beyond < len(self.counts) and self.counts[beyond] == self.counts[at]

    def metre_at(self, at: int) -> int:
        window = self.counts[at : at + LINES_IN_STANZA]
        candidates = sorted({self.counts[at], min(max(window), self.counts[at] + 1)})
        if len(candidates) == 1:
            return candidates[0]
        rows = range(at, at + len(window))
        return max(candidates, key=lambda metre: sum(self._fits(row, metre, 1) for row in rows))


def find_runs(blocks: list[list[str]]) -> Iterator[Run]:
    """Runs go on across blank rows, which may be no more than page breaks."""
    scanner = _Scanner([line for block in blocks for line in block])
    sizes = list(filter(None, map(len, blocks)))
    block_starts = set(accumulate(sizes))
    edges = zip(accumulate(sizes), sizes, sizes[1:], strict=False)
    are_songs = len(sizes) > 2 and 2 * sizes.count(1) < len(sizes) + 2
    sure = {start for start, *beside in edges if max(beside) <= _LONGEST_SONG} if are_songs else set()
    done = 0
    for start in scanner.likely_starts():
        if start < done:
            continue
        metre = scanner.metre_at(start)
        after, end = scanner.extend(start, metre, 1, done)
        before, _ = scanner.extend(start - 1, metre, -1, done)
        found = before[::-1] + after
        irregular = {index for index, (_, regular, _) in enumerate(found) if not regular}
        rows = [row for _, _, row in found]
        may_slip = len(found) >= LINES_IN_STANZA and (metre >= LONG_METRE or 0 < done == rows[0])
        if len(found) - len(irregular) + may_slip >= LINES_IN_STANZA and metre <= LONGEST_METRE:
            done = end
            after_blank = {bisect_left(rows, row) for row in block_starts.intersection(rows)}
            divides = {index for index in after_blank if rows[index] in sure}
            lines = [line or to_syllables(scanner.raw_lines[row]) for line, _, row in found]
            yield Run(metre, lines, irregular, after_blank, divides)
