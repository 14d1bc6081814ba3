"""Syllables without their grammar, which is what words are made of."""

from itertools import pairwise

from ..prosody.feet import LEANING, WORD_ENDINGS, foot_starts
from ..script.lines import Line
from ..script.memo import per_syllable
from ..script.syllable import Spelling, spelling, without_affix

_FUSED_CASE = {ending + case: ending for ending in WORD_ENDINGS for case in "རས"} | {"བུར": "བུ", "བུས": "བུ"}
del _FUSED_CASE["མར"]  # butter
_GRAMMAR = (LEANING - WORD_ENDINGS - set(_FUSED_CASE)) | frozenset(
    "དང ལ ན ལས སུ རུ ཡང ཞིང ཞེས ཅེས ཅིག ཞིག ཤིག དེ འདི དེར དེས འདིར འདིས གང ཅི ཇི རྣམས དག ཀུན ཐམས ཉིད ཡིན མིན ཡོད མེད"
    " ལྟར བཞིན ཕྱིར སོགས ཙམ འགྱུར གྱུར བྱེད བྱ བྱས ཤོག སོ ནོ ངོ དོ ཏོ ཨང རེ འདྲ ཤིན འམ ཀྱེ".split()
)

BREAK = " "


@per_syllable
def stem_of(syllable: str) -> str:
    """The syllable without a fused particle, or a break where it is grammar rather than a word."""
    stem = without_affix(syllable)
    stem = _FUSED_CASE.get(stem, stem)
    return BREAK if stem in _GRAMMAR or spelling(stem) == Spelling.WRONG else stem


def stem_feet(line: Line) -> list[Line]:
    """Words seldom cross a foot's edge, which is what lets a few stanzas teach them."""
    stems = tuple(map(stem_of, line))
    return [stems[start:end] for start, end in pairwise((*foot_starts(len(stems)), len(stems)))]
