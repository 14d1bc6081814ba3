"""How far the rules of `check` can be trusted: false alarms on real stanzas, and errors planted in those that it passes."""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

from measure import row

from tibpoem_fairseq.documents.stanza_file import read_stanzas
from tibpoem_fairseq.prosody.scansion import scan
from tibpoem_fairseq.script.lines import write_line

# Swaps that are wrong wherever the original was right. Written out here, so as not to lean on the checker's table.
WRONG_FORMS = {"ཀྱི": "གི", "གྱི": "ཀྱི", "གི": "གྱི", "ཀྱིས": "གིས", "གྱིས": "ཀྱིས", "གིས": "ཀྱིས", "ཏེ": "སྟེ", "སྟེ": "ཏེ"}
Lines = list[list[str]]
chance = random.Random(0)


def plant_metre_error(lines: Lines) -> int | None:
    line = chance.choice(lines)
    at = chance.randrange(len(line))
    line[at : at + 1] = chance.choice([[], [line[at], "ཡང"]])
    return lines.index(line)


def plant_particle_error(lines: Lines) -> int | None:
    places = [
        (number, at) for number, line in enumerate(lines) for at in range(1, len(line)) if line[at] in WRONG_FORMS
    ]
    if not places:
        return None
    number, at = chance.choice(places)
    lines[number][at] = WRONG_FORMS[lines[number][at]]
    return number


def problems(lines: Lines) -> set[tuple[int, str]]:
    return {
        (found.line - 1, found.kind) for stanza in scan("\n".join(map(write_line, lines))) for found in stanza.problems
    }


def share(flags: list[bool]) -> str:
    """Two cells of a table."""
    return f"{sum(flags):,} of {len(flags):,} | {sum(flags) / max(len(flags), 1):.1%}"


def report(name: str, flags: list[bool]) -> None:
    row(name, share(flags))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stanzas", type=Path)
    stanzas = [list(map(list, stanza.lines)) for stanza in read_stanzas(parser.parse_args().stanzas)]
    report("Real stanzas flagged", [bool(problems(lines)) for lines in stanzas])
    planters: dict[str, Callable[[Lines], int | None]] = {"metre": plant_metre_error, "particle": plant_particle_error}
    for kind, plant in planters.items():
        copies = [list(map(list, lines)) for lines in stanzas if not problems(lines)]
        planted = [(lines, line) for lines in copies if (line := plant(lines)) is not None]
        report(
            f"Planted {kind} errors found, on the right line",
            [(line, kind) in problems(lines) for lines, line in planted],
        )


if __name__ == "__main__":
    main()
