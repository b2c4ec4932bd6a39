"""Gathers the text of a note from its parts: narrative, and attachments of any kind that can be read."""

import binascii
import codecs
import hashlib
import pickle
import re
from xml.etree.ElementTree import Element

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.documents.capped import convert
from ocpipe.pipeline.formats.documents.html import text_of_html
from ocpipe.pipeline.formats.documents.kinds import Kind, kind_of
from ocpipe.pipeline.formats.documents.xml import parse_document
from ocpipe.pipeline.formats.hospital.cda import Cda
from ocpipe.pipeline.formats.hospital.sdc_forms import text_of_form
from ocpipe.pipeline.formats.plain_text import is_binary, without_markup
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.text_files import decode, encodable

MOST_BYTES = 50_000_000  # of a document, a message or a resource
ONLY_A_URL = "The attachment is only a URL, which ocpipe never fetches. Export the document with its data."
_UNREADABLE = "The attachment is of a kind that ocpipe does not read. Export it as text, PDF, Word (.docx) or HTML."
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_NO_TEXT = re.compile("xml|json|pdf|word|image|zip", re.IGNORECASE)  # in a media type
_MOST_NESTED_DOCUMENTS = 3


class Content:
    """The parts of a note. PDF and Word, which are slow to read, are kept as they are for a worker to convert."""

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self._parts: list[str | tuple[Kind, bytes]] = []
        self._depth = 0

    def __bool__(self) -> bool:
        return bool(self._parts)

    def add_text(self, text: str) -> None:
        if text.strip():
            self._parts.append(encodable(text).strip("\n"))

    def add_document(self, data: bytes, media_type: str = "", named: Kind | None = None) -> None:
        """Adds a document by its content. Only if that says nothing is `media_type` or the `named` kind believed."""
        is_rtf = data.startswith(b"{\\rtf")
        kind = None if is_rtf else kind_of(data) or named or (Kind.HTML if "html" in media_type.lower() else None)
        match kind:
            case Kind.PDF | Kind.WORD:
                self._parts.append((kind, data))
            case Kind.CDA:
                self.add_cda(Cda(parse_document(data)))
            case Kind.FORM:
                self.add_text(text_of_form(parse_document(data)))
            case Kind.IMAGE:
                raise OcpipeError("The document is an image, without text. Run OCR on it first.")
            case Kind.HTML:
                self.add_text(text_of_html(self._decode(data, media_type + data[:2048].decode("latin-1"))))
            case None if is_rtf or not _NO_TEXT.search(media_type):
                self.add_text(without_markup(self._decode(data, media_type)))
            case _:
                raise OcpipeError(_UNREADABLE)

    def add_cda(self, cda: Cda) -> None:
        self._depth += 1
        if self._depth > _MOST_NESTED_DOCUMENTS:
            raise OcpipeError(f"Its documents are nested deeper than the limit of {_MOST_NESTED_DOCUMENTS} levels.")
        self.add_text(cda.narrative())
        if (body := cda.attachment()) is not None:
            self._add_cda_body(body)
        self._depth -= 1

    def digest(self) -> str:
        """Returns a short name for the content, for a note that has no other."""
        return hashlib.sha256(repr(self._parts).encode()).hexdigest()[:12]

    def fill(self, note: Note) -> None:
        if not self._parts:
            raise OcpipeError("The document holds no text.")
        if all(isinstance(part, str) for part in self._parts):
            note.text = "\n\n".join(map(str, self._parts))
        else:
            note.payload, note.load = pickle.dumps(self._parts, protocol=4), _convert_parts

    def _add_cda_body(self, body: Element) -> None:
        text = "".join(body.itertext())
        if not text.strip() and body.find("reference") is not None:
            raise OcpipeError(ONLY_A_URL)
        if body.get("compression"):
            raise OcpipeError("The CDA document's body is compressed. Export it without compression.")
        if body.get("representation") == "B64":
            self.add_document(from_base64(text), body.get("mediaType", ""))
        else:
            self.add_text(without_markup(text))

    def _decode(self, data: bytes, declaration: str) -> str:
        if is_binary(data[:4096].decode("latin-1")) and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise OcpipeError(_UNREADABLE)
        declared = _CHARSET.search(declaration)
        return decode_as_declared(data, declared[1] if declared else "", self._encoding)


def decode_as_declared(data: bytes, declared: str, encoding: str | None) -> str:
    """Decodes by the user's `encoding`, or else as UTF-8, or else as `declared`, which is often out of date."""
    if encoding is None and declared:
        try:
            return data.decode("utf-8-sig")
        except UnicodeError:
            encoding = _codec(declared)
    return decode(data, encoding)


def from_base64(encoded: str) -> bytes:
    """Decodes base64. It allows line breaks and missing padding, but no other stray character."""
    compact = "".join(encoded.split()).rstrip("=").replace("-", "+").replace("_", "/")
    try:
        return binascii.a2b_base64(compact + "=" * (-len(compact) % 4), strict_mode=True)
    except ValueError:
        raise OcpipeError("The attachment's base64 is damaged or cut short. Export it again.") from None


def _codec(declared: str) -> str | None:
    try:
        b"a".decode(declared, "ignore")  # also refuses a codec that is none for text, such as zlib
    except (LookupError, ValueError):
        return None
    name = codecs.lookup(declared).name
    # Senders that name Latin-1 use the dashes and quotation marks of Windows.
    return {"utf-8": None, "ascii": None, "iso8859-1": "windows-1252"}.get(name, name)


def _convert_parts(note: Note) -> Document:
    parts = pickle.loads(note.payload)  # made by `fill`, and never stored
    try:
        return Document("\n\n".join(part if isinstance(part, str) else convert(*part) for part in parts))
    except OcpipeError as error:
        raise OcpipeError(f"{note.origin}: {error}") from None
