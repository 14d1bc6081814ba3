"""The stanzas of one text."""

import re
from collections import Counter
from collections.abc import Iterator

from ..prosody.feet import stumbles
from ..prosody.headings import is_heading
from ..prosody.metre import LINES_IN_STANZA
from ..prosody.stanza import Stanza
from ..script.lines import split_blocks
from .abbreviations import spell_out
from .cutting import are_couplets, stanza_starts
from .filters import LITANY, PROSE_RHYTHM, fault
from .pages import body_text
from .runs import LONG_METRE, Run, find_runs

WORK_START = re.compile(r"\{(D\d+[a-z]?)\}")  # Derge catalogue numbers, in volumes of many works
_SURELY_VERSE = 8  # stanzas in one run; among so many sound ones, a clumsy or listing one is still verse


def _is_slip(run: Run, index: int, starts: list[int], is_all_verse: bool) -> bool:
    """Whether an irregular line is a copyist's slip in otherwise sound verse, so that its stanza is still one."""
    distance = abs(len(run.lines[index]) - run.metre)
    if distance == 2 and run.metre >= LONG_METRE and run.metre % 2:  # translators let a long line gain or lose a foot
        return len(starts) >= 3 or sum(len(stumbles(line)) for line in run.lines) <= 1
    if is_all_verse and distance == 1 and 8 * (len(run.irregular) - 1) < len(run.lines):
        return not is_heading(run.lines[index])
    in_step = starts[-1] - starts[0] == LINES_IN_STANZA * (len(starts) - 1)
    is_rare = len(run.irregular) <= 1 + len(run.lines) // 30 and len(starts) >= 3
    return distance == 1 and is_rare and (in_step or len(run.irregular) * 50 < len(run.lines))


def _faults(run: Run, starts: list[int], is_all_verse: bool) -> list[str | None]:
    faults = []
    for start in starts:
        end = start + LINES_IN_STANZA
        irregular = [at for at in range(start, end) if at in run.irregular] if run.irregular else []
        is_sound = not irregular or (len(irregular) == 1 and _is_slip(run, irregular[0], starts, is_all_verse))
        faults.append(fault(run.lines[start:end], run.metre) if is_sound else "irregular line")
    if len(faults) >= _SURELY_VERSE and 5 * faults.count(None) >= 4 * len(faults):
        return [None if reason in (PROSE_RHYTHM, LITANY) else reason for reason in faults]
    return ["separate sayings"] * len(faults) if are_couplets(run.lines, starts) else faults


def find_stanzas(text: str, source: str, dropped: Counter[str]) -> Iterator[Stanza]:
    """Stanzas of a text in Tibetan script, in order; `dropped` counts the lines left out, by reason."""
    parts = ["", *WORK_START.split(text)]
    for work, body in zip(parts[::2], parts[1::2], strict=True):
        blocks = split_blocks(spell_out(body_text(body)))
        runs = list(find_runs(blocks))
        in_runs = sum(len(run.lines) - len(run.irregular) for run in runs)
        is_all_verse = in_runs > 0.9 * sum(map(len, blocks)) > LINES_IN_STANZA * _SURELY_VERSE
        for run in runs:
            starts = stanza_starts(run)
            dropped["outside any stanza"] += max(len(run.lines) - len(run.irregular) - LINES_IN_STANZA * len(starts), 0)
            last_kept_end = -1
            for start, reason in zip(starts, _faults(run, starts, is_all_verse), strict=True):
                if reason:
                    dropped[reason] += LINES_IN_STANZA
                    continue
                end = start + LINES_IN_STANZA
                slip = (
                    next((at - start + 1 for at in range(start, end) if at in run.irregular), 0) if run.irregular else 0
                )
                lines = tuple(run.lines[start:end])
                yield Stanza(lines, run.metre, source, work, follows=start == last_kept_end, irregular=slip)
                last_kept_end = end
