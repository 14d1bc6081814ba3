"""One syllable: its normal form, its spelling and its letters."""

import re
import unicodedata
from enum import IntEnum
from functools import cache

from ..resources import DATA
from .memo import per_syllable
from .standard import is_standard_tibetan, split_into_stacks

TSHEG = "་"
LETTERS = "ཀཁགངཅཆཇཉཏཐདནཔཕབམཙཚཛཝཞཟའཡརལཤསཧཨ"
VOWELS = "ིེོུ"
SUFFIXES = tuple("གངདནབམརལས")  # those that close a syllable; འ leaves it open
UNREADABLE = "\ufffd"
LONGEST = 32  # characters; the longest loans have about half as many

_TIBETAN = re.compile("[ༀཀ-ཬ]")
_WELL_FORMED = re.compile(
    "(?:[ཀ-ཬ][\u0f8d-\u0fbc]{0,4}\u0f71?[\u0f72\u0f74\u0f7a-\u0f7d\u0f80]{0,2}[\u0f7e\u0f7f\u0f82-\u0f85]{0,2})+"
)
# Long vowels, nasal marks, retroflexes, voiced aspirates and stacks that Tibetan words never have.
_SANSKRIT_SIGN = re.compile(
    "[\u0f71\u0f7b\u0f7d-\u0f84ཊཋཌཎཥཪ\u0f9a-\u0f9e\u0fb5\u0fba-\u0fbc]|[^ལ]\u0fb7"
    "|[ཀགངཅཉཏདནཔབམཙཛཤཧ][\u0f90-\u0fac\u0fb4-\u0fb6]"
)
# Letters, stacks and endings that Sanskrit never has: with a Sanskrit sign, they are syllables that OCR ran together.
_TIBETAN_SIGN = re.compile(
    "^[ངའ]|[ཅཆཇཞཟ\u0f95-\u0f97]|.ཨ|འ(?![ིོུངམ])|ལ[\u0f94\u0f9f\u0fa1]|ས[\u0f92\u0f94\u0f99\u0fa1\u0fa6\u0fa9]"
    "|ར[\u0f94\u0f99]|[གངབ]ས(?![\u0f71-\u0f7d\u0f90-\u0fbc])."
)
_DOUBLED_VOWELS = str.maketrans({"\u0f7b": "ེ", "\u0f7d": "ོ", "\u0f80": "ི"})  # as OCR misreads the plain ones
_FIXED_FORMS = str.maketrans("\u0f6a\u0fba\u0fbb\u0fbc", "\u0f62\u0fad\u0fb1\u0fb2")
_AFFIXED = re.compile("(.+?)((?:འི|འོ|འང|འམ)+)")
_PREFIXES = "གདབམའ"
_PREFIX_AND_ROOT = re.compile(f"[{_PREFIXES}][{LETTERS}]")


def has_tibetan(text: str) -> bool:
    return _TIBETAN.search(text) is not None


class Spelling(IntEnum):
    NATIVE = 0
    LOAN = 1
    WRONG = 2


@per_syllable
def normalise(raw: str) -> str:
    if raw in attested():
        return raw
    if len(raw) > LONGEST:  # reordering marks is quadratic, and this is no syllable anyway
        return raw[:LONGEST] + UNREADABLE
    if not "ༀ" <= raw[:1] <= "ཬ":  # botok drops a letter that has nothing to hang from
        return unicodedata.normalize("NFC", raw) or UNREADABLE
    from botok.utils.corpus_normalization import normalize_corpus

    syllable = unicodedata.normalize("NFC", normalize_corpus(raw)) or UNREADABLE
    # Texts converted from ACIP have རྩཝ for རྩྭ, and some keyboards give the letters' fixed forms.
    usual = (syllable[:1] + syllable[1:].replace("ཝ", "\u0fad")).translate(_FIXED_FORMS)
    return usual if usual != syllable and is_standard_tibetan(usual) and not is_standard_tibetan(syllable) else syllable


@cache
def attested() -> frozenset[str]:
    """Syllables that several carefully typed sources agree on; see `scripts/learn_tables.py`."""
    return frozenset((DATA / "attested_syllables.txt").read_text(encoding="utf-8").split())


@per_syllable
def spelling(syllable: str) -> Spelling:
    if is_standard_tibetan(syllable) or is_standard_tibetan(without_affix(syllable)):
        return Spelling.NATIVE
    return Spelling.LOAN if syllable in attested() or _could_be_sanskrit(syllable) else Spelling.WRONG


def _could_be_sanskrit(syllable: str) -> bool:
    if not (_WELL_FORMED.fullmatch(syllable) and _SANSKRIT_SIGN.search(syllable)):
        return False
    size = len(stacks(without_affix(syllable)))
    is_misread = size > 1 and is_standard_tibetan(syllable.translate(_DOUBLED_VOWELS))
    return not (is_misread or (size > 1 and _TIBETAN_SIGN.search(without_affix(syllable))))


@per_syllable
def without_affix(syllable: str) -> str:
    """ཟླ་བའི's last syllable without the particle fused to it: བ; and མཁའི without it: མཁའ."""
    match = _AFFIXED.fullmatch(syllable)
    if not match:
        return syllable
    return match[1] + "འ" if _PREFIX_AND_ROOT.fullmatch(match[1]) else match[1]


def fused_pairs(syllable: str) -> list[tuple[str, str]]:
    """The ways to read it as two real syllables with no tsheg between, the longest first part first."""
    halves = ((syllable[:cut], syllable[cut:]) for cut in range(len(syllable) - 1, 1, -1))
    return [pair for pair in halves if attested().issuperset(pair)]


@per_syllable
def stacks(syllable: str) -> tuple[str, ...]:
    return tuple(split_into_stacks(syllable))


@per_syllable
def root_index(syllable: str) -> int:
    """Which of the syllable's stacks carries its vowel."""
    parts = stacks(syllable)
    for index, stack in enumerate(parts[:2]):
        if len(stack) > 1 and not (index == 1 and stack[0] == "འ"):
            return index
    has_prefix = len(parts) > 2 and parts[0] in _PREFIXES and parts[1][0] != "འ"
    # In གངས and བགས the first letter is the root and ས a second suffix.
    if has_prefix and len(parts) == 3 and parts[1] in "གངབམ" and parts[2] == "ས":
        return int(syllable in ("དགས", "དབས", "དམས", "འགས", "འབས"))
    return int(has_prefix)


def emphasised(syllable: str) -> str:
    """With ༵ after its vowel, or after the root where the vowel is the unwritten a."""
    parts = list(stacks(syllable))
    parts[root_index(syllable)] += "༵"
    return "".join(parts)


def bare_root(syllable: str) -> str:
    """The root letter where the syllable starts with it, with nothing above or below; else empty."""
    first = stacks(syllable)[0].rstrip(VOWELS)
    return first if len(first) == 1 and root_index(syllable) == 0 else ""


@per_syllable
def final_letter(syllable: str) -> str:
    """The suffix that decides a particle's form; empty for an open syllable or འ."""
    parts = stacks(syllable)
    last = parts[-1]
    is_suffix = len(parts) - 1 > root_index(syllable) and last in SUFFIXES
    return last if is_suffix else ""
