"""Particle agreement: the last letter of a syllable decides the form of the particle after it."""

from ..script.syllable import Spelling, final_letter, spelling

OPEN = "∅"
# Each family maps a form to the final letters that take it.
_FAMILIES = (
    {"གི": "གང", "ཀྱི": "དབས", "གྱི": "ནམརལ", "ཡི": OPEN},
    {"གིས": "གང", "ཀྱིས": "དབས", "གྱིས": "ནམརལ", "ཡིས": OPEN},
    {"ཏུ": "གབ", "དུ": "ངདནམརལ", "སུ": "ས", "རུ": OPEN},
    {"ཀྱང": "གདབས", "ཡང": "ངནམརལ" + OPEN},
    {"ཏེ": "ནརལས", "དེ": "ད", "སྟེ": "གངབམ" + OPEN},
    {"ཅིང": "གདབ", "ཤིང": "ས", "ཞིང": "ངནམརལ" + OPEN},
    {"ཅེས": "གདབ", "ཞེས": "སངནམརལ" + OPEN},
)
# The other forms are words too (དེ "that", སུ "who", དུ "how many", ཞིང "field"), so never certainly wrong.
_ONLY_PARTICLES = "གི ཀྱི གྱི གིས ཀྱིས གྱིས ཏུ ཀྱང ཏེ སྟེ ཅིང ཅེས".split()
_FAMILY_OF = {form: family for family in _FAMILIES for form in family if form in _ONLY_PARTICLES}
# After ན, ར and ལ an unwritten second suffix ད may call for these.
_AFTER_HIDDEN_SUFFIX = ("ཏུ", "ཀྱང", "ཅིང", "ཅེས")
_STARTS_A_WORD = {("ཀྱི", "ཧུད"), ("ཀྱི", "ཧུ"), ("གི", "ཝང"), ("གི", "ཝཾ"), ("གི", "ཝམ"), ("གྱི", "ན"), ("གྱི", "ནར")}

CHECKED_PARTICLES = frozenset(_FAMILY_OF)


def form_after(previous: str, particle: str) -> str:
    """The form of one of `CHECKED_PARTICLES` that agrees with `previous`; itself where that is in doubt."""
    if spelling(previous) != Spelling.NATIVE:
        return particle
    letter = final_letter(previous) or OPEN
    if letter in "ནརལ" and particle in _AFTER_HIDDEN_SUFFIX:
        return particle
    return next(form for form, letters in _FAMILY_OF[particle].items() if letter in letters)


def correction(previous: str, particle: str, following: str | None) -> str | None:
    """The right form where `particle` is certainly wrong; `following` is None at the end of a line."""
    if particle not in CHECKED_PARTICLES or (particle, following) in _STARTS_A_WORD:
        return None
    if particle == "གྱིས" and (following in (None, "ཤིག", "ལ", "དང", "ཨང") or previous in ("སུ", "ཏུ", "དུ", "རུ")):
        return None  # the imperative "do!"
    right = form_after(previous, particle)
    return None if right == particle else right
