"""Sees that a note is plain text: RTF and HTML are converted, and binary documents refused."""

import re
from collections import Counter
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.documents.kinds import Kind, kind_of_text
from ocpipe.pipeline.note import Note

_BINARY_STARTS = {
    "a PDF": re.compile("%PDF-|JVBERi0"),  # also in base64
    "a workbook, a Word document or an archive": re.compile("PK\x03\x04|\xd0\xcf\x11\xe0|\x1f[\x8b‹]\x08"),
    "binary data in hexadecimal": re.compile(r"(?:0x|\\x)[0-9A-Fa-f]{32}"),  # as SQL Server and PostgreSQL export it
}
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")
_WIDE = re.compile("(?:[^\0]\0){8}")  # UTF-16 that was read a byte at a time
_RTF = re.compile(r"\s*\{\\rtf")
# A whole page, or a cell such as "<p>No mass.</p>". Other tags in plain text are text.
_HTML_PAGE = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|body)\b", re.IGNORECASE)
_HTML_START = re.compile(r"\s*<(?:div|p|table|pre|span|font|h\d)[\s>]", re.IGNORECASE)
_BREAK_TAG = re.compile("<(?:br|BR) ?/?>")
_STRUCK = re.compile(
    r"<(s|strike|del|span(?= [^<>]{0,200}line-through))(?: [^<>]{0,200})?>(?:(?!<\1[ >]).)*?</\1>",
    re.IGNORECASE | re.DOTALL,
)
_NOT_LINE_END = re.compile(r"[^\r\n]")
# Each holds its own patient, date and corrections, which only its reader can apply.
_MESSAGES = (Kind.HL7, Kind.FHIR, Kind.CDA, Kind.FORM, Kind.OTHER_XML)


def refuse_binary(start: str, path: Path) -> None:
    """Raises OcpipeError if a file's first characters show that it is no text."""
    if kind := _binary_document(start):
        raise OcpipeError(f"{path} is {kind}, not plain text. Give it its own extension, or save it as text.")
    if is_binary(start):
        encoding = "utf-16-be" if start[0] == "\0" else "utf-16-le"
        raise OcpipeError(f"{path} is not text. If it is UTF-16 without a byte order mark, give --encoding {encoding}.")


def is_binary(start: str) -> bool:
    """Tells binary data from text. A note has few control characters; random bytes have one in ten."""
    sample = start[:4096]
    controls = len(_CONTROL.findall(sample))
    return controls >= 4 and controls > len(sample) / 20 and controls > 3 * sample.count(" ")


def make_plain(note: Note, notices: Counter[str]) -> None:
    """Turns the note into plain text, or fails it. Markup would make a negation reach too far or not at all."""
    if kind := _binary_document(note.text):
        note.problem = f"{note.origin}: the text is {kind}. Export the note as text."
    elif _WIDE.match(note.text):
        note.problem = f"{note.origin}: the text is UTF-16 without a byte order mark. Give --encoding utf-16-le."
    elif "\0" in note.text and _WIDE.search(note.text):  # as some programs extract it from a PDF
        note.text = note.text.replace("\0", "")
        notices["Notes with a NUL between their letters were read without the NULs, which offsets do not count"] += 1
    elif (message := kind_of_text(note.text)) in _MESSAGES:
        note.problem = f"{note.origin}: the text is {message.value}. Save it as a file of its own, and give that."
    else:
        try:
            text = without_markup(note.text)
        except OcpipeError as error:
            note.problem = f"{note.origin}: {error}"
            return
        if text != note.text:
            note.text = text
            notices["Notes in RTF or HTML were read as plain text, and their offsets count that text"] += 1


def without_markup(text: str) -> str:
    """Returns RTF and HTML as plain text. In other text only a few tags are acted on, and no offset moves."""
    if _RTF.match(text):
        from ocpipe.pipeline.formats.documents.rtf import text_of_rtf

        return text_of_rtf(text)
    if "<" not in text:
        return text
    if _HTML_PAGE.match(text) or (_HTML_START.match(text) and "</" in text):
        from ocpipe.pipeline.formats.documents.html import text_of_html

        return text_of_html(text)
    if "\n" not in text:  # plain text whose line ends were replaced
        text = _BREAK_TAG.sub(lambda tag: "\n".rjust(len(tag[0])), text)
    return _STRUCK.sub(lambda struck: _NOT_LINE_END.sub(" ", struck[0]), text)


def _binary_document(text: str) -> str | None:
    return next((kind for kind, start in _BINARY_STARTS.items() if start.match(text)), None)
