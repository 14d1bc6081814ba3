"""From a stanza's slips to its problems, so that each fault is named once."""

from collections.abc import Sequence

from ..proofreading.confusions import Kind
from ..proofreading.proofreader import Slip
from ..prosody.particles import line_corrections
from ..prosody.remarks import Remark, by_line, remark
from ..script.lines import Line
from ..words.glossary import senses_of

_KEYS = {
    Kind.ENDING_OF_NOUN: "word-ending",
    Kind.ENDING_BY_RULE: "word-ending",
    Kind.ENDING: "word-ending",
    Kind.AGENTIVE: "agentive",
    Kind.GENITIVE: "genitive",
    Kind.VERB_STEM: "verb-stem",
    Kind.LOST_PREFIX: "lost-letter",
    Kind.LOST_SUFFIX: "lost-letter",
    Kind.LOST_SOUND: "lost-letter",
    Kind.SILENT_LETTER: "sound-alike",
    Kind.SOUND_ALIKE: "sound-alike",
    Kind.LOOK_ALIKE: "wrong-word",
}


def _remark(slip: Slip, line: Line) -> Remark:
    number, at, right = slip.line + 1, slip.syllable, slip.right
    if slip.kind == Kind.PARTICLE:
        return remark(number, "particle", at, previous=line[at - 1], particle=line[at], right=right)
    key = _KEYS[slip.kind]
    if key in ("word-ending", "verb-stem"):
        return remark(number, key, at, previous=line[at - 1], syllable=line[at], right=right)
    return remark(number, key, at, syllable=line[at], right=right)


def _with_slip(problems: list[Remark], slip: Slip, line: Line) -> list[Remark]:
    """For the problems of the slip's own line."""
    there = next((one for one in problems if one.syllable == slip.syllable and one.kind != "punctuation"), None)
    if there and there.key in ("not-a-syllable", "misspelt"):  # the context knows better what was meant
        better = remark(there.line, "misspelt", slip.syllable, syllable=line[slip.syllable], right=slip.right)
        problems = [better if one is there else one for one in problems]
    elif there:
        return problems
    else:
        problems = [*problems, _remark(slip, line)]
    if slip.kind == Kind.SOUND_ALIKE and senses_of(line[slip.syllable]):  # in ཕྱོགས་ཏུ either may be the slip
        return problems
    # In ཕྱོག་ཀྱི the particle is right, once the word is.
    still_wrong = dict(line_corrections((*line[: slip.syllable], slip.right, *line[slip.syllable + 1 :])))
    after = slip.syllable + 1
    return [one for one in problems if one.key != "particle" or one.syllable != after or after in still_wrong]


def with_slips(problems: Sequence[Remark], slips: Sequence[Slip], lines: Sequence[Line]) -> list[Remark]:
    grouped = by_line(problems, len(lines))
    for slip in slips:
        own = _with_slip(grouped[slip.line], slip, lines[slip.line])
        grouped[slip.line] = sorted(own, key=lambda one: -1 if one.syllable is None else one.syllable)
    return [one for own in grouped for one in own]
