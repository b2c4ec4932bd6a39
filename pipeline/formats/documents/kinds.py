"""Tells what a file or an attachment is from its first bytes."""

import re
from enum import Enum

from ocpipe.pipeline.text_files import stated_encoding

HEAD_BYTES = 16384


class Kind(Enum):
    """The value names the kind in a message."""

    HL7 = "an HL7 message"
    FHIR = "FHIR"
    CDA = "a CDA document"
    FORM = "an SDC form"
    PDF = "a PDF"
    WORD = "a Word document"
    HTML = "HTML"
    IMAGE = "an image"
    OTHER_XML = "FHIR or HL7 v2 in XML"


_BINARY = re.compile(
    rb"(?P<PDF>(?:\xef\xbb\xbf)?\s*%PDF-)|(?P<WORD>PK\x03\x04.*?word/)"
    rb"|(?P<IMAGE>\xff\xd8\xff|\x89PNG|II\*\0|MM\0\*|GIF8[79]a|.{128}DICM\x02\0)",
    re.DOTALL,
)
# Declarations and comments, up to the name of the root element. A DOCTYPE names it too.
BEFORE_XML_ROOT = r"(?:\s+|<\?.*?\?>|<!--.*?-->)*+<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?"
_TEXTUAL = re.compile(
    # A header segment names its own delimiters, as in MSH|^~\&|. A captured feed has \x0b before it.
    r"(?P<HL7>\s*+(?:MSH|FHS|BHS)(?P<bar>[^\w\s])[^\w\s]{2,6}?(?P=bar))"
    # Where keys are sorted, a long attachment comes before "resourceType".
    r'|(?P<FHIR>[\s\[]*+\{(?=\s*").*?(?:"resourceType"\s*:|"(?:attachment"\s*:|presentedForm"\s*:\s*\[)\s*\{\s*"contentType"))'
    rf"|{BEFORE_XML_ROOT}(?:"
    r"(?P<CDA>(?:(?<=DOCTYPE ).*?<)?ClinicalDocument\b)|"
    r"(?P<FORM>(?:SDCSubmissionPackage|SDCPackage|FormDesign)\b)|(?P<HTML>(?i:html)\b)"
    r"""|(?P<OTHER_XML>\w+\s[^>]*?xmlns(?::\w+)?=["'](?:http://hl7\.org/fhir|urn:hl7-org:v2xml)["']))""",
    re.DOTALL,
)


def kind_of(data: bytes) -> Kind | None:
    """Returns None for plain text, RTF and whatever is not known."""
    head = data[:HEAD_BYTES]
    if match := _BINARY.match(head):
        return Kind[str(match.lastgroup)]
    return kind_of_text(head.decode(stated_encoding(head, None), errors="replace"))


def kind_of_text(text: str) -> Kind | None:
    match = _TEXTUAL.match(text, 0, HEAD_BYTES)
    return Kind[str(match.lastgroup)] if match else None
