"""Naming each stanza's register from a table of rules."""

import re
from dataclasses import dataclass
from pathlib import Path

from ..documents.text import read_rows
from ..errors import InputError
from ..prosody.stanza import Stanza
from ..script.lines import write_word

STYLE_NAME = re.compile(r"\w[\w-]*")


@dataclass(frozen=True)
class StyleRule:
    style: str
    source: re.Pattern[str]
    text: re.Pattern[str]


def read_style_rules(path: Path) -> list[StyleRule]:
    """Rows of a style, a pattern for "source work" and optionally one for the text, between tabs."""
    rules = []
    for number, row in enumerate(read_rows(path), 1):
        if not row.strip() or row.startswith("#"):
            continue
        style, source, text = [*map(str.strip, row.split("\t")), "", ""][:3]
        if not STYLE_NAME.fullmatch(style) or not source:
            raise InputError(f"{path}, row {number}: expected a one-word style, a tab and a pattern")
        try:
            rules.append(StyleRule(style, re.compile(source), re.compile(text)))
        except re.error as error:
            raise InputError(f"{path}, row {number}: {error}") from None
    return rules


def assign_styles(stanzas: list[Stanza], rules: list[StyleRule]) -> None:
    """Give each stanza that has no style that of the first rule it matches."""
    by_origin: dict[str, list[StyleRule]] = {}
    for stanza in stanzas:
        origin = f"{stanza.source} {stanza.work}"
        if origin not in by_origin:
            by_origin[origin] = [rule for rule in rules if rule.source.search(origin)]
        if by_origin[origin] and not stanza.style:
            text = "".join(write_word(line) + "།" for line in stanza.lines)
            stanza.style = next((rule.style for rule in by_origin[origin] if rule.text.search(text)), "")
