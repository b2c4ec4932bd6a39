"""Parses an XMI file into its elements, with no type system yet."""

import re
from dataclasses import dataclass
from functools import lru_cache

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.xmi.markup import ILLEGAL, XMI, parse, type_name_of

SOFA, VIEW, NULL = "uima.cas.Sofa", "uima.cas.View", "uima.cas.NULL"
MAX_ELEMENTS = 4_000_000
XCAS_MESSAGE = "It is XCAS, UIMA's older format, and not XMI. Have cTAKES write XMI instead."

_ID = f"{XMI} id"
_XML_1_1 = re.compile(rb"""(\xef\xbb\xbf)?<\?xml\s+version=["']1\.1""")
_CHARACTER_REFERENCE = re.compile(rb"&#(?:x0*([0-9a-fA-F]{1,2})|0*([0-9]{1,2}));")
# Unicode keeps these 32 code points for a program's internal use.
_STAND_INS = 0xFDD0
_FROM_STAND_INS = {_STAND_INS + code: code for code in range(32)}


@dataclass(slots=True)
class Element:
    """`values` has a string for each attribute, and a list for each feature that came as child elements."""

    type_name: str
    number: int
    values: dict[str, str | list[str]]


def parse_elements(data: bytes) -> list[Element]:
    if data.count(b"<") > MAX_ELEMENTS:
        raise OcpipeError(f"It has more elements than the limit of {MAX_ELEMENTS:,}.")
    # XML 1.1, which INCEpTION can write, may hold control characters. The parser knows only 1.0.
    has_controls = _XML_1_1.match(data)
    collector = _Collector()
    parse(
        _CHARACTER_REFERENCE.sub(_stand_in, data) if has_controls else data,
        collector.start,
        collector.end,
        collector.characters,
    )
    for element in collector.elements if has_controls else ():
        for name, value in element.values.items():
            if isinstance(value, str):
                element.values[name] = value.translate(_FROM_STAND_INS)
            else:
                value[:] = [item.translate(_FROM_STAND_INS) for item in value]
    return collector.elements


def _stand_in(reference: re.Match[bytes]) -> bytes:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return b"&#%d;" % (_STAND_INS + code) if ILLEGAL.match(chr(code)) else reference[0]


_type_name = lru_cache(maxsize=1024)(type_name_of)


class _Collector:
    def __init__(self) -> None:
        self.elements: list[Element] = []
        self._depth = 0
        self._values: dict[str, str | list[str]] = {}
        self._text: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth == 2:
            self._values = dict(attributes)
            self._structure(tag)
        elif self._depth == 3:
            self._text = [attributes.get("href", "").removeprefix("#")]
        elif self._depth > 3:
            raise OcpipeError("Its elements are nested deeper than the three levels of UIMA's XMI.")
        elif tag == "CAS":
            raise OcpipeError(XCAS_MESSAGE)
        elif tag != f"{XMI} XMI":
            raise OcpipeError("It is not XMI: its root element is not xmi:XMI.")

    def _structure(self, tag: str) -> None:
        type_name = _type_name(tag)
        number = str(self._values.pop(_ID, "0" if type_name == VIEW else ""))
        if tag.startswith(XMI) or type_name == NULL:
            return
        if not (number.isdecimal() and len(number) < 11):
            raise OcpipeError(f"Its element number {len(self.elements) + 1} has no numeric xmi:id, as UIMA's have.")
        self.elements.append(Element(type_name, int(number), self._values))

    def characters(self, text: str) -> None:
        if self._depth == 3:
            self._text.append(text)

    def end(self, tag: str) -> None:
        if self._depth == 3:
            items = self._values.setdefault(tag.rpartition(" ")[2], [])
            if isinstance(items, str):
                raise OcpipeError("One of its features is given both as an attribute and as an element.")
            items.append("".join(self._text))
        self._depth -= 1
