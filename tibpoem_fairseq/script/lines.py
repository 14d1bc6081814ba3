"""Cutting text into lines and syllables, and writing them back with the right punctuation."""

import re
from collections.abc import Sequence
from itertools import repeat

from .markup import LETTER, SHADS, strip_markup
from .memo import per_syllable
from .syllable import TSHEG, VOWELS, Spelling, normalise, spelling

SHAD = "།"
Line = tuple[str, ...]
# A cry takes a shad of its own, but is counted with the line that it opens.
CRIES = frozenset("ཀྱེ ཀྱེ་མ ཀྱེ་ཧོ ཀྱེ་ཧུད ཀྱི་ཧུད ཀྱེ་ཀྱེ ཨེ་མ ཨེ་མ་ཧོ ཨ་ཧོ ཨ་ཧོ་ཡེ ཨ་ལ་ལ ཀྱེ་མ་ཧོ".split())

_BLOCK = "\1"  # stands for a blank row
_LETTER = "[ཀ-\u0fbc]"
_SAMPLE = 30_000  # characters that are enough to tell how a file is laid out
# A visarga that surely is one: in a seed syllable, or in ན་མཿ, ནམཿ, པུ་ནཿ and དུཿཁ.
_SANSKRIT_VISARGA = re.compile(
    "ཿ(?:(?<=[\u0f71ཨ]ཿ)|(?<=\u0f71[\u0f72\u0f74\u0f80]ཿ)|(?<=ཧོཿ)|(?<=[་། \n]ཛཿ)"
    "|(?<=ནམཿ)(?<![ཀ-\u0fbc]ནམཿ)|(?<=ན་མཿ)(?<![ཀ-\u0fbc]ན་མཿ)|(?<=པུ་ནཿ)|(?<=དུཿ)(?=ཁ(?![\u0f90-\u0fbcངམ])))( ?)"
)
_ANY_VISARGA = re.compile("ཿ( ?)")
_VISARGA_AFTER_SUFFIX = re.compile(f"ཿ(?:(?<={_LETTER}[གངདནབམརལས]ཿ)|(?<=ང་ཿ)|(?<=འ[ིོ]ཿ))")
_SWALLOWED_SHAD = re.compile(f" (?:(?<=[ཀགཤ] )|(?<=[ཀགཤ][{VOWELS}] ))(?! *་)")
_SPACE_BETWEEN_WORDS = re.compile(f" (?<=[^ཀགཤ་། \n] )(?<![ཀགཤ][{VOWELS}] )(?={_LETTER})")
_DETACHED_AFFIX = re.compile(f"({_LETTER}{{1,8}}) (འི|འོ|འང|འམ|འུ|ར|ས)(?=[ །\n]|་[ །]|$)")
_TSHEGS = re.compile("་་+")
_BLANK_ROWS = re.compile("\n\n+")
_LINE_ENDS_INSIDE_A_ROW = re.compile(f"{SHAD} ?{_LETTER}")
_WRAPPED_ROW = re.compile(f"\n(?<=[^ང]་\n)[^\n{SHAD}]*{SHAD}")
_ROW_CUT_IN_A_STACK = re.compile(f"\n(?:[\u0f71-\u0fbc]|(?<={_LETTER}\n)་{_LETTER})")
_CUT_ROW = re.compile(f"(?<!{_LETTER})({_LETTER}{{1,12}})\n({_LETTER}{{0,12}})(?=(.?))")
_SYLLABLE = re.compile(f"[{LETTER}]+")
_LINE_END = re.compile(f"[{SHADS}]| (?:(?<=[ཀགཤ] )|(?<=[ཀགཤ][{VOWELS}] ))(?! *་)")
# A row that starts a line and ends in a tsheg, and the two rows after it.
_UNCLOSED_ROW = re.compile(f"\n(?<!་\n)([^\n{SHAD}]{{1,150}}+(?<=་))(?=\n+([^\n]+)\n*([^\n]*))")


def line_lengths(row: str) -> list[int]:
    """Roughly the syllables in each line or part of a line on a row; quick enough to judge layout by."""
    return list(filter(None, map(len, map(_SYLLABLE.findall, _LINE_END.split(row)))))


def is_open(row: str) -> bool:
    """Whether the row stops in the middle of a line."""
    return row.endswith(TSHEG)


def _end_unwrapped_row(match: re.Match[str]) -> str:
    """A hard wrap fills its row, so a narrow one is a heading; and one as long as the lines round it lost its shad."""
    row, following, beyond = match.groups()
    if is_open(following) or len(row) > len(following) + 12:
        return match[0]
    lengths, own = line_lengths(following), row.count(TSHEG)
    if len(set(lengths)) != 1 or lengths[0] < 5:
        return match[0]
    is_narrow = 3 * len(row) < 2 * len(following)
    is_line = len(lengths) == 1 and own <= lengths[0] + 1 and not is_open(beyond) and len(line_lengths(beyond)) <= 1
    return match[0][:-1] + SHAD if is_narrow or is_line else match[0]


def is_cut_anywhere(text: str) -> bool:
    """Whether rows were cut at a fixed width, even in the middle of a syllable."""
    sample = text[:_SAMPLE]
    return 20 * len(_ROW_CUT_IN_A_STACK.findall(sample)) > sample.count("\n")


def _join_cut_syllable(match: re.Match[str]) -> str:
    before, after, following = match.groups()
    is_cut = spelling(normalise(before + after)) != Spelling.WRONG if after else following in "་ །"
    return before + after if is_cut else match[0]


def _mark_block(match: re.Match[str]) -> str:
    return "\n" if match.string[match.start() - 1] == TSHEG else _BLOCK + "\n"


def _unwrap(text: str) -> str:
    """Remove the newlines that a hard wrap added; those that remain end a line."""
    text = "\n".join(["", *map(str.strip, text.split("\n"))])
    if not _LINE_ENDS_INSIDE_A_ROW.search(text, 0, _SAMPLE):  # so a blank row is no page break in a wrapped line
        text = text.replace("་\n\n", "།\n\n")
    text = _BLANK_ROWS.sub(_mark_block, _UNCLOSED_ROW.sub(_end_unwrapped_row, text)[1:])
    sample = text[:_SAMPLE]
    if is_cut_anywhere(text):
        return _CUT_ROW.sub(_join_cut_syllable, text).replace("་\n", "་")
    open_rows = sample.count("་\n") - sample.count("ང་\n")
    is_wrapped = 4 * len(_WRAPPED_ROW.findall(sample)) > open_rows or (not open_rows and f"{SHAD} {SHAD}\n" in sample)
    return text.replace("་\n", "་") if is_wrapped else text


def _join_affix(match: re.Match[str]) -> str:
    joined = match[1] + match[2]
    is_open = match[1][-1] in VOWELS or len(match[1]) == 1 or match[1][-1] > "ཬ" or match[2][0] == "འ"
    return joined if is_open and spelling(normalise(joined)) != Spelling.WRONG else match[0]


def _resolve_spaces(text: str) -> str:
    sample = text[:_SAMPLE]
    line_ends = sample.count(SHAD) + sample.count("\n")
    spaces_are_tshegs = 2 * len(_SPACE_BETWEEN_WORDS.findall(sample)) > line_ends
    if spaces_are_tshegs or 2 * sample.count("་ ") > line_ends:  # a word segmenter's output
        text = _DETACHED_AFFIX.sub(_join_affix, text)
    if not spaces_are_tshegs:
        text = _SWALLOWED_SHAD.sub(SHAD, text)
    return text.replace(" ", TSHEG)


def _keep_visarga(match: re.Match[str]) -> str:
    return "\0" + (SHAD if match[1] else TSHEG)


def _resolve_visargas(text: str) -> str:
    """Some texts type ཿ for ༔, and show it by putting one after a suffix, where Sanskrit has none."""
    text = _SANSKRIT_VISARGA.sub(_keep_visarga, text)
    if not _VISARGA_AFTER_SUFFIX.search(text):
        text = _ANY_VISARGA.sub(_keep_visarga, text)
    return text.replace("ཿ", SHAD).replace("\0", "ཿ")


def split_blocks(text: str) -> list[list[str]]:
    """The lines between blank rows, each with single tshegs between syllables that are not yet normalised."""
    text = _unwrap(strip_markup(text))
    if "ཿ" in text:
        text = _resolve_visargas(text)
    text = _resolve_spaces(text.replace("། །", SHAD)).replace("\n", SHAD)
    text = _TSHEGS.sub(TSHEG, text)
    blocks = (block.split(SHAD) for block in text.split(_BLOCK))
    return [list(filter(None, map(str.strip, block, repeat(TSHEG)))) for block in blocks]


def split_raw_lines(text: str) -> list[str]:
    return [line for block in split_blocks(text) for line in block]


def to_syllables(raw_line: str) -> Line:
    return tuple(map(normalise, raw_line.split(TSHEG)))


def split_lines(text: str) -> list[Line]:
    return [to_syllables(line) for line in split_raw_lines(text)]


PLAIN_LINE = re.compile("((?:[ཀ-\u0f7e\u0f80-\u0f85\u0f8d-\u0fbc]+་)*[ཀ-\u0f7e\u0f80-\u0f85\u0f8d-\u0fbc]+)་?།? ?།?")


def syllables(text: str) -> Line:
    """Every syllable of a text that is known to be one line or one word."""
    plain = PLAIN_LINE.fullmatch(text)  # as we write them; millions are read back
    if plain:
        return to_syllables(plain[1])
    return tuple(syllable for line in split_lines(text) for syllable in line)


@per_syllable
def line_ending(last_syllable: str) -> str:
    last_syllable = last_syllable.replace("༵", "")
    if last_syllable.rstrip(VOWELS).endswith("ང"):
        return "་། །"
    return " །" if last_syllable.endswith(("ཀ", "ག")) else "། །"


def write_word(word: Sequence[str]) -> str:
    return TSHEG.join(word).replace("ཿ་", "ཿ")


def write_line(line: Sequence[str]) -> str:
    return write_word(line) + line_ending(line[-1])
