"""The text of HTML, TEI, Markdown, Word and EPUB documents. No parser here opens anything outside its input."""

import posixpath
import re
from collections.abc import Callable
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from ..errors import InputError
from .limits import MEMBER_BYTES, refuse_over

_PARAGRAPHS = frozenset("p div h1 h2 h3 h4 h5 h6 blockquote section article table ul ol pre hr lg head ab".split())
_ROWS = frozenset("br li tr td th dd dt l lb item".split())
_HTML_ASIDES = frozenset("script style title noscript template rt sup nav".split())
_TEI_ASIDES = frozenset("teiHeader note fw del rdg".split())
_REPLACED_IN_A_CHOICE = ("sic", "orig", "abbr")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_BREAKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": " "}


def _name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _parse_xml(data: bytes) -> etree._Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities="internal", no_network=True, huge_tree=True))


def _flatten(root: etree._Element, is_aside: Callable[[etree._Element], bool], keeps_newlines: bool) -> str:
    parts: list[str] = []

    def add(text: str | None, is_literal: bool) -> None:
        if text and (is_literal or text.strip() or (parts and not parts[-1].endswith("\n"))):
            parts.append(text if is_literal and text.strip() else _WHITE_SPACE.sub(" ", text))

    def end_row() -> None:
        while parts and parts[-1] == " ":
            parts.pop()
        if parts and not parts[-1].endswith("\n"):
            parts.append("\n")

    literal = int(keeps_newlines)
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, element in walk:
        name = _name(element)
        if event == "start" and is_aside(element):
            walk.skip_subtree()
            continue
        if name in _PARAGRAPHS or (name in _ROWS and element.get("break") != "no"):
            is_blank_row = name == "br" and event == "start" and parts[-1:] == ["\n"]
            end_row()
            if is_blank_row or (name in _PARAGRAPHS and event == "end"):
                parts.append("\n")
        literal += (name == "pre") * (1 if event == "start" else -1)
        add(element.text if event == "start" else element.tail, literal > 0)
    return "".join(parts)


def html_text(html: str) -> str:
    root = etree.fromstring(html.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True)) if html.strip() else None
    return "" if root is None else _flatten(root, lambda element: _name(element) in _HTML_ASIDES, keeps_newlines=False)


def markdown_text(markdown: str) -> str:
    from markdown_it import MarkdownIt

    return html_text(MarkdownIt("commonmark", {"breaks": True}).enable("table").render(markdown))


def _is_tei_aside(element: etree._Element) -> bool:
    parent = element.getparent()
    is_replaced = _name(element) in _REPLACED_IN_A_CHOICE and parent is not None and _name(parent) == "choice"
    return is_replaced or _name(element) in _TEI_ASIDES


def xml_text(data: bytes) -> str:
    return _flatten(_parse_xml(data), _is_tei_aside, keeps_newlines=True)


def _open_package(data: bytes) -> ZipFile:
    package = ZipFile(BytesIO(data))
    refuse_over(sum(member.file_size for member in package.infolist()), MEMBER_BYTES, "unpacked, it is")
    return package


def word_text(data: bytes) -> str:
    """Every paragraph, those of tables and text boxes too, with tracked changes accepted."""
    import docx

    _open_package(data)
    body = docx.Document(BytesIO(data)).element.body
    for duplicate in body.xpath(".//*[local-name()='Fallback' or local-name()='moveFrom']"):
        duplicate.clear()
    elements = body.iter(*(_WORD + name for name in ("t", *_WORD_BREAKS)))
    return "".join(_WORD_BREAKS.get(_name(element)) or element.text or "" for element in elements)


def epub_text(data: bytes, decode: Callable[[bytes], str]) -> str:
    """The chapters in reading order."""
    book = _open_package(data)
    roots = _parse_xml(book.read("META-INF/container.xml")).xpath("//@full-path")
    if not roots:
        raise InputError("it is an EPUB with no table of its files")
    package = _parse_xml(book.read(roots[0]))
    files = {item.get("id"): unquote(item.get("href", "")) for item in package.iter("{*}item")}
    chapters = dict.fromkeys(files[item.get("idref")] for item in package.iter("{*}itemref"))
    paths = (posixpath.normpath(posixpath.join(posixpath.dirname(roots[0]), chapter)) for chapter in chapters)
    return "\n\n".join(html_text(decode(book.read(path))) for path in paths)
