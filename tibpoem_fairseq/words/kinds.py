"""What kind of thing a noun names: a sickle is a tool. The table is model-written."""

from functools import cache

from ..script.lines import Line, write_word
from .glossary import table_rows


@cache
def _kinds() -> dict[str, str]:
    return {noun: kind for kind, nouns in table_rows("kinds.tsv") for noun in nouns.split()}


def kind_of(noun: Line) -> str:
    """Empty where it is not known."""
    return _kinds().get(write_word(noun), "")
