"""Blind readings for sense: a shuffled sheet of poems and controls, and the tally of a reader's marks."""

import math
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..composing.poet import Poet
from ..composing.request import Request
from ..errors import InputError
from ..preparation.topics import TopicPicker
from ..prosody.metre import LINES_IN_STANZA
from ..prosody.stanza import Stanza
from ..script.lines import write_line, write_word
from ..vocabulary.lexicon import shipped_lexicon
from .bootstrap import Estimate
from .next_line import random_lines
from .tables import Cell, Table

Entry = dict[str, Any]  # a row of a stanza file, with its "system" and "group", and later its "mark"
REAL, SCRAMBLED = "real stanzas", "scrambled real lines"
_MOST_SCRAMBLED_PASSED = 0.1
_MARK = re.compile(r"\s*(\d+)[\s.:,;]+([012])\s*([xX]?)((?:[\s,]+\d{1,3}\b)*)(?:\s.*)?", re.DOTALL)
RUBRIC = """\
Each entry below has a number, what was asked for, and Tibetan verse. Translate it literally before marking it, and do
not supply a meaning that its grammar does not give. Judge a poem of several stanzas as a whole.

2  It makes sense. It is grammatical, and is one thought that can be put in a plain sentence, with nothing absurd,
   contradictory or left hanging. The topic has its usual meaning, and a real part in that thought; verse for an
   occasion fits it. Plainness is no fault.
1  It would get a 2 if one line were rewritten.
0  It needs more than that.

Add x to the mark where someone who asked for this would be hurt or ashamed to read it out: death or hell in a
greeting, an insult, a wish for something bad.

Answer with a row for each entry: its number and its mark, and after a 1 or a 0 the numbers of the lines that would
have to be rewritten. For example: "17 2", "18 1 4", "19 0x 2 3".
"""


def first_answers(poet: Poet, requests: Sequence[tuple[str, Request]]) -> Iterator[Entry]:
    """`requests` each have the name of a group to be tallied in."""
    for (group, request), (poem,) in zip(requests, poet.write_all(request for _, request in requests), strict=True):
        kind = poet.read(request).kind
        yield poem.to_dict() | ({"kind": kind} if kind else {}) | {"system": poet.name, "group": group}


def controls(stanzas: Sequence[Stanza], count: int, chance: random.Random) -> Iterator[Entry]:
    """Real stanzas, and as many whose lines come from different ones. Each is given its most salient word as a topic."""
    picker = TopicPicker(shipped_lexicon())
    scrambled = [
        replace(stanza, lines=tuple(lines)) for stanza, lines in zip(stanzas, random_lines(stanzas), strict=True)
    ]
    for system, members in ((REAL, stanzas), (SCRAMBLED, scrambled)):
        for stanza in chance.sample(members, min(count, len(members))):
            topics = list(map(write_word, picker.of_stanza(stanza)[:1]))
            yield {
                "lines": list(map(write_line, stanza.lines)),
                "metre": stanza.metre,
                "topics": topics,
                "system": system,
            }


def sheet(entries: Sequence[Entry]) -> str:
    parts = [RUBRIC]
    for number, entry in enumerate(entries, 1):
        asked = [*entry["topics"], *([f"occasion: {entry['occasion']}"] if "occasion" in entry else [])]
        lines = entry["lines"]
        stanzas = (" ".join(lines[at : at + LINES_IN_STANZA]) for at in range(0, len(lines), LINES_IN_STANZA))
        parts.append("\n".join([f"{number}. [{', '.join(asked) or 'any subject'}]", *stanzas]))
    return "\n\n".join(parts) + "\n"


def with_marks(entries: Sequence[Entry], rows: Iterable[str]) -> list[Entry]:
    marks: dict[int, Entry] = {}
    for at, row in enumerate(rows, 1):
        if not row.strip():
            continue
        if not (match := _MARK.fullmatch(row)) or not 1 <= int(match[1][:9]) <= len(entries):
            raise InputError(
                f"row {at} should be a number from 1 to {len(entries)} and a mark, as in '17 2' or '18 0x'"
            )
        mark: Entry = {"mark": int(match[2]), "ill_omened": bool(match[3])}
        if faulty := sorted(set(map(int, re.findall(r"\d+", match[4])))):
            if not 1 <= faulty[0] <= faulty[-1] <= (count := len(entries[int(match[1]) - 1]["lines"])):
                raise InputError(f"row {at} names a line that entry {match[1]} lacks: it has {count}")
            mark["faulty_lines"] = faulty
        if marks.setdefault(int(match[1]), mark) != mark:
            raise InputError(f"row {at} gives entry {match[1]} a second, different mark")
    if missing := [number for number in range(1, len(entries) + 1) if number not in marks]:
        raise InputError(f"{len(missing)} entries have no mark, the first being {missing[0]}")
    return [entry | marks[number] for number, entry in enumerate(entries, 1)]


def share(count: int, total: int) -> Estimate:
    """As a percentage, with Wilson's 95% interval."""
    z, rate = 1.96, count / total
    centre = (rate + z * z / (2 * total)) / (1 + z * z / total)
    margin = z * math.sqrt(rate * (1 - rate) / total + z * z / (4 * total**2)) / (1 + z * z / total)
    return Estimate(100 * rate, 100 * max(centre - margin, 0), 100 * min(centre + margin, 1))


def tally(entries: Sequence[Entry]) -> Table:
    groups = defaultdict(list)
    for entry in entries:
        groups[", ".join(filter(None, (entry["system"], entry.get("group"))))].append(entry)
    rows: dict[str, dict[str, Cell]] = {}
    for name, members in sorted(groups.items()):
        marks = [entry["mark"] for entry in members]
        rows[name] = {
            "count": f"{marks.count(2)} of {len(marks)}",
            "sense": share(marks.count(2), len(marks)),
            "at_most_one_line_off": 100 - 100 * marks.count(0) / len(marks),
            "ill_omened": 100 * sum(entry["ill_omened"] for entry in members) / len(marks),
        }
    protocol = "percentages of first answers, marked blind; sense is a mark of 2, with Wilson's 95% interval"
    scrambled = [entry["mark"] for entry in groups.get(SCRAMBLED, ())]
    if scrambled.count(2) > _MOST_SCRAMBLED_PASSED * len(scrambled):
        protocol += ". THIS READING DOES NOT COUNT: over a tenth of the scrambled stanzas got a 2"
    return Table("sense", protocol, rows)
