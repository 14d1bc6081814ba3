"""Particle agreement: the last letter of a syllable decides the form of the particle after it."""

from collections.abc import Iterator, Sequence

from ..script.syllable import Spelling, final_letter, spelling, without_affix

NO_SUFFIX = "∅"
# Each family maps a form to the final letters that take it.
_FAMILIES = (
    {"གི": "གང", "ཀྱི": "དབས", "གྱི": "ནམརལ", "ཡི": NO_SUFFIX},
    {"གིས": "གང", "ཀྱིས": "དབས", "གྱིས": "ནམརལ", "ཡིས": NO_SUFFIX},
    {"ཏུ": "གབ", "དུ": "ངདནམརལ", "སུ": "ས", "རུ": NO_SUFFIX},
    {"ཀྱང": "གདབས", "ཡང": "ངནམརལ" + NO_SUFFIX},
    {"ཏེ": "ནརལས", "དེ": "ད", "སྟེ": "གངབམ" + NO_SUFFIX},
    {"ཅིང": "གདབ", "ཤིང": "ས", "ཞིང": "ངནམརལ" + NO_SUFFIX},
    {"ཅེས": "གདབ", "ཞེས": "སངནམརལ" + NO_SUFFIX},
)
# The other forms are words too (དེ "that", སུ "who", ཞིང "field"), so never certainly wrong.
_ONLY_PARTICLES = "གི ཀྱི གྱི གིས ཀྱིས གྱིས ཏུ ཀྱང ཏེ སྟེ ཅིང ཅེས དུ ཡི ཡིས".split()
# After ན, ར and ལ an unwritten second suffix ད may call for these.
_AFTER_HIDDEN_SUFFIX = ("ཏུ", "ཀྱང", "ཅིང", "ཅེས")
# Words that only start like a particle, by their second syllables.
_STARTS_A_WORD = {
    first: frozenset(seconds.split())
    for first, seconds in {
        "ཀྱི": "ཧུད ཧུ",
        "གི": "ཝང ཝཾ ཝམ ཧང གུ",
        "དུ": "མ མས མར བ བས བར ཞིག ཡོད ཀཱུ",
        "ཡི": "གེ གེས གེར དམ དྭགས དགས རང རངས མུག ཆད ག གར",
        "ཏུ": "རུ",
        "ཏེ": "ལོ",
        "ནི": "རུ",
        "པ": "སངས ཏྲ ཊ ཎ ཏ ཚབ ཝ",
        "པོ": "ཏ ཏི ཏིར ཏིས ཏཱ ཏོ ཊ",
        "པར": "ཁང རིས ཤིང",
        "བ": "ལང ལངས གླང སྤུ སྤུས སྤུར ཕྱུགས མོ མོས ཚྭ ཁུ དན གམ སོ ཤ མེན བླ ལུ ར རུ ལིང ལིཾ ཡི རྫི",
        "བོ": "དྷི དེ དོང",
        "མོ": "གཤམ རང མཚན ཡིག རྩིས ཧམ རིགས སྐྱེས ལྷ མ",
        "ནས": "འབྲུ ཆང ཕྱེ ཞིང",
    }.items()
}
# Forms that are words too are surely particles only in certain company.
_INDEFINITE = {"ཅིག": "གདབ", "ཤིག": "ས", "ཞིག": "ངནམརལ" + NO_SUFFIX}
_AFTER_PERISHING = frozenset("པ པས པར ན ནས ཅིང སྟེ ཀྱང ཚེ དུས གྱུར འགྱུར རྗེས སོང རལ པོ ཅེས མཐར འོག ཕྱིར ཏུ གསོ གསོས".split())
_BEFORE_PERISHING = frozenset("ལུས ཅད ནས ལས པས བས ཀྱིས གྱིས གིས ཡིས".split())
_AFTER_WHO = frozenset("ཞིག ཡང ལ ལས ཡི ཡིས ཡིན དང སུ དག ནི ཡོད ར རས རུ ཏ ཀ ལགས གང རེད ཀྱང ཞེས ཅི མ".split())
_BEFORE_WHO = frozenset("གཞན དང ལ ན ནས ལས ཡང ཀྱང འདིར དེར པར བར ཕྱིར ཞིང ཅིང ཤིང གང མིན ཡིན མེད ཡོད ཁྱོད ཁྱེད ཁོང བདག ཅན མཁན དེང".split())
_VERBS = frozenset("ཡིན མིན ཡོད མེད འགྱུར གྱུར འདུག ལགས རེད བྱེད མཛད བྱས བྱུང འབྱུང སོང ཤེས མཆིས གསུངས ནུས འདོད".split())
_FINAL = frozenset("གོ ངོ དོ ནོ སོ རོ".split())
_QUESTION = frozenset("གམ ངམ སམ རམ".split())
_QUESTION_AT_THE_END = frozenset("དམ ནམ".split())

_ECHOES = ({letter + ending: letter for letter in "གངདནབམརལས"} for ending in ("ོ", "མ"))  # final, and question
_FAMILY_OF = {form: family for family in (*_FAMILIES, _INDEFINITE, *_ECHOES) for form in family}

CHECKED_PARTICLES = frozenset(_ONLY_PARTICLES)  # those that the syllable before alone can rule out
_SUSPECTS = CHECKED_PARTICLES | _FINAL | _QUESTION | _QUESTION_AT_THE_END | {"ཞིག", "སུ"}


def agreement_class(syllable: str) -> str:
    """The final letter or `NO_SUFFIX`; empty for a loan, which writers treat as they please."""
    return (final_letter(syllable) or NO_SUFFIX) if spelling(syllable) == Spelling.NATIVE else ""


def form_after_class(letter: str, particle: str) -> str:
    """The form that agrees; the particle itself where that is in doubt."""
    if not letter or (letter in "ནརལ" and particle in _AFTER_HIDDEN_SUFFIX):
        return particle
    return next((form for form, letters in _FAMILY_OF[particle].items() if letter in letters), particle)


def form_after(previous: str, particle: str) -> str:
    return form_after_class(agreement_class(previous), particle)


def agreeing_form(previous: str, syllable: str) -> str:
    """What `syllable` should be if it is a particle, though it may well be a word."""
    return form_after(previous, syllable) if syllable in _FAMILY_OF else syllable


def starts_word(syllable: str, following: str | None) -> bool:
    return without_affix(following or "") in _STARTS_A_WORD.get(syllable, ())


def _correct_word_form(previous: str, particle: str, following: str | None) -> str | None:
    letter = agreement_class(previous)
    if previous in _VERBS and particle in _QUESTION | (_FINAL | _QUESTION_AT_THE_END if following is None else set()):
        return None if particle == following else letter + particle[1:]
    if particle == "ཞིག" and letter in tuple("གདབས"):  # it is also the verb "perish"
        if previous in _BEFORE_PERISHING or without_affix(following or "") in _AFTER_PERISHING:
            return None
        return form_after_class(letter, particle)
    if particle == "སུ" and following and letter not in ("", NO_SUFFIX) and previous not in _BEFORE_WHO:
        return None if without_affix(following) in _AFTER_WHO or letter == "ས" else form_after_class(letter, "དུ")
    return None


def correction(previous: str, particle: str, following: str | None) -> str | None:
    """The right form where `particle` is certainly wrong; `following` is None at the end of a line."""
    if starts_word(particle, following) or (previous, particle) == ("ཨ", "ཅེས"):  # ཨ་ཅེ is "elder sister"
        return None
    if particle == "གྱིས" and (following in (None, "ཤིག", "ལ", "དང", "ཨང") or previous in ("སུ", "ཏུ", "དུ", "རུ")):
        return None  # the imperative "do!"
    is_only_particle = particle in CHECKED_PARTICLES
    right = form_after(previous, particle) if is_only_particle else _correct_word_form(previous, particle, following)
    return None if right == particle else right


def line_corrections(line: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The place and the right form of each wrong particle."""
    for at, (previous, particle, following) in enumerate(zip(line, line[1:], (*line[2:], None), strict=False), 1):
        is_who = particle == "སུ" and len(line) % 2 and at % 2 == 0  # it opens a foot, as no particle does
        if particle in _SUSPECTS and not is_who and (right := correction(previous, particle, following)):
            yield at, right
