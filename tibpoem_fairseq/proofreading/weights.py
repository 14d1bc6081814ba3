"""Every number that decides what is called a slip. `scripts/fit_proofreader.py` fits those in the file.

A correction's score is a weighted sum of evidence, less the cost of its kind. The evidence is:

- `gain_here`, `gain_after`: what it adds to the network's log probability of its own place, and of the beats after;
- `pair_gain_here`, `pair_gain_after`: the same by the table of pairs; `triple_gain`: what triples add to those;
- `was_word`, `is_word`: whether the glossary has the syllable together with a neighbour, as written and as corrected;
- `sounds_the_same`: in breath, voice and tone too; `log_spellings`: of that sound, as with many each is less likely;
- `is_everyday`: whether the network reads the stanza as everyday verse, which has fewer odd words than classical.
"""

import json

from ..resources import DATA
from .confusions import Kind

WEIGHTS_FILE = DATA / "proofreader.json"
_FITTED = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
WEIGHTS: dict[str, float] = _FITTED["weights"]
COSTS: dict[Kind, float] = {kind: _FITTED["costs"][kind.name.lower()] for kind in Kind}
MARGIN: float = _FITTED["margin"]  # the score that a correction needs
SURE = MARGIN + 0.5  # the least score of one that the glossary vouches for
RARER_STEM = 2.0  # in nats, after its negation, for a stem to be doubted: མི་ཆད is usual, whatever the grammars say

# These trade time for slips found.
SHORTLIST = 5.0  # how far below the margin a first estimate may be, and still be rescored
MOST_AT_A_PLACE = 3  # corrections rescored
REACH = 4  # how many beats after a correction are rescored; for a case particle, at least the rest of its line
