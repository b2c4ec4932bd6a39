"""Parses an XMI file into its elements, with no type system yet."""

import re
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.xmi.markup import ILLEGAL, XMI, local_name, parse, type_name_of

SOFA, VIEW, NULL = "uima.cas.Sofa", "uima.cas.View", "uima.cas.NULL"
MAX_ELEMENTS = 4_000_000
MAX_ID_DIGITS = 10  # UIMA's ids have 32 bits
XCAS_ROOT = "CAS"
XCAS_MESSAGE = "It is XCAS, UIMA's older format, and not XMI. Have cTAKES write XMI instead."

_ID = f"{XMI} id"
_XML_1_1 = re.compile(rb"""(\xef\xbb\xbf)?<\?xml\s+version=["']1\.1""")
_CHARACTER_REFERENCE = re.compile(rb"&#(?:x0*([0-9a-fA-F]{1,2})|0*([0-9]{1,2}));")  # as in "&#xC;" or "&#12;"
# Unicode keeps these 32 code points for a program's internal use.
_STAND_INS = 0xFDD0
_FROM_STAND_INS = {_STAND_INS + code: code for code in range(32)}


@dataclass(slots=True)
class Element:
    """`values` has a string for each attribute, and a list of strings for each feature that came as child elements."""

    type_name: str
    number: int
    values: dict[str, Any]


def parse_elements(data: bytes) -> list[Element]:
    if data.count(b"<") > MAX_ELEMENTS:
        raise OcpipeError(f"It has more elements than the limit of {MAX_ELEMENTS:,}.")
    root = _parse_xml_1_1(data) if _XML_1_1.match(data) else parse(data)
    if root.tag != f"{XMI} XMI":
        raise OcpipeError(XCAS_MESSAGE if root.tag == XCAS_ROOT else "It is not XMI: its root element is not xmi:XMI.")
    elements = []
    for position, node in enumerate(root, 1):
        type_name, values = type_name_of(node.tag), node.attrib
        if type_name == NULL or node.tag.startswith(XMI):
            continue
        number = values.pop(_ID, "0" if type_name == VIEW else "")
        if not (number.isdecimal() and len(number) <= MAX_ID_DIGITS):
            raise OcpipeError(f"Its element number {position} has no numeric xmi:id, as UIMA's have.")
        elements.append(Element(type_name, int(number), values | _lists(node) if len(node) else values))
    return elements


def _lists(node: ElementTree.Element) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for child in node:
        if len(child):
            raise OcpipeError("Its elements are nested deeper than the three levels of UIMA's XMI.")
        item = child.get("href", "").removeprefix("#") + (child.text or "")
        lists.setdefault(local_name(child.tag), []).append(item)
    if lists.keys() & node.attrib:
        raise OcpipeError("One of its features is given both as an attribute and as an element.")
    return lists


def _parse_xml_1_1(data: bytes) -> ElementTree.Element:
    """Parses XML 1.1, as INCEpTION can write it, by hiding its control characters from a parser of 1.0."""
    root = parse(_CHARACTER_REFERENCE.sub(_stand_in, data))
    for node in root.iter():
        node.attrib = {name: value.translate(_FROM_STAND_INS) for name, value in node.items()}
        node.text = node.text and node.text.translate(_FROM_STAND_INS)
    return root


def _stand_in(reference: re.Match[bytes]) -> bytes:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return b"&#%d;" % (_STAND_INS + code) if ILLEGAL.match(chr(code)) else reference[0]
