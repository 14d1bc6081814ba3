"""Verse for the tests. All of it was composed for this project, by a language model."""

import random

from tibpoem_fairseq.prosody.stanza import Stanza
from tibpoem_fairseq.script.lines import write_line

MOON = [
    "ནམ་མཁའི་ལམ་དུ་ཟླ་བ་ཤར། །",
    "གངས་རིའི་རྩེ་མོར་འོད་ཟེར་ཕོག །",
    "མཚོ་ཡི་ངོས་ལ་གཟུགས་བརྙན་སྣང་། །",
    "བདག་གི་སེམས་ལ་དགའ་བ་སྐྱེས། །",
]
SPRING = [
    "དཔྱིད་ཀྱི་རླུང་བུ་དལ་གྱིས་ལྡང་། །",
    "སྤང་གི་མེ་ཏོག་ཁ་ཕྱེ་ཞིང་། །",
    "ཁུ་བྱུག་སྔོན་མོས་གླུ་ལེན་པས། །",
    "ལུང་པ་ཐམས་ཅད་སྐྱིད་པར་གྱུར། །",
]
MOTHER = [
    "ཨ་མའི་ལག་པས་ཇ་བསྐོལ་ནས། །",
    "སྒོ་ཡི་འགྲམ་དུ་བུ་ལ་སྒུག །",
    "ཐག་རིང་ཡུལ་ནས་ལོག་པའི་ཉིན། །",
    "འཛུམ་གྱི་མདངས་ཀྱིས་ཁྱིམ་གང་ཤོག །",
]
HORSE = [
    "རྟ་ཕོ་དཀར་པོ་ཐང་ཆེན་དཀྱིལ་དུ་རྒྱུག །",
    "རྔོག་མ་རིང་པོ་རླུང་གིས་གཡས་གཡོན་གཡོ། །",
    "ལ་མོ་མཐོན་པོ་གཅིག་རྗེས་གཅིག་བརྒལ་ནས། །",
    "ཕ་ཡུལ་སྐྱིད་པོའི་སྒོ་རུ་ས་སྲོད་སླེབས། །",
]
STANZAS = [MOON, SPRING, MOTHER, HORSE]
LINES = [line for stanza in STANZAS for line in stanza]
PROSE = "དེ་ནས་ཁོང་ཚོ་ཞོགས་པ་སྔ་པོ་ནས་ལངས་ཏེ་ལམ་དུ་ཞུགས་ཤིང་ཉིན་གུང་ལ་གྲོང་ཚོ་ཆུང་ངུ་ཞིག་ཏུ་སླེབས་སོ། །"

_NOUNS = "ཟླ་བ ཉི་མ མེ་ཏོག གངས་རི ཁུ་བྱུག རྒྱ་མཚོ སྐར་མ ལྗོན་ཤིང ཆར་སྤྲིན ཕ་ཡུལ འོད་ཟེར ནགས་ཚལ བུང་བ འཇའ་ཚོན སྤང་ལྗོངས".split()
_ADJECTIVES = "དཀར་པོ སྔོན་མོ ཆེན་པོ མཛེས་པ གསལ་བ རིང་མོ བསིལ་བ དྭངས་མ".split()
_VERBS = "ཤར འཆར མཐོང རྒྱས འཕྲོ གནས འདུག ཡིན".split()


def toy_stanzas(count, seed=0):
    """Nonsense in good rhythm, in two metres, six works and two styles."""
    chance = random.Random(seed)

    def line(metre):
        words = [*chance.sample(_NOUNS, metre // 2 - 1), chance.choice(_ADJECTIVES), chance.choice(_VERBS)]
        return tuple("་".join(words).split("་"))

    metres = [(7, 7, 9)[at // 4 % 3] for at in range(count)]
    return [
        Stanza(
            tuple(line(metre) for _ in range(4)),
            metre,
            f"work{at * 6 // count}",
            follows=at % 4 > 0,
            style=("song", "saying")[at // 8 % 2],
        )
        for at, metre in enumerate(metres)
    ]


def marked_toys(count, seed=2):
    """Rows as `tally` writes them, from a reader who faults a line for its very last syllable."""
    for stanza in toy_stanzas(count, seed):
        faulty = [at for at, line in enumerate(stanza.lines, 1) if line[-1] in _VERBS[:2]]
        row = {"lines": list(map(write_line, stanza.lines)), "topics": [stanza.lines[0][0]]}
        yield row | {"mark": max(2 - len(faulty), 0), "faulty_lines": faulty}


def as_text(stanzas):
    return "\n\n".join("\n".join(map(write_line, stanza.lines)) for stanza in stanzas) + "\n"


def write_stanzas(path, stanzas):
    path.write_bytes(b"".join(stanza.to_json() for stanza in stanzas))
    return path
