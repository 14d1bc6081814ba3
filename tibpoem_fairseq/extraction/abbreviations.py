"""Scribes' abbreviations, spelt out."""

import re
from collections.abc import Callable

from ..script.markup import LETTER
from ..script.memo import per_syllable
from ..script.syllable import LONGEST, Spelling, attested, normalise, spelling, without_affix

_WORDS = {
    "ཐཾད": ("ཐམས", "ཅད"),
    "ཐམད": ("ཐམས", "ཅད"),
    "ཡཻས": ("ཡེ", "ཤེས"),
    "སེཾན": ("སེམས", "ཅན"),
    "སེམན": ("སེམས", "ཅན"),
    "ནམཁའ": ("ནམ", "མཁའ"),
    "ནམཁའི": ("ནམ", "མཁའི"),
    "རྡོེ": ("རྡོ", "རྗེ"),
}
_FINAL_PARTICLE = re.compile("(.{2,}([གངདནབམརལས]))ོ")  # ཡིནོ for ཡིན་ནོ
_SIGNS = str.maketrans({"ཊ": "གས", "ཌ": "གས", "ཾ": "མ"})
# A pattern for each sign, since a search for one literal is the fastest; the commonest mantras are passed over.
_CLUES = [re.compile(sign) for sign in ("ཊ(?<!ཕཊ)", "ཌ(?![\u0f71-\u0fbc])", "ཾ(?<!ཨོཾ)(?<!\u0f71ཾ)(?<!\u0f71ུཾ)", "ཻས")]
_LETTERS = re.compile(f"[{LETTER}]*")


def contracted(syllable: str) -> list[tuple[str, str]]:
    """The two syllables that it stands for, if it is a usual contraction."""
    final = _FINAL_PARTICLE.fullmatch(syllable)
    if final and final[1] in attested():
        return [(final[1], final[2] + "ོ")]
    return [_WORDS[syllable]] if syllable in _WORDS else []


@per_syllable
def _spelt_out(raw: str) -> str:
    if raw in _WORDS:
        return "་".join(_WORDS[raw])
    if normalise(raw) in attested() or spelling(normalise(raw)) == Spelling.NATIVE:  # ཕཊ and ཡཾ are mantras
        return raw
    full = normalise(raw.translate(_SIGNS).replace("སས", "ས"))
    return full if spelling(full) == Spelling.NATIVE and without_affix(full) in attested() else raw


def mend_syllables(text: str, clues: re.Pattern[str], mend: Callable[[str], str]) -> str:
    """Mend each syllable that has a clue. Looking for rare clues is many times faster than trying every syllable."""
    parts, done = [], 0
    for clue in clues.finditer(text):
        if (start := clue.start()) >= done:
            while start > max(done, clue.start() - LONGEST) and "ཀ" <= text[start - 1] <= "\u0fbc":
                start -= 1
            end = rest.end() if (rest := _LETTERS.match(text, clue.end())) else clue.end()
            parts += [text[done:start], mend(text[start:end])]
            done = end
    return "".join([*parts, text[done:]])


def spell_out(text: str) -> str:
    for clue in _CLUES:
        text = mend_syllables(text, clue, _spelt_out)
    return text
