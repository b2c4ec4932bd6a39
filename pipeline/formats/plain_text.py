"""Sees that a note is plain text: RTF and HTML are converted, and binary documents refused."""

import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.text_files import encodable

_BINARY_STARTS = {
    "a PDF": re.compile("%PDF-|JVBERi0"),  # also in base64
    "a workbook, a Word document or an archive": re.compile("PK\x03\x04|\xd0\xcf\x11\xe0|\x1f[\x8b‹]\x08"),
    "binary data in hexadecimal": re.compile(r"(?:0x|\\x)[0-9A-Fa-f]{32}"),  # as SQL Server and PostgreSQL export it
}
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_WIDE = re.compile("(?:[^\0]\0){8}")  # UTF-16 that was read a byte at a time
_NULS = "Notes with a NUL between their letters, where nothing can be found. Remove the NULs, and process them again"
_RTF = re.compile(r"\s*\{\\rtf")
# A whole page, or a cell such as "<p>No mass.</p>". Other tags in plain text are text.
_HTML_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|body)\b", re.IGNORECASE)
_HTML_START = re.compile(r"\s*<(?:div|p|table|pre|span|font|h\d)[\s>]", re.IGNORECASE)
_BREAK_TAG = re.compile("<(?:br|BR) ?/?>")
# Next to a tag, or within a line. A line end amid words stays, since plain text is often just wrapped in a tag.
_LAYOUT_SPACE = re.compile(r"\A\s+|(?<=\S)\s+\Z|[^\S\n]+")
_LINE_TAGS = frozenset(("br", "hr", "div", "li", "tr", "dt", "dd", "pre"))
_PARAGRAPH_TAGS = frozenset(("p", "table", "ul", "ol", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6"))


def refuse_binary(start: str, path: Path) -> None:
    """Judges a file by its first characters."""
    if kind := _binary_document(start):
        raise OcpipeError(f"{path} is {kind}, not plain text. Give it its own extension, or save it as text.")
    # Real notes hold a stray control character or a few; random bytes hold one in ten, and as few spaces.
    sample = start[:4096]
    controls = len(_CONTROL.findall(sample))
    if controls >= 4 and controls > len(sample) / 20 and controls > 3 * sample.count(" "):
        encoding = "utf-16-be" if sample[0] == "\0" else "utf-16-le"
        raise OcpipeError(f"{path} is not text. If it is UTF-16 without a byte order mark, give --encoding {encoding}.")


def make_plain(note: Note, notices: Counter[str]) -> None:
    """Markup hides the ends of lines and splits phrases, so that a negation would reach too far or not at all."""
    if kind := _binary_document(note.text):
        note.problem = f"{note.origin}: the text is {kind}. Export the note as text."
    elif _WIDE.match(note.text):
        note.problem = f"{note.origin}: the text is UTF-16 without a byte order mark. Give --encoding utf-16-le."
    elif "\0" in note.text and _WIDE.search(note.text):  # as some programs extract it from a PDF
        notices[_NULS] += 1
    elif convert := _converter(note.text):
        try:
            note.text = convert(note.text)
            notices["Notes in RTF or HTML were read as plain text, and their offsets count that text"] += 1
        except (ValueError, LookupError, TypeError, OverflowError, SyntaxError):  # striprtf has no error of its own
            note.problem = f"{note.origin}: the note's RTF or HTML is damaged. Export it as plain text."


def _binary_document(text: str) -> str | None:
    return next((kind for kind, start in _BINARY_STARTS.items() if start.match(text)), None)


def _converter(text: str) -> Callable[[str], str] | None:
    if _RTF.match(text):
        return _text_of_rtf
    if _HTML_PAGE.match(text) or (_HTML_START.match(text) and "</" in text):
        return _text_of_html
    if "\n" not in text and _BREAK_TAG.search(text):  # plain text whose line ends were replaced
        return partial(_BREAK_TAG.sub, lambda tag: "\n".rjust(len(tag[0])))  # as long, so offsets fit both texts
    return None


def _text_of_rtf(rtf: str) -> str:
    from striprtf.striprtf import rtf_to_text

    # The space means nothing in RTF. It keeps striprtf from seeking the targets of links, which takes cubic time.
    return encodable(rtf_to_text(rtf.replace(r"\fldinst{", r"\fldinst {"), errors="replace"))


def _text_of_html(html: str) -> str:
    from lxml import etree

    parser = etree.HTMLParser(target=_HtmlText(), encoding="utf-8", huge_tree=True)
    return str(etree.fromstring(html.encode(), parser))


class _HtmlText:
    """Takes lxml's events. Libraries that lay the text out would interleave the lines of a table's cells."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._line_breaks = 0  # due before the next word
        self._hidden = self._preformatted = False

    def start(self, tag: str, attributes: object) -> None:
        if tag == "br":
            self._line_breaks += 1
        self._pass_tag(tag, opens=True)

    def end(self, tag: str) -> None:
        self._pass_tag(tag, opens=False)

    def data(self, data: str) -> None:
        if not self._preformatted:
            data = _LAYOUT_SPACE.sub(" ", data)
            data = data.lstrip() if self._line_breaks else data
        if data and not self._hidden:
            self._pieces.append("\n" * self._line_breaks + data)
            self._line_breaks = 0

    def close(self) -> str:
        return "".join(self._pieces).strip()

    def _pass_tag(self, tag: str, opens: bool) -> None:
        if tag in ("script", "style", "title", "xml"):
            self._hidden = opens
        elif tag in ("td", "th") and opens and not self._line_breaks:
            self._pieces.append("\t")
        elif tag in _LINE_TAGS or tag in _PARAGRAPH_TAGS:
            self._line_breaks = max(self._line_breaks, 1 if tag in _LINE_TAGS else 2)
        if tag == "pre":
            self._preformatted = opens
