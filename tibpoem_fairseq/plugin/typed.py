"""Between Tibetan as people type it and the symbols of fairseq-interactive."""

import logging
from dataclasses import dataclass

from ..composing.request import USUAL_METRE
from ..errors import InputError
from ..prosody.metre import LINES_IN_STANZA, commonest_metre, from_beats, to_beats
from ..script.lines import write_line
from ..script.typed import read_lines, read_topics
from ..vocabulary.rows import CONTEXT_LINES, line_source, stanza_source
from ..vocabulary.symbols import EOS_ID, METRES, style_symbol
from .dictionary import PoemDictionary

logger = logging.getLogger(__name__)
UNREADABLE_SOURCE = [EOS_ID]


@dataclass
class TypedText:
    """Serves as fairseq's tokenizer."""

    dictionary: PoemDictionary
    module: str
    metre: int  # 0 for the input's own
    style: str
    is_interactive: bool = False

    def _source(self, text: str) -> list[int]:
        if context := CONTEXT_LINES.get(self.module):
            lines = read_lines(text)[-context:]
            metre = self.metre or commonest_metre(lines)
            if metre not in METRES:
                raise InputError(f"{text!r} has lines of {metre} syllables; a metre is {METRES[0]} to {METRES[-1]}")
            return line_source(metre, (self.dictionary.ids_of(to_beats(line, metre)) for line in lines))
        topics = [self.dictionary.ids_of(topic) for topic in (read_topics(text) if text else ())]
        if self.module == "wpm":
            return line_source(self.metre or USUAL_METRE, topics[:1])
        return stanza_source(self.metre or USUAL_METRE, self.dictionary.index(style_symbol(self.style)), topics)

    def source(self, text: str) -> list[int]:
        """One bad line is reported and answered with nothing; it does not end the run."""
        self.is_interactive = True
        try:
            return self._source(text)
        except InputError as error:
            logger.error("%s", error)
            return UNREADABLE_SOURCE

    def decode(self, symbols: str) -> str:
        beats = symbols.split()
        if not self.is_interactive or not beats:  # fairseq-generate scores this text, so it stays spaced
            return " ".join(from_beats(beats))
        metre = len(beats) // LINES_IN_STANZA if self.module == "stanza" else len(beats)
        return " ".join(write_line(from_beats(beats[start : start + metre])) for start in range(0, len(beats), metre))
