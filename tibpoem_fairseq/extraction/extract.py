"""The stanzas of one text."""

import re
from collections import Counter
from collections.abc import Iterator

from ..prosody.metre import LINES_IN_STANZA
from ..prosody.stanza import Stanza
from ..script.lines import split_blocks
from .cutting import stanza_starts
from .filters import fault
from .runs import Run, find_runs

WORK_START = re.compile(r"\{(D\d+[a-z]?)\}")  # Derge catalogue numbers, in volumes of many works


def _is_slip(run: Run, index: int, starts: list[int]) -> bool:
    """Whether an irregular line is a copyist's slip in otherwise sound verse, so that its stanza is still one."""
    in_step = starts[-1] - starts[0] == LINES_IN_STANZA * (len(starts) - 1)
    is_rare = len(run.irregular) <= 1 + len(run.lines) // 30 and len(starts) >= 3
    return (
        abs(len(run.lines[index]) - run.metre) == 1
        and is_rare
        and (in_step or len(run.irregular) * 50 < len(run.lines))
    )


def find_stanzas(text: str, source: str, dropped: Counter[str]) -> Iterator[Stanza]:
    """Stanzas of a text in Tibetan script, in order; `dropped` counts the lines left out, by reason."""
    parts = ["", *WORK_START.split(text)]
    for work, body in zip(parts[::2], parts[1::2], strict=True):
        for run in find_runs(split_blocks(body)):
            starts = stanza_starts(run)
            dropped["outside any stanza"] += max(len(run.lines) - len(run.irregular) - LINES_IN_STANZA * len(starts), 0)
            last_kept_end = -1
            for start in starts:
                end = start + LINES_IN_STANZA
                lines = tuple(run.lines[start:end])
                irregular = [at for at in range(start, end) if at in run.irregular] if run.irregular else []
                is_sound = not irregular or (len(irregular) == 1 and _is_slip(run, irregular[0], starts))
                if reason := fault(lines, run.metre) if is_sound else "irregular line":
                    dropped[reason] += LINES_IN_STANZA
                    continue
                slip = irregular[0] - start + 1 if irregular else 0
                yield Stanza(lines, run.metre, source, work, follows=start == last_kept_end, irregular=slip)
                last_kept_end = end
