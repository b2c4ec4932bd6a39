"""What reading and writing XML have in common: escapes, namespaces, and a parser that is safe on any input."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ocpipe.pipeline.errors import OcpipeError

XMI = "http://www.omg.org/XMI"
NO_NAMESPACE = "uima.noNamespace"
MAX_DEPTH = 50
_CHUNK_BYTES = 1 << 20
# XML 1.0 cannot carry these, even escaped.
ILLEGAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LEGAL_ASCII = bytes(code for code in range(128) if not ILLEGAL.match(chr(code)))
# A parser would turn a raw line break or tab inside an attribute into a space.
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


def escape(text: str) -> str:
    """Escapes text for XML. A character that XML cannot carry becomes a space, which keeps offsets."""
    for character, escaped in _ESCAPES.items():
        if character in text:
            text = text.replace(character, escaped)
    return text if text.isprintable() else ILLEGAL.sub(" ", text)


def illegal_characters(text: str) -> list[re.Match[str]]:
    """Returns the characters that XML cannot carry. Few notes have any, which is quicker to see than to search."""
    return [] if text.isascii() and not text.encode().translate(None, _LEGAL_ASCII) else list(ILLEGAL.finditer(text))


def namespace_of(package: str) -> str:
    return f"http:///{package.replace('.', '/')}.ecore"


def local_name(tag: str) -> str:
    """Drops the namespace of a tag as the parser gives it, such as "http:///uima/tcas.ecore Annotation"."""
    return tag.rpartition(" ")[2]


@lru_cache(maxsize=1024)
def type_name_of(tag: str) -> str:
    namespace, _, name = tag.rpartition(" ")
    package = namespace.removeprefix("http:///").removesuffix(".ecore").replace("/", ".")
    return name if package == NO_NAMESPACE else f"{package}.{name}"


def parse(data: bytes) -> Element:
    """Returns the root element. Refuses a DOCTYPE, and with it all entities: UIMA never writes one."""
    parser, tree = expat.ParserCreate(namespace_separator=" "), TreeBuilder()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_doctype
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = tree.start, tree.end, tree.data
    top = tree.start("file", {})
    try:
        for start in range(0, len(data), _CHUNK_BYTES):
            parser.Parse(data[start : start + _CHUNK_BYTES])
            if _depth_reached(top) > MAX_DEPTH:
                raise OcpipeError(f"Its elements are nested deeper than the limit of {MAX_DEPTH} levels.")
        parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = expat.errors.messages[error.code]
        if cause in (expat.errors.XML_ERROR_NO_ELEMENTS, expat.errors.XML_ERROR_UNCLOSED_TOKEN):
            raise OcpipeError("The XML ends too early: the file is empty or truncated.") from None
        raise OcpipeError(f"The XML is broken at line {error.lineno}, column {error.offset + 1}: {cause}.") from None
    except (LookupError, ValueError):
        raise OcpipeError("The XML is in an encoding that cannot be read. Save it as UTF-8.") from None
    return top[0]


def _depth_reached(node: Element) -> int:
    """Returns the depth of the element that was opened last."""
    depth = 0
    while len(node):
        node, depth = node[-1], depth + 1
    return depth


def _refuse_doctype(*_: object) -> None:
    raise OcpipeError("The XML has a DOCTYPE, which could define entities. Remove it.")
