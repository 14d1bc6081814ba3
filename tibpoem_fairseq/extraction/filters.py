"""Why four lines of equal length may still not be a stanza."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise
from operator import eq

from ..prosody.feet import LEANING, PAIRED_EIGHT, strong_places, stumbles
from ..prosody.metre import to_beats
from ..prosody.particles import form_after
from ..script.lines import Line
from ..script.memo import per_syllable
from ..script.syllable import Spelling, attested, spelling, without_affix

_CHANTED = re.compile("[ཀ-ཨ][\u0fad\u0fb1\u0fb2]?[ིེོུ]?|ཨོམ|ཧུམ|ཕཏ")
LITANY, PROSE_RHYTHM = "litany", "prose rhythm"
# What makes a clause of nouns. Genitives and དང are left out, since names and lists have them too.
_GRAMMAR = frozenset(
    "ཀྱིས གྱིས གིས ཡིས ཏུ དུ སུ རུ ལ ན ནས ལས ནི ཀྱང ཡང ཅིང ཞིང ཏེ སྟེ དེ འདི མི ཡིན ཡོད རེད འདུག པས བས པར བར ཤོག ཅིག གསོལ".split()
)
_NAME_PARTS = frozenset(
    """བཀྲ་ཤིས ཚེ་རིང བསོད་ནམས རྡོ་རྗེ རྒྱལ་མཚན རྒྱ་མཚོ བཟང་པོ བློ་བཟང ངག་དབང བསྟན་འཛིན ཀུན་དགའ ཡེ་ཤེས ཤེས་རབ སངས་རྒྱས
    རིན་ཆེན དཔལ་བཟང དཔལ་ལྡན དོན་གྲུབ ལྷུན་གྲུབ ཕུན་ཚོགས བློ་གྲོས ཚུལ་ཁྲིམས གྲགས་པ སེང་གེ དབང་ཕྱུག དབང་པོ རྣམ་རྒྱལ འཕྲིན་ལས
    ཕྲིན་ལས འཇམ་དབྱངས དཀོན་མཆོག ནམ་མཁའ ཉི་མ ཟླ་བ ནོར་བུ སྒྲོལ་མ སྒྲོལ་དཀར ལྷ་མོ དབང་མོ དབང་འདུས ཚེ་དབང ཚེ་བརྟན སྐལ་བཟང
    འཇིགས་མེད ཐུབ་བསྟན བྱམས་པ བསམ་གཏན བསམ་གྲུབ ཡོན་ཏན གཞོན་ནུ བྱང་ཆུབ འོད་ཟེར སྙིང་པོ རྒྱལ་པོ མགོན་པོ དགེ་འདུན དགེ་ལེགས
    ཆོས་འཕེལ ཆོས་རྒྱལ ཆོས་གྲགས ཆོས་སྐྱོང དཔལ་འབྱོར དར་རྒྱས རབ་བརྟན བསྟན་པ བསྟན་པའི ཆོས་ཀྱི འབྱུང་གནས བརྩོན་འགྲུས དངོས་གྲུབ
    མཁས་གྲུབ གྲུབ་ཐོབ གྲུབ་ཆེན མཁན་ཆེན མཁན་པོ སློབ་དཔོན རིག་འཛིན རིགས་འཛིན སྤྲུལ་སྐུ ཆོས་རྗེ རྗེ་བཙུན པཎ་ཆེན བླ་མ དགེ་བཤེས
    ཀུན་མཁྱེན རྒྱལ་སྲས རས་པ ཨོ་རྒྱན ཀུན་བཟང བདེ་ཆེན བདེ་སྐྱིད གཡང་འཛོམས མཚོ་མོ པ་སངས ཕུར་བུ ལྷག་པ མིག་དམར སྤེན་པ""".split()
)
_MISREAD = ("གྱེ", "ཁྱེམ")


@per_syllable
def _traits(syllable: str) -> str:
    """One letter a syllable, so that a stanza's make-up is counted in one string.

    Loan, unknown loan, wrong, rare, particle, the suspect གྱེས, chanted, or none of these.
    """
    if spelling(syllable) == Spelling.WRONG:
        return "w"
    if spelling(syllable) == Spelling.LOAN:
        return "l" if without_affix(syllable) in attested() else "u"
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


def _is_list_of_names(lines: Sequence[Line]) -> bool:
    if not _GRAMMAR.isdisjoint(chain.from_iterable(lines)):
        return False
    parts = [sum(map(_NAME_PARTS.__contains__, map("་".join, pairwise(line)))) for line in lines]
    return 5 * sum(parts) >= sum(map(len, lines)) and parts.count(0) <= 1


def fault(lines: Sequence[Line], metre: int) -> str | None:
    """The reason to drop these lines, if there is one."""
    make_up = "".join(map(_traits, chain.from_iterable(lines)))
    loans, unknown, wrong, rare, chanted = map(make_up.count, "luwrc")
    loans += unknown
    if loans + wrong > len(make_up) / 4 or loans + wrong + rare + chanted > 0.72 * len(make_up):
        return "mantra"
    if wrong or rare + unknown > 1 or ("g" in make_up and any(map(_has_misread_particle, lines))):
        return "garbled"
    if _is_litany(lines, metre):
        return LITANY
    if _is_list_of_names(lines):
        return "list of names"
    if len(make_up) == metre * len(lines):
        if metre == sum(PAIRED_EIGHT) and "p" not in make_up[::2]:
            return None
        stumbled = "".join([make_up[place::metre] for place in strong_places(metre)]).count("p")
    else:
        stumbled = sum(len(stumbles(to_beats(line, metre))) for line in lines)
    # Even and very short metres are rare in verse, so they need a cleaner rhythm.
    if stumbled > (max(2, (metre - 5) // 2) if metre % 2 and metre > 5 else 1):
        return PROSE_RHYTHM
    return None
