"""Turns a Word document (.docx) into plain text, as it reads with all tracked changes accepted."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.parser import parse_xml

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.documents.rows import list_label, row_text

_MOST_XML_BYTES = 50_000_000
_MOST_UNPACKED_BYTES = 250_000_000
_MOST_COLUMNS = 63  # Word's own limit
_OLE = b"\xd0\xcf\x11\xe0"
_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_VALUE = f"{_W}val"
# Fallback repeats a text box for older programs. The others hold deleted text, or formatting alone.
_UNREAD = frozenset(("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "sectPr", "tblPr", "tcPr", "trPr"))
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOLS = {
    "Wingdings": {"A8": "☐", "6F": "☐", "71": "☐", "FE": "☒", "FD": "☒", "78": "☒"},
    "Symbol": {"B4": "×", "A3": "≤", "B3": "≥", "B1": "±", "2D": "-", "2B": "+", "3C": "<", "3E": ">", "6D": "µ"},
}
_WITHDRAWING = (f"{_W}strike", f"{_W}dstrike", f"{_W}vanish")
_OFF = ("0", "false", "off")
_NUMBER_STYLES = {"decimal": "1", "lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}

Element = Any  # lxml has no types


def text_of_word(data: bytes) -> str:
    if data.startswith(_OLE):
        raise OcpipeError("The Word document is locked with a password, or is an old .doc. Save it as an open .docx.")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
        xml_bytes = sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels")))
        if xml_bytes > _MOST_XML_BYTES or sum(sizes.values()) > _MOST_UNPACKED_BYTES:
            limits = f"{_MOST_XML_BYTES / 1e6:g} MB of XML, or {_MOST_UNPACKED_BYTES / 1e6:g} MB in all"
            raise OcpipeError(f"The Word document unpacks to more than the limit of {limits}.")
        return _Reader(docx.Document(io.BytesIO(data)).part).text()
    except (OcpipeError, MemoryError):
        raise
    except Exception:  # of zipfile, zlib, lxml or python-docx, whose messages may quote the text
        raise OcpipeError("The Word document is damaged or cut short. Copy it again, or save it anew.") from None


class _Reader:
    """Walks the XML, since python-docx's own text leaves out tracked insertions, text boxes and form controls."""

    def __init__(self, part: Any) -> None:
        self._document = part.element
        related = [(link.reltype.rpartition("/")[2], link) for link in part.rels.values() if not link.is_external]
        if any(kind == "aFChunk" for kind, _ in related):
            raise OcpipeError("The Word document has its text in an embedded file. Open it in Word, and save it.")
        self._parts = [
            (kind, link.target_part.element if kind != "footnotes" else parse_xml(link.target_part.blob))
            for kind, link in related
            if kind in ("header", "footnotes", "styles", "numbering")
        ]
        if any(root.getroottree().docinfo.doctype for root in (self._document, *(root for _, root in self._parts))):
            raise OcpipeError("The Word document's XML has a DOCTYPE, which could define entities. Word writes none.")
        self._styles = self._by_id("styles", "style", "styleId")
        self._lists = self._by_id("numbering", "num", "numId")
        self._list_formats = self._by_id("numbering", "abstractNum", "abstractNumId")
        self._numbers: dict[str, dict[int, int]] = {}  # by list and level

    def text(self) -> str:
        headers = dict.fromkeys(self._text(root).strip() for root in self._roots("header"))
        body = self._text(self._document).strip()
        if not body:
            raise OcpipeError("The Word document has no text. If it holds a scan, run OCR on that first.")
        footnotes = (self._text(root).strip() for root in self._roots("footnotes"))
        return "\n\n".join(filter(None, (*headers, body, *footnotes)))

    def _roots(self, kind: str) -> list[Element]:
        return [root for name, root in self._parts if name == kind]

    def _by_id(self, kind: str, tag: str, attribute: str) -> dict[str, Element]:
        return {item.get(_W + attribute): item for root in self._roots(kind) for item in root.iterfind(_W + tag)}

    def _text(self, parent: Element) -> str:
        return "".join(self._text_of_child(child) for child in parent.iterchildren("*"))

    def _text_of_child(self, element: Element) -> str:
        match name := element.tag.rpartition("}")[2]:
            case "t":
                return element.text or ""
            case "r":
                return "" if self._is_withdrawn(element) else self._text(element)
            case "p":
                return self._paragraph(element)
            case "tr":
                row = "" if element.find(f"{_W}trPr/{_W}del") is not None else row_text(list(self._cells(element)))
                return row and row + "\n"
            case "tbl" | "txbxContent":
                return f"\n{self._text(element)}\n"
            case "sym" | "checkBox" | "ddList":
                return _sign(name, element)
            case _:
                return "" if name in _UNREAD else _CHARACTERS.get(name) or self._text(element)

    def _cells(self, row: Element) -> Iterator[str]:
        for child in row.iterchildren(f"{_W}tc", f"{_W}sdt", f"{_W}sdtContent", f"{_W}customXml"):
            if child.tag == f"{_W}tc":
                yield self._text(child)
                yield from [""] * (min(int(_value(child, "tcPr", "gridSpan") or 1), _MOST_COLUMNS) - 1)
            else:  # a form control around cells
                yield from self._cells(child)

    def _paragraph(self, paragraph: Element) -> str:
        text = self._text(paragraph)
        # Where the paragraph's own mark is deleted, its text runs on into the next.
        if paragraph.find(f"{_W}pPr/{_W}rPr/{_W}del") is not None:
            return text
        label = self._label(paragraph)
        return f"{label}{text}\n" if text.strip() else "\n"

    def _label(self, paragraph: Element) -> str:
        """Returns the number or bullet that Word draws before the paragraph, such as "B. "."""
        sources = [paragraph, *self._style_chain(_value(paragraph, "pPr", "pStyle"))]
        source = next((source for source in sources if _value(source, "pPr", "numPr", "numId")), None)
        if source is None or (list_id := _value(source, "pPr", "numPr", "numId")) not in self._lists:
            return ""
        formats = self._list_formats.get(_value(self._lists[list_id], "abstractNumId"))
        levels = {} if formats is None else {int(item.get(f"{_W}ilvl")): item for item in formats.iterfind(f"{_W}lvl")}
        depth = int(_value(source, "pPr", "numPr", "ilvl") or 0)
        if depth not in levels or _value(levels[depth], "numFmt") not in _NUMBER_STYLES:
            return "- "
        numbers = {level: number for level, number in self._numbers.get(list_id, {}).items() if level <= depth}
        numbers[depth] = numbers[depth] + 1 if depth in numbers else int(_value(levels[depth], "start") or 1)
        self._numbers[list_id] = numbers
        label = _value(levels[depth], "lvlText")
        for level, number in numbers.items():
            style = _NUMBER_STYLES.get(_value(levels[level], "numFmt"), "1")
            label = label.replace(f"%{level + 1}", list_label(number, style))
        return f"{label} "

    def _is_withdrawn(self, run: Element) -> bool:
        """Tells whether a run is struck or hidden: by its own formatting, its style, or else its paragraph's."""
        paragraph = next(run.iterancestors(f"{_W}p"), run)
        styles = (
            *self._style_chain(_value(run, "rPr", "rStyle")),
            *self._style_chain(_value(paragraph, "pPr", "pStyle")),
        )
        marks: dict[str, bool] = {}
        for source in (run, *styles):
            for properties in source.iterchildren(f"{_W}rPr"):
                for mark in properties.iterchildren(*_WITHDRAWING):
                    marks.setdefault(mark.tag, mark.get(_VALUE) not in _OFF)
        return any(marks.values())

    def _style_chain(self, style_id: str) -> list[Element]:
        chain: list[Element] = []
        while (style := self._styles.get(style_id)) is not None and style not in chain:
            chain.append(style)
            style_id = _value(style, "basedOn")
        return chain


def _value(element: Element, *path: str) -> str:
    for name in path:
        if (element := next(element.iterchildren(_W + name), None)) is None:
            return ""
    return str(element.get(_VALUE, "1"))


def _sign(name: str, element: Element) -> str:
    """Returns what Word draws for a symbol, or for a form's tick box or list of choices."""
    if name == "sym":
        return _SYMBOLS.get(element.get(f"{_W}font"), {}).get(element.get(f"{_W}char", "")[-2:].upper(), " ")
    if name == "checkBox":
        return "☐" if (_value(element, "checked") or _value(element, "default") or "0") in _OFF else "☒"
    choices = [entry.get(_VALUE, "") for entry in element.iterfind(f"{_W}listEntry")]
    return str(choices[int(_value(element, "result") or _value(element, "default") or 0)]) if choices else ""
