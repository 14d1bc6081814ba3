"""A file with a row of topics for each poem, as typed or as a spreadsheet saves it."""

import csv
import logging
import re
from itertools import compress
from pathlib import Path

from ..errors import InputError
from ..script.ewts import convert
from ..script.lines import syllables
from ..script.syllable import has_tibetan
from ..script.wylie import is_wylie
from .limits import TOPICS_BYTES
from .text import read_document

logger = logging.getLogger(__name__)
Rows = dict[int, list[str]]  # by their numbers in the file

_TOPICS_HEADING = re.compile(r"(topics?|subjects?|themes?|keywords?|tibetan|བརྗོད་(བྱ|གཞི|དོན)|བོད་ཡིག|主[题題]|藏文)[\W\d_]*")
_SEARCHED_FOR_HEADINGS = 4  # rows; a title may stand above them


def _cells(text: str) -> Rows:
    delimiter = max(",;\t", key=text.count)
    rows = csv.reader(text.splitlines(keepends=True), delimiter=delimiter, skipinitialspace=True)
    # A cell with no letter is empty, or numbers its row.
    found = ((rows.line_num, [cell.strip() * any(map(str.isalpha, cell)) for cell in row]) for row in rows)
    return {number: cells for number, cells in found if any(cells) and cells != ["sep="]}


def _under_headings(rows: Rows) -> Rows | None:
    for number in list(rows)[: min(_SEARCHED_FOR_HEADINGS, len(rows) - 1)]:
        wanted = [bool(_TOPICS_HEADING.fullmatch(cell.lower())) for cell in rows[number]]
        if any(wanted) and (number == min(rows) or len(wanted) > 1):
            kept = [True] * max(map(len, rows.values())) if all(wanted) else wanted
            return {at: list(compress(cells, kept)) for at, cells in rows.items() if at > number}
    return None


def _without_glosses(rows: Rows) -> Rows:
    """Beside Tibetan script in every row, another script is a gloss, unless it is plainly Wylie for other words."""
    others = [[cell for cell in cells if cell and not has_tibetan(cell)] for cells in rows.values()]
    if 2 * sum(map(bool, others)) <= len(rows) or not all(any(map(has_tibetan, cells)) for cells in rows.values()):
        return rows
    tibetan = {syllables(cell) for cells in rows.values() for cell in cells if has_tibetan(cell)}
    cells = [cell for row in others for cell in row]
    if all(map(is_wylie, cells)) and not all(syllables(convert(cell).text) in tibetan for cell in cells):
        if any(" " in cell or convert(cell).is_marked for cell in cells):
            return rows
        raise InputError(
            f"{cells[0]!r} may be a gloss or a topic in Wylie; add a first row that says `topic` over each column of topics"
        )
    logger.info("only the Tibetan is taken as topics, and %r and the like as glosses", cells[0])
    return {number: list(filter(has_tibetan, cells)) for number, cells in rows.items()}


def read_topic_rows(path: Path) -> dict[int, str]:
    """Each row's topics with commas between them, by the row's number."""
    text = read_document(path, TOPICS_BYTES)
    try:
        rows = _cells(text)
        is_table = path.suffix.lower() in (".csv", ".tsv") or "\t" in text
        rows = _under_headings(rows) or (_without_glosses(rows) if is_table else rows)
    except (csv.Error, InputError) as error:
        raise InputError(f"{path}: {error}") from None
    return {number: ", ".join(filter(None, cells)) for number, cells in rows.items() if any(cells)}
