"""The letters of a native syllable by the part that each plays, and roughly how they sound."""

import re
from typing import NamedTuple

from ..script.memo import per_syllable
from ..script.syllable import root_index, stacks, without_affix

_SUBJOINED = 0x50  # from a letter to its form under another
_MAIN_STACK = re.compile("([རལས](?=[\u0f90-\u0fac\u0fb7]))?(.)([ྱྲླ]?)(ྭ?)([ིེོུ]?)")
_ENDING = re.compile("([གངདནབམའརལས]?)([སད]?)")


def _classes(groups: str) -> dict[str, str]:
    return {member: group for group in groups.split() for member in group.split("/")}


# Dialects and pupils merge the members of a group, which differ at most in breath, voice and tone.
_ONSETS = _classes("ཀ/ཁ/ག ཀྱ/ཁྱ/གྱ ཅ/ཆ/ཇ/པྱ/ཕྱ/བྱ ཉ/མྱ ཏ/ཐ/ད/ཟླ པ/ཕ/བ ཙ/ཚ/ཛ ཞ/ཤ ཟ/ས/སྲ འ/ཨ/ཝ མ/མྲ ཀྲ/ཁྲ/གྲ/ཏྲ/ཐྲ/དྲ/པྲ/ཕྲ/བྲ ལ/ཀླ/གླ/བླ/རླ/སླ")
_SPOKEN_AS = {"པྱ": "ཅ", "ཕྱ": "ཆ", "བྱ": "ཇ", "མྱ": "ཉ", "པྲ": "ཀྲ", "ཏྲ": "ཀྲ", "ཕྲ": "ཁྲ", "བྲ": "གྲ", "དྲ": "གྲ", "སྲ": "ས", "མྲ": "མ"}  # fmt: skip
_ALTERED_BY_A_LETTER_BEFORE = "ངཉནམཡགཇདབཛ"  # the first five turn high, and the others voiced
_AFTER_DA = {"བ": "ཝ", "བྱ": "ཡ", "བྲ": "ར"}  # དབང is "wang", and དབྱངས "yang"
_FRONTING = ("ད", "ས", "ལ", "འི")  # hardly heard, but for what they do to the vowel


class Letters(NamedTuple):
    prefix: str
    superscript: str
    root: str
    subscript: str
    wazur: str
    vowel: str
    suffix: str
    second_suffix: str
    affix: str  # འི and the like

    @property
    def sound(self) -> tuple[str, str, str]:
        """Onset, vowel and final consonant. Syllables with the same are easily taken for each other."""
        onset = self.root + self.subscript
        onset = _AFTER_DA.get(onset, onset) if self.prefix == "ད" else onset
        final = self.affix or self.suffix.strip("འ")
        vowel = self.vowel or "ེ" * (final in (*_FRONTING, "ན"))
        is_front = vowel in ("ི", "ེ")
        return _ONSETS.get(onset, onset), vowel, final if final not in _FRONTING else "" if is_front else "ས"

    @property
    def exact_sound(self) -> tuple[object, ...]:
        """With breath, voice and tone, as in Lhasa."""
        onset = self.root + self.subscript
        is_altered = bool(self.prefix or self.superscript) and self.root in _ALTERED_BY_A_LETTER_BEFORE
        if self.prefix == "ད" and onset in _AFTER_DA:
            onset = _AFTER_DA[onset]
        elif self.subscript == "ླ":
            onset, is_altered = ("ད", True) if self.root == "ཟ" else ("གླ", False)
        return _SPOKEN_AS.get(onset, onset), is_altered, self.sound, self.suffix in ("ད", "ས"), self.suffix == "ལ"


@per_syllable
def letters_of(syllable: str) -> Letters | None:
    """None where the syllable is not built as a Tibetan one is."""
    bare = without_affix(syllable)
    affix = syllable[len(bare.removesuffix("འ")) :] if bare != syllable else ""
    parts, at = stacks(bare), root_index(bare)
    main, ending = _MAIN_STACK.fullmatch(parts[at]), _ENDING.fullmatch("".join(parts[at + 1 :]))
    if not (main and ending):
        return None
    superscript, root, subscript, wazur, vowel = main.groups("")
    root = chr(ord(root) - _SUBJOINED) if superscript else root
    suffix = "" if affix else ending[1]
    return Letters("".join(parts[:at]), superscript, root, subscript, wazur, vowel, suffix, ending[2], affix)
