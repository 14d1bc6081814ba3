"""What `tibpoem check`, the page and Python callers use."""

from collections.abc import Sequence
from functools import cache
from weakref import WeakKeyDictionary

from ..composing.folder import load_model
from ..composing.model import Model
from ..composing.threads import in_batches
from ..decoding.decoder import Decoder
from ..errors import InputError
from ..proofreading.proofreader import Slip, find_slips
from ..proofreading.weights import MARGIN
from ..prosody.metre import LINES_IN_STANZA
from ..prosody.scansion import Scansion, scan, scan_rows
from ..prosody.stanza import Stanza
from ..script.lines import Line
from .rhythm import notes_by_words
from .wording import with_slips

Verse = tuple[tuple[Line, ...], int]  # a stanza's lines and metre
# An editor asks about the whole poem at every keystroke, though only one stanza has changed.
_remembered: WeakKeyDictionary[Decoder, dict[tuple[Verse, float], list[Slip]]] = WeakKeyDictionary()
_MOST_REMEMBERED = 2000


@cache
def _default_model() -> Model:
    return load_model("default")


def _lines(scansion: Scansion) -> tuple[Line, ...]:
    return tuple(tuple(syllable for foot in feet for syllable in foot) for feet in scansion.feet)


def _slips(verses: Sequence[Verse], model: Model | None, margin: float = MARGIN) -> list[list[Slip]]:
    if model and not model.proofreads:
        raise InputError("finding wrong words takes a whole-stanza model, such as default; this one is a chain")
    if not verses:
        return []
    reader = model or _default_model()
    memory = _remembered.setdefault(reader.decoder, {})
    found = {verse: memory.get((verse, margin)) for verse in verses}
    new = [verse for verse, slips in found.items() if slips is None]

    def proofread(numbers: list[int]) -> list[list[Slip]]:
        return find_slips(reader, [Stanza(*new[at]) for at in numbers], margin)

    found |= zip(new, in_batches(proofread, [metre for _, metre in new], reader.decoder, lambda _: 1), strict=True)
    if len(memory) > _MOST_REMEMBERED:
        memory.clear()
    memory.update({(verse, margin): found[verse] or [] for verse in new[-_MOST_REMEMBERED:]})
    return [found[verse] or [] for verse in verses]


def _add_words(scansion: Scansion, slips: Sequence[Slip]) -> None:
    scansion.problems = with_slips(scansion.problems, slips, _lines(scansion))
    scansion.notes = notes_by_words(scansion)


def check(text: str, metre: int | None = None, model: Model | None = None, margin: float = MARGIN) -> list[Scansion]:
    """Each stanza of a poem in Tibetan script, Wylie or ACIP, with its problems and notes.

    Wrong words are found with the default model, unless another is given. A higher `margin` finds fewer.
    """
    parts = scan(text, metre)
    verse = [part for part in parts if part.metre]
    stanzas = [(_lines(part), part.metre or 0) for part in verse]
    for part, slips in zip(verse, _slips(stanzas, model, margin), strict=True):
        _add_words(part, slips)
    return parts


def check_rows(rows: Sequence[str], metre: int | None = None, model: Model | None = None) -> list[Scansion | None]:
    """For an editor: each row is one line, and every four are a stanza. None for an empty row."""
    scanned = scan_rows(rows, metre)
    fours = [list(filter(None, scanned[at : at + LINES_IN_STANZA])) for at in range(0, len(rows), LINES_IN_STANZA)]
    fours = [own for own in fours if own and own[0].metre]
    stanzas = [(tuple(_lines(row)[0] for row in own), own[0].metre or 0) for own in fours]
    for own, slips in zip(fours, _slips(stanzas, model), strict=True):
        for number, row in enumerate(own):
            _add_words(row, [slip._replace(line=0) for slip in slips if slip.line == number])
    return scanned
