"""The stanzas of a file that can be trained and tested on: four lines in one metre."""

import logging
from pathlib import Path

from tqdm import tqdm

from ..documents.stanza_file import read_stanzas
from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA, beat_range
from ..prosody.stanza import Stanza, only
from ..vocabulary.symbols import METRES
from .styles import STYLE_NAME

logger = logging.getLogger(__name__)


def _is_regular(stanza: Stanza) -> bool:
    metre = stanza.metre
    fits = all(len(line) == metre or metre in beat_range(line) for line in stanza.lines)
    return fits and len(stanza.lines) == LINES_IN_STANZA and metre in METRES


def load_regular(path: Path) -> list[Stanza]:
    stanzas = list(tqdm(read_stanzas(path), path.name, unit=" stanzas", disable=None))
    for style in dict.fromkeys(stanza.style for stanza in stanzas):
        if style and not STYLE_NAME.fullmatch(style):
            raise InputError(f"{path}: a style must be one word, not {style!r}")
    kept = list(only(stanzas, _is_regular))
    logger.info(
        "%s: %d stanzas, of which %d are not four lines in one metre", path, len(stanzas), len(stanzas) - len(kept)
    )
    if not kept:
        raise InputError(f"{path} holds no stanza of four lines in one metre of {METRES[0]} to {METRES[-1]}")
    return kept
