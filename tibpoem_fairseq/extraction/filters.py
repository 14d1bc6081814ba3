"""Why four lines of equal length may still not be a stanza."""

import re
from collections.abc import Sequence
from itertools import chain
from operator import eq

from ..prosody.feet import LEANING, strong_places, stumbles
from ..prosody.metre import to_beats
from ..prosody.particles import form_after
from ..script.lines import Line
from ..script.memo import per_syllable
from ..script.syllable import Spelling, attested, spelling

_CHANTED = re.compile("[ཀ-ཨ][\u0fad\u0fb1\u0fb2]?[ིེོུ]?|ཨོམ|ཧུམ|ཕཏ")
_MISREAD = ("གྱེ", "ཁྱེམ")


@per_syllable
def _traits(syllable: str) -> str:
    """One letter a syllable, so that a stanza's make-up is counted in one string.

    Loan, wrong, rare, particle, the suspect གྱེས, chanted, or none of these.
    """
    if spelling(syllable) != Spelling.NATIVE:
        return "l" if spelling(syllable) == Spelling.LOAN else "w"
    if syllable in _MISREAD or (syllable not in attested() and syllable.replace("ེ", "ི") in attested()):
        return "w"  # OCR's commonest slip is ེ for ི
    if syllable not in attested():
        return "r"
    if syllable in LEANING or syllable == "གྱེས":
        return "p" if syllable in LEANING else "g"
    return "c" if _CHANTED.fullmatch(syllable) else "n"


def _has_misread_particle(line: Line) -> bool:
    """གྱེས is also a verb, but hardly where the particle གྱིས would agree."""
    return "གྱེས" in line[1:] and form_after(line[line.index("གྱེས", 1) - 1], "གྱིས") == "གྱིས"


def _is_litany(lines: Sequence[Line], metre: int) -> bool:
    """Each line is the one before with a word changed."""
    if lines[:2] == lines[2:] or (lines[-1][-1] == "དང" and all(line[-1] == "དང" for line in lines)):
        return True
    shared = sum(map(eq, chain(*lines[:-1]), chain(*lines[1:])))
    return shared > 0.62 * metre * (len(lines) - 1)


def fault(lines: Sequence[Line], metre: int) -> str | None:
    """The reason to drop these lines, if there is one."""
    make_up = "".join(map(_traits, chain.from_iterable(lines)))
    loans, wrong, rare, chanted = map(make_up.count, "lwrc")
    if loans + wrong > len(make_up) / 4 or loans + wrong + rare + chanted > 0.72 * len(make_up):
        return "mantra"
    if wrong or rare > 1 or ("g" in make_up and any(map(_has_misread_particle, lines))):
        return "garbled"
    if _is_litany(lines, metre):
        return "litany"
    if len(make_up) == metre * len(lines):
        stumbled = "".join([make_up[place::metre] for place in strong_places(metre)]).count("p")
    else:
        stumbled = sum(len(stumbles(to_beats(line, metre))) for line in lines)
    # Even and very short metres are rare in verse, so they need a cleaner rhythm.
    if stumbled > (max(2, (metre - 5) // 2) if metre % 2 and metre > 5 else 1):
        return "prose rhythm"
    return None
