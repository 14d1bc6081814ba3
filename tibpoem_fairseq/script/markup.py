"""Editors' and printers' additions to an e-text, which are no part of the verse."""

import re

from .syllable import UNREADABLE, attested, has_tibetan

LETTER = "ༀཀ-\u0fbc"
SHADS = "།༎༏༐༑༔"
_CORRECTION = re.compile(r"\([^(),\n]{0,80},([^(),\n]{0,80})\)")
_MODERN_SPELLING = re.compile(r"\{[^{},\n]{0,80},([^{},\n]{0,80})\}")
# Each pattern starts with a literal, which the regex engine scans for several times faster than a class.
_ASIDES = [
    re.compile(pattern)
    for pattern in (
        rf"\[[^\[\]\n{LETTER}]{{0,80}}\]",  # folio marks
        rf"\{{[^{{}}\n{LETTER}]{{0,80}}\}}",
        r"\([^()\n]{0,400}\)",  # glosses and note numbers
        r"༼[^༼༽\n]{0,400}༽",
    )
]
# A page's head mark, with its own shads, in the middle of a line; OCR may put a margin title first.
_PAGE_HEAD = re.compile(r"\n(?<=[་༌]\n)(?:\n[^\n།]{0,24}\n|\n)?༄[༄༅#]*[། ]*")
_LETTERED_ROW = re.compile(rf"\n *[ཀ-ཨ][ིེོུ]?[་ ]?(?:[༽）]|[).] )(?= *[{LETTER}])")  # ཀ༽, ཁ༽, …
_BRACKET = re.compile(r"[(\[{༼]")
WYLIE_ASIDE = re.compile(r"\([^()\n]{0,400}\)|\[[^\[\]\n]{0,80}\]|\{[^{}\n]{0,80}\}")
_ANY_ASIDE = re.compile("|".join(aside.pattern for aside in _ASIDES))
_WORD = re.compile(rf"[{LETTER}]|[^\W\d_]{{2}}|[\u3040-\u9fff]")
_INSIDE_A_SYLLABLE = re.compile(f"[\xa0\u202f](?<=[{LETTER}].)[{LETTER}]")
_BROKEN_SYLLABLE = re.compile(f"(?<![{LETTER}])([{LETTER}]{{1,12}})[\xa0\u202f]([{LETTER}]+)")
_UNUSUAL = re.compile(rf"[^{LETTER}་། \n][^{LETTER}་།\n]*")
_TO_PLAIN = str.maketrans(
    dict.fromkeys("༌࿒", "་")
    | dict.fromkeys("༎༏༐༑༒༔༈༄༅", "།")
    | dict.fromkeys("\u0085\u2028\u2029\f\v", "\n")
    | dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\u00ad༵༷྆྇", None)
    | {"༴": UNREADABLE, "༹": "༹"}
)
_FOREIGN_WORD = re.compile(r"[^\W\d_]{3}|[\u3040-\u9fff]")
_FOREIGN_LETTER = re.compile(r"[A-Za-z\u0080-\u009f¡-¬®-ÿ\ue000-\uf8ff\ufffd]")
_KEPT = re.compile("[^་།༹\n\ufffd]")


def _plain(match: re.Match[str]) -> str:
    unusual = match[0].translate(_TO_PLAIN)
    if unusual in ("", "་", "།"):
        return unusual
    if _FOREIGN_WORD.search(unusual):
        return "" if match.string[match.end() : match.end() + 1] in "\n" else "།"
    kept = _KEPT.sub("", unusual)
    # A stray letter among Tibetan ones is what a failed font conversion leaves of a stack.
    # The a or b of a folio's side is not, where it stands between syllables.
    is_side = unusual in ("a", "b") and match.string[max(match.start() - 1, 0)] in "་། \n" + unusual
    if not kept and not is_side and _FOREIGN_LETTER.fullmatch(unusual):
        return UNREADABLE
    return kept + " " * any(map(str.isspace, unusual))


def _broken_syllable(match: re.Match[str]) -> str:
    before, after = match.groups()
    is_broken = after[0] >= "\u0f71" or (before + after in attested() and not before.endswith("ག") and len(after) < 3)
    return before + UNREADABLE + after if is_broken else match[0]


def _without_asides(text: str) -> str:
    text = _MODERN_SPELLING.sub(r"\1", _CORRECTION.sub(r"\1", text))
    for aside in _ASIDES:
        text = aside.sub("", text)
    return text


def take_asides(row: str) -> tuple[str, list[str]]:
    """The row without what is in brackets, and those parts of that which are words."""
    if not _BRACKET.search(row):
        return row, []
    if not has_tibetan(row):  # a comma in another language marks no correction
        kept = WYLIE_ASIDE.sub("", row)
        return kept, [aside for aside in WYLIE_ASIDE.findall(row) if _WORD.search(aside)]
    kept = _BRACKET.sub("", _without_asides(row))  # or what is left of nested ones would be dropped later, unreported
    return kept, [aside for aside in _ANY_ASIDE.findall(row) if _WORD.search(aside)]


def without_page_heads(text: str) -> str:
    """The rows are still counted the same."""
    return _PAGE_HEAD.sub(lambda match: "\n" * match[0].count("\n"), text.replace("༌", "་"))


def strip_markup(text: str) -> str:
    """Leave only Tibetan letters, tsheg, shad, space, newline and `UNREADABLE`."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _PAGE_HEAD.sub("", _without_asides(text).replace("༌", "་"))
    if ("\xa0" in text or "\u202f" in text) and _INSIDE_A_SYLLABLE.search(text):
        text = _BROKEN_SYLLABLE.sub(_broken_syllable, text)
    return _UNUSUAL.sub(_plain, _LETTERED_ROW.sub("\n", "\n" + text)[1:])
