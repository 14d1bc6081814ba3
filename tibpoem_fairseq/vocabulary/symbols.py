"""The symbols that a model knows. The reserved ones have the same ids in every model."""

import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..errors import InputError
from ..prosody.metre import BEAT, LINES_IN_STANZA, LONGEST_METRE, SHORTEST_METRE

METRES = range(SHORTEST_METRE, LONGEST_METRE + 1)
MOST_BEATS = 2 * LINES_IN_STANZA * METRES[-1]  # that a network sees: a stanza and the one before it
LINE_BREAK, TOPIC_END, FRESH, FOLLOWS, ANY_STYLE_SYMBOL = "<line>", "<topic>", "<fresh>", "<follows>", "<any-style>"
NAME = "<name>"
_STYLE, _OCCASION, _KIND = "<style:", "<occasion:", "<kind:"


def metre_symbol(metre: int) -> str:
    return f"<{metre}>"


def style_symbol(style: str) -> str:
    return f"{_STYLE}{style}>" if style else ANY_STYLE_SYMBOL


def style_of(symbol: str) -> str:
    return symbol[len(_STYLE) : -1] if symbol.startswith(_STYLE) else ""


def occasion_symbol(occasion: str) -> str:
    return f"{_OCCASION}{occasion}>"


def occasion_of(symbol: str) -> str:
    return symbol[len(_OCCASION) : -1] if symbol.startswith(_OCCASION) else ""


def kind_symbol(kind: str) -> str:
    return f"{_KIND}{kind}>"


def is_cue(symbol: str) -> bool:
    """Whether it stands among a stanza's topics without being a word of it."""
    return symbol.startswith((_OCCASION, _KIND))


FAIRSEQ_SYMBOLS = ("<s>", "<pad>", "</s>", "<unk>")
RESERVED = (*FAIRSEQ_SYMBOLS, BEAT, LINE_BREAK, TOPIC_END, FRESH, FOLLOWS, ANY_STYLE_SYMBOL, *map(metre_symbol, METRES))
BOS_ID, PAD_ID, EOS_ID, UNK_ID, BEAT_ID, LINE_BREAK_ID, TOPIC_END_ID, FRESH_ID, FOLLOWS_ID, ANY_STYLE_ID = range(10)
# No network reads or writes these two, so their outputs are free to give its verdict on the line just ended.
PASSED_ID, FAILED_ID = FRESH_ID, FOLLOWS_ID
METRE_OFFSET = RESERVED.index(metre_symbol(SHORTEST_METRE)) - SHORTEST_METRE  # a metre's id, less the metre
DICTIONARY_FILE = "dict.txt"


def is_syllable(symbol: str) -> bool:
    return not symbol.startswith("<")


class Vocabulary:
    def __init__(self, counts: dict[str, int]) -> None:
        """`counts` holds every symbol, in the order of their ids."""
        self.counts = counts
        self.symbols = list(counts)
        self.ids = {symbol: index for index, symbol in enumerate(self.symbols)}
        self.labels = [index for index, symbol in enumerate(self.symbols) if not is_syllable(symbol)]
        self.styles = list(filter(None, map(style_of, self.decode(self.labels))))
        self.occasions = list(filter(None, map(occasion_of, self.decode(self.labels))))

    def __len__(self) -> int:
        return len(self.symbols)

    def digest(self) -> int:
        """Tells this vocabulary from any other, even of the same size."""
        return zlib.crc32("\n".join(self.symbols).encode())

    def encode(self, symbols: Iterable[str]) -> list[int]:
        return [self.ids.get(symbol, UNK_ID) for symbol in symbols]

    def decode(self, ids: Sequence[int]) -> list[str]:
        return [self.symbols[index] for index in ids]

    def extended(self, uses: Counter[str], most_syllables: int | None = None) -> "Vocabulary":
        """With the styles, cues and commonest syllables of `uses` added; existing ids stay."""
        counts = {symbol: count + uses[symbol] for symbol, count in self.counts.items()}
        new = sorted((symbol for symbol in uses if symbol not in counts), key=lambda symbol: (-uses[symbol], symbol))
        labels = [*filter(style_of, new), *filter(is_cue, new), *filter(NAME.__eq__, new)]
        syllables = list(filter(is_syllable, new))[:most_syllables]
        return Vocabulary(counts | {symbol: uses[symbol] for symbol in labels + syllables})

    @classmethod
    def empty(cls) -> "Vocabulary":
        return cls(dict.fromkeys(RESERVED, 0))

    def save(self, path: Path) -> None:
        """Write fairseq's dictionary format, which leaves fairseq's own symbols implicit."""
        rows = [f"{symbol} {count}\n" for symbol, count in self.counts.items()]
        path.write_text("".join(rows[len(FAIRSEQ_SYMBOLS) :]), encoding="utf-8")

    @classmethod
    def parse(cls, text: str, origin: Path) -> "Vocabulary":
        try:
            counts = {symbol: int(count) for symbol, count in map(str.split, text.splitlines())}
        except ValueError:
            raise InputError(f"{origin} does not hold a dictionary of 'symbol count' rows") from None
        vocabulary = cls(dict.fromkeys(FAIRSEQ_SYMBOLS, 0) | counts)
        if tuple(vocabulary.symbols[: len(RESERVED)]) != RESERVED:
            raise InputError(
                f"{origin} lacks tibpoem's reserved symbols: make it with `tibpoem prepare`, "
                "or give fairseq-preprocess `--user-dir tibpoem_fairseq --task tibetan_poem`"
            )
        return vocabulary

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        return cls.parse(path.read_text(encoding="utf-8-sig", errors="replace"), path)
