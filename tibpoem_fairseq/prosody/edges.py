"""Where sentences and stanzas end."""

import json
from collections.abc import Sequence
from functools import cache

from ..resources import DATA
from .feet import LEANING

_CONNECTIVES = LEANING - {"པའོ", "བའོ", "མོ", "བོ"} | frozenset(
    "དང ལ ན ལས ཞིང ཤིང ཡང སུ རུ ཕྱིར ལྟར བཞིན ཚེ དག རྣམས ཀུན གང དེ འདི ཉིད ཅན མ མི ནམ གམ སམ དམ ངམ རམ ལམ དེས དེར འདིར འདིས"
    " བུ བུར ཅེས ཞེས སོགས སླད རྗེས མཐར ལྟ མས མར".split()
)
Evidence = tuple[float, float, float, float]
NO_EVIDENCE: Evidence = (0.0, 0.0, 0.0, 0.0)


def may_close_sentence(syllable: str) -> bool:
    """False where a line that ends on this syllable certainly leaves its sentence open."""
    return syllable not in _CONNECTIVES and not syllable.endswith(("འི", "འང", "འམ"))


@cache
def edge_tables() -> dict[str, dict[str, Evidence]]:
    """For "first" and "last" syllables of lines, the log-odds of each of a stanza's four places."""
    return json.loads((DATA / "stanza_edges.json").read_text(encoding="utf-8"))


def place_evidence(line: Sequence[str]) -> Evidence:
    """How much the line sounds like the first, second, third and fourth of a stanza."""
    tables = edge_tables()
    first, last = tables["first"].get(line[0], NO_EVIDENCE), tables["last"].get(line[-1], NO_EVIDENCE)
    return (first[0] + last[0], first[1] + last[1], first[2] + last[2], first[3] + last[3])
