"""Counting a line as poets do: in beats, which are not always its written syllables."""

import re
from collections import Counter
from collections.abc import Sequence

from ..script.memo import per_syllable
from ..script.syllable import Spelling, spelling, stacks

LINES_IN_STANZA = 4
SHORTEST_METRE, LONGEST_METRE = 5, 25
BEAT = "<+>"  # stands for the second beat of a syllable such as པདྨ

_OPTIONAL_BEAT = re.compile("(?<=.)(?:འུ|འོ|འམ)")


@per_syllable
def optional_beats(syllable: str) -> int:
    """How many beats the syllable may take besides its first."""
    if spelling(syllable) == Spelling.NATIVE:
        return len(_OPTIONAL_BEAT.findall(syllable))
    if spelling(syllable) == Spelling.WRONG:
        return 0
    parts = [stack for stack in stacks(syllable) if not stack.startswith("འི")]
    return sum(len(stack) > 1 or index < len(parts) - 1 for index, stack in enumerate(parts) if index)


def likely_beats(syllable: str, ends_line: bool = False) -> int:
    """The commoner reading: loans sound every stack, འོ and འམ sound only at the end of a line."""
    if spelling(syllable) == Spelling.LOAN or (ends_line and "འུ" not in syllable):
        return 1 + min(optional_beats(syllable), 2)
    return 1


def beat_range(line: Sequence[str]) -> range:
    return range(len(line), len(line) + sum(map(optional_beats, line)) + 1)


def to_beats(line: Sequence[str], metre: int | None = None) -> list[str]:
    """The line with `BEAT` after each syllable that takes two: as `metre` demands, or as is likeliest."""
    if len(line) == metre:
        return list(line)
    taken = [likely_beats(syllable, metre is not None and at == len(line) - 1) for at, syllable in enumerate(line)]
    if metre is not None:
        for at in reversed(range(len(line))):
            taken[at] = min(max(taken[at] + metre - sum(taken), 1), 1 + optional_beats(line[at]))
    return [beat for syllable, count in zip(line, taken, strict=True) for beat in (syllable, *[BEAT] * (count - 1))]


def from_beats(beats: Sequence[str]) -> tuple[str, ...]:
    return tuple(beat for beat in beats if beat != BEAT)


def commonest_metre(lines: Sequence[Sequence[str]]) -> int:
    """The count that most lines can take; ties go to a possible metre, an odd one, then the likeliest reading."""
    possible = Counter(count for line in lines for count in beat_range(line))
    likeliest = Counter(len(to_beats(line)) for line in lines)
    return max(
        sorted(possible), key=lambda count: (possible[count], count >= SHORTEST_METRE, count % 2, likeliest[count])
    )
