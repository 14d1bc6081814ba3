"""From a document's bytes to its text, or to a message that says why not."""

import math
import os
import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path, PurePath

from charset_normalizer import from_bytes

from ..errors import InputError
from .limits import MEMBER_BYTES, TEXT_BYTES, refuse_over

_HTML, _XML, _MARKDOWN = (".html", ".htm", ".xhtml"), (".xml", ".tei"), (".md", ".markdown")
_STRUCTURED = (*_HTML, *_XML, *_MARKDOWN, ".docx", ".epub")
_PLAIN = ("", ".txt", ".text", ".wylie", ".ewts", ".acip", ".act", ".inc")
DOCUMENT_SUFFIXES = (*_PLAIN, *_STRUCTURED, ".pdf", ".rtf", ".doc", ".odt")
_ENCODINGS = ["utf_8", "utf_16", "gb18030"]
_NOT_TEXT = re.compile("[\0\x0f]")  # what UTF-16 leaves of Latin and of Tibetan letters
_ROW = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_LEGACY_FONT = re.compile(rb"Dedris|TibetanMachine|Sambhota|Esama|TCRC|LTibetan|TibetanChogyal", re.IGNORECASE)
_UNREADABLE_FORMATS = {
    b"%PDF": "it is a PDF, whose text cannot be read reliably; export it as text (`pdftotext`), or run OCR if it is a scan",
    b"{\\rtf": "it is RTF; save it as .docx or as UTF-8 text",
    b"\xd0\xcf\x11\xe0": "it is in Word's old .doc format, or has a password; save it as .docx without one",
}
_LEGACY_ADVICE = (
    "in a pre-Unicode Tibetan font ({}), which stores stacks as Latin letters; "
    "convert it to Unicode first, with UTFC or BDRC's py-tiblegenc"
)


def suffix_of(name: str) -> str:
    return PurePath(name).suffix.lower()


def is_plain(name: str) -> bool:
    return suffix_of(name) not in _STRUCTURED


def decode(data: bytes, encodings: list[str] = _ENCODINGS) -> str:
    # The first that decodes, never the library's favourite: it often finds Tibetan messier than mojibake.
    matches = from_bytes(data, cp_isolation=encodings, threshold=math.inf, steps=1, chunk_size=64)
    match = min(matches, key=lambda match: encodings.index(match.encoding), default=None)
    if match is None or _NOT_TEXT.search(str(match), 0, 100):
        raise InputError(
            "it is not text, is cut short, or is in an old encoding or in UTF-16 with no byte-order mark; save it as UTF-8"
        )
    return str(match)


def _decode_html(data: bytes) -> str:
    return decode(data, [*_ENCODINGS, "latin_1"])  # an old Western page gives its Tibetan as numeric references


def _refuse_unreadable(data: bytes) -> None:
    if data.startswith(b"{\\rtf") and (font := _LEGACY_FONT.search(data)):
        raise InputError("it is RTF " + _LEGACY_ADVICE.format(font[0].decode()))
    for signature, message in _UNREADABLE_FORMATS.items():
        if data.startswith(signature):
            raise InputError(message)
    if b"opendocument" in data[:100]:
        raise InputError("it is OpenDocument; save it as .docx or as UTF-8 text")


def _structured_text(data: bytes, suffix: str) -> str:
    from . import markup_formats as formats  # lxml is not needed for plain text

    try:
        if suffix == ".docx":
            return formats.word_text(data)
        if suffix == ".epub":
            return formats.epub_text(data, _decode_html)
        if suffix in _XML:
            return formats.xml_text(data)
        return formats.html_text(_decode_html(data)) if suffix in _HTML else formats.markdown_text(decode(data))
    except InputError:
        raise
    except Exception as error:  # zip and XML readers raise a dozen kinds for a damaged file
        raise InputError(f"it is damaged, or is not {suffix}: {error}") from None


def document_text(name: str, data: bytes) -> str:
    _refuse_unreadable(data)
    if is_plain(name):
        return decode(data)
    refuse_over(len(data), MEMBER_BYTES)
    return _structured_text(data, suffix_of(name))


def read_document(path: Path, limit: int) -> str:
    try:
        if str(path) == "-" and sys.stdin is None:
            raise InputError("standard input is closed")
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            refuse_over(size, limit)
            data = file.read() if size else file.read(min(limit, MEMBER_BYTES) + 1)  # a pipe has no size
        refuse_over(len(data), limit if size else min(limit, MEMBER_BYTES))
        return document_text(path.name, data)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_rows(path: Path) -> Iterator[str]:
    """The rows of a plain text file."""
    return (row[0] for row in _ROW.finditer(read_document(path, TEXT_BYTES)))
