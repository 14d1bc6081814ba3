"""The text of HTML, TEI, Markdown, Word and EPUB documents. No parser here opens anything outside its input."""

import posixpath
import re
from collections.abc import Callable, Mapping
from html import escape
from io import BytesIO
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from ..errors import InputError
from .limits import HTML_DEPTH, MEMBER_BYTES, refuse_over

_PARAGRAPHS = frozenset("p div h1 h2 h3 h4 h5 h6 blockquote section article table ul ol pre hr lg head ab".split())
_ROWS = frozenset("br li tr td th dd dt l lb item".split())
_HTML_ASIDES = frozenset("script style title noscript template rt sup nav".split())
_TEI_ASIDES = frozenset("teiHeader note fw del rdg".split())
_REPLACED_IN_A_CHOICE = ("sic", "orig", "abbr")
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_WORD_BREAKS = {"br": "\n", "cr": "\n", "tab": " "}
_WORD_ASIDES = frozenset("del moveFrom Fallback rt pPr".split())
_DOCUMENT_ENDS = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)  # browsers read on past them
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_NOT_TEXT = re.compile(r"(?:image|audio|video|font)/|.*\.(?:jpe?g|png|gif|svg|webp)$", re.IGNORECASE)


def _name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _parse_xml(data: bytes) -> etree._Element:
    return etree.fromstring(data, etree.XMLParser(resolve_entities="internal", no_network=True, huge_tree=True))


class _Rows:
    """Collects text as a parser's target. It builds no tree, whose depth libxml2 would silently limit."""

    def __init__(self, asides: frozenset[str], keeps_newlines: bool) -> None:
        self.asides, self.literal = asides, int(keeps_newlines)
        self.parts: list[str] = []
        self.pending: list[str] = []  # a parser may hand over one text in several pieces
        self.open: list[tuple[str, bool]] = []  # each element's name, and whether it ends a row
        self.aside_depth = 0

    def _flush(self) -> None:
        text, self.pending = "".join(self.pending), []
        if text and (self.literal or text.strip() or (self.parts and not self.parts[-1].endswith("\n"))):
            self.parts.append(text if self.literal and text.strip() else _WHITE_SPACE.sub(" ", text))

    def _end_row(self) -> None:
        while self.parts and self.parts[-1] == " ":
            self.parts.pop()
        if self.parts and not self.parts[-1].endswith("\n"):
            self.parts.append("\n")

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._flush()
        if len(self.open) + self.aside_depth > HTML_DEPTH:  # the parser searches them all for each stray end tag
            raise InputError(f"it has more than the limit of {HTML_DEPTH:,} unclosed tags")
        name = tag.rpartition("}")[2]
        is_replaced = name in _REPLACED_IN_A_CHOICE and self.open[-1:] == [("choice", False)]
        if self.aside_depth or is_replaced or name in self.asides:
            self.aside_depth += 1
            return
        self.open.append((name, name in _PARAGRAPHS or (name in _ROWS and attributes.get("break") != "no")))
        self.literal += name == "pre"
        if name == "br" and self.parts[-1:] == ["\n"]:
            self.parts.append("\n")
        elif self.open[-1][1]:
            self._end_row()

    def end(self, _tag: str) -> None:
        self._flush()
        if self.aside_depth:
            self.aside_depth -= 1
        elif self.open:
            name, ends_row = self.open.pop()
            self.literal -= name == "pre"
            if ends_row:
                self._end_row()
            self.parts += ["\n"] * (name in _PARAGRAPHS)

    def data(self, text: str) -> None:
        if not self.aside_depth:
            self.pending.append(text)

    def close(self) -> str:
        self._flush()
        return "".join(self.parts)


def html_text(html: str) -> str:
    html = _CDATA.sub(lambda match: escape(match[1]), _DOCUMENT_ENDS.sub("", html))
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_Rows(_HTML_ASIDES, keeps_newlines=False))
    text = etree.fromstring(html.encode(), parser) if html.strip() else ""
    for error in parser.error_log.filter_from_fatals():
        raise InputError(f"its HTML cannot be read past row {error.line}: {error.message}")
    return text


def markdown_text(markdown: str) -> str:
    from markdown_it import MarkdownIt

    return html_text(MarkdownIt("commonmark", {"breaks": True}).enable("table").render(markdown))


def xml_text(data: bytes) -> str:
    rows = _Rows(_TEI_ASIDES, keeps_newlines=True)
    return etree.fromstring(etree.tostring(_parse_xml(data)), etree.XMLParser(huge_tree=True, target=rows))


def _open_package(data: bytes) -> ZipFile:
    package = ZipFile(BytesIO(data))
    refuse_over(sum(member.file_size for member in package.infolist()), MEMBER_BYTES, "unpacked, it is")
    return package


def word_text(data: bytes) -> str:
    """Every paragraph, those of tables and text boxes too, with tracked changes accepted."""
    package = _open_package(data)
    parts = _parse_xml(package.read("_rels/.rels")).xpath(
        "//*[substring-after(@Type, 'ships/') = 'officeDocument']/@Target"
    )
    if not parts:
        raise InputError("it is a Word file that does not say where its text is")
    root = _parse_xml(package.read(parts[0].lstrip("/")))
    space = root.tag.removesuffix("document")  # Strict files have a namespace of their own
    if space == root.tag:
        raise InputError("it is an Office file, but not a Word document")
    text = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        name = _name(element)
        if event == "end":
            text.append(
                "\n" * (element.tag == f"{space}p" and element.find(f"{space}pPr/{space}rPr/{space}del") is None)
            )
        elif name in _WORD_ASIDES:
            walk.skip_subtree()
        elif element.tag == space + name:
            text.append((element.text or "") if name == "t" else _WORD_BREAKS.get(name, ""))
    return "".join(text)


def epub_text(data: bytes, decode: Callable[[bytes], str]) -> str:
    """The chapters in reading order."""
    book = _open_package(data)
    roots = _parse_xml(book.read("META-INF/container.xml")).xpath("//@full-path")
    if not roots:
        raise InputError("it is an EPUB with no table of its files")
    package = _parse_xml(book.read(roots[0]))
    items = {item.get("id"): item for item in package.iter("{*}item")}
    spine = (items[entry.get("idref")] for entry in package.iter("{*}itemref"))
    texts = (item for item in spine if not _NOT_TEXT.match(item.get("media-type") or item.get("href", "")))
    chapters = dict.fromkeys(unquote(item.get("href", "")) for item in texts)
    paths = (posixpath.normpath(posixpath.join(posixpath.dirname(roots[0]), chapter)) for chapter in chapters)
    return "\n\n".join(html_text(decode(book.read(path))) for path in paths)
