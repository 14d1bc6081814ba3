"""Titles, invocations, chapter headings and colophons, by their set phrases."""

import re

from ..script.lines import CRIES, Line, write_word
from .metre import SHORTEST_METRE

_ORDINAL = "(?:དང་པོ|(?:གཉིས|གསུམ|བཞི|ལྔ|དྲུག|བདུན|བརྒྱད|དགུ|བཅུ|གཅིག|ཤུ)་[པབ])"
_HEADING = re.compile(
    f"^ཨོཾ་སྭ་སྟི|^ན་མོ་གུ་རུ|བཞུགས(?:་སོ)?$|ལེའུ་.*{_ORDINAL}(?:འོ)?$|{_ORDINAL}འོ$|རྫོགས་སོ$|[ཞཅ]ེས་བྱ་བ(?:འོ)?$"
    "|^[ཞཅ]ེས(?:་(?:པ|པའང|པའི|པའོ|སོ|དང|གསུངས)(?:་|$)|$)|ིས་(?:བྲིས|སྦྱར|བརྩམས|མཛད)(?:་[པབ](?:འོ|་.*))?$"
)


def is_heading(line: Line) -> bool:
    """Verse may use these phrases too, so ask only of a line that is off the metre or stands apart."""
    return (written := write_word(line)).rstrip("ཿ") in CRIES or _HEADING.search(written) is not None


def may_be_verse(line: Line) -> bool:
    """Of a heading's phrases, བཞུགས alone is also an everyday verb: ཁྱིམ་གྱི་ནང་དུ་ཨ་མ་བཞུགས."""
    return line[-1] == "བཞུགས" and len(line) >= SHORTEST_METRE and not is_heading(line[:-1])
