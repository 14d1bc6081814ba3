"""Lines together with the marks that their writer put in and after them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .lines import SHAD, Line, line_ending, split_raw_lines, to_syllables
from .markup import strip_markup
from .syllable import TSHEG

_MARKS = "་། \nཿ"
_LETTERS_AND_MARKS = re.compile(f"([^{_MARKS}]+)([{_MARKS}]*)")
_NO_MARKS = str.maketrans("", "", _MARKS)
_BLANK_ROW = re.compile(r"\n *\n")
_FOREIGN_ROW = re.compile(r"^[^\u0f00-\u0fff\n]*[^\W\d][^\u0f00-\u0fff\n]*\n", re.MULTILINE)


@dataclass(frozen=True)
class WrittenLine:
    syllables: Line
    ending: str  # the marks after the last letter
    has_doubled_tsheg: bool
    ends_row: bool
    ends_block: bool

    @property
    def is_closed(self) -> bool:
        return SHAD in self.ending or "ཿ" in self.ending or self.syllables[-1][-1] in "ཀགཤ" or self.ending == " "


def written_lines(text: str, judge_marks: bool = True) -> list[WrittenLine]:
    """The same lines as `split_lines` finds. A transliteration's marks are not the writer's, so are not judged."""
    # A treasure text's mark follows no rule of the shad's; as a visarga it passes them all.
    plain = strip_markup(_FOREIGN_ROW.sub("", "\n".join(text.splitlines())).replace("༔", "ཿ"))
    chunks = _LETTERS_AND_MARKS.finditer(plain)
    lines = []
    for raw in split_raw_lines(text):
        letters_left, marks = len(raw.translate(_NO_MARKS)), [""]
        while letters_left > 0 and (chunk := next(chunks, None)):
            letters_left -= len(chunk[1])
            marks.append(chunk[2])
        doubled = any(mark.startswith(2 * TSHEG) for mark in marks[:-1])
        ending = marks[-1] if judge_marks else " "
        lines.append(
            WrittenLine(
                to_syllables(raw),
                ending,
                doubled and judge_marks,
                "\n" in marks[-1],
                bool(_BLANK_ROW.search(marks[-1])),
            )
        )
    return lines


def punctuation_faults(line: WrittenLine, wants_shad: bool) -> Iterator[str]:
    last = line.syllables[-1]
    right = line_ending(last)
    advice = f"write {last}{right}"
    if right.startswith(TSHEG) and line.ending.startswith(SHAD):
        yield f"ང takes a tsheg before the shad: {advice}"
    elif right.startswith(" ") and line.ending.startswith((SHAD, TSHEG + SHAD)):
        yield f"{last[-1]} takes a space in place of the first shad: {advice}"
    elif right.startswith(SHAD) and line.ending.startswith(TSHEG + SHAD):
        yield f"only ང takes a tsheg before the shad: {advice}"
    elif wants_shad and not line.is_closed:
        yield f"the line has no shad: {advice}"
