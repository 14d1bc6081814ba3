"""Particle agreement: the last letter of a syllable decides the form of the particle after it."""

from ..script.syllable import Spelling, final_letter, spelling, without_affix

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
# The other forms are words too (དེ "that", སུ "who", ཞིང "field"), so never certainly wrong.
_ONLY_PARTICLES = "གི ཀྱི གྱི གིས ཀྱིས གྱིས ཏུ ཀྱང ཏེ སྟེ ཅིང ཅེས དུ ཡི ཡིས".split()
_FAMILY_OF = {form: family for family in _FAMILIES for form in family if form in _ONLY_PARTICLES}
# After ན, ར and ལ an unwritten second suffix ད may call for these.
_AFTER_HIDDEN_SUFFIX = ("ཏུ", "ཀྱང", "ཅིང", "ཅེས")
_STARTS_A_WORD = {
    "ཀྱི": "ཧུད ཧུ".split(),
    "གི": "ཝང ཝཾ ཝམ ཧང".split(),
    "དུ": "མ མས མར བ བས བར ཞིག ཡོད ཀཱུ".split(),
    "ཡི": "གེ གེས གེར དམ དྭགས དགས རང རངས མུག ཆད ག གར".split(),
}

CHECKED_PARTICLES = frozenset(_FAMILY_OF)


def agreement_class(syllable: str) -> str:
    """The final letter or `OPEN`; empty for a loan, which writers treat as they please."""
    return (final_letter(syllable) or OPEN) if spelling(syllable) == Spelling.NATIVE else ""


def form_after_class(letter: str, particle: str) -> str:
    """The form of one of `CHECKED_PARTICLES` that agrees; the particle itself where that is in doubt."""
    if not letter or (letter in "ནརལ" and particle in _AFTER_HIDDEN_SUFFIX):
        return particle
    return next(form for form, letters in _FAMILY_OF[particle].items() if letter in letters)


def form_after(previous: str, particle: str) -> str:
    return form_after_class(agreement_class(previous), particle)


def correction(previous: str, particle: str, following: str | None) -> str | None:
    """The right form where `particle` is certainly wrong; `following` is None at the end of a line."""
    if particle not in CHECKED_PARTICLES or without_affix(following or "") in _STARTS_A_WORD.get(particle, ()):
        return None
    if particle == "གྱིས" and (following in (None, "ཤིག", "ལ", "དང", "ཨང") or previous in ("སུ", "ཏུ", "དུ", "རུ")):
        return None  # the imperative "do!"
    right = form_after(previous, particle)
    return None if right == particle else right
