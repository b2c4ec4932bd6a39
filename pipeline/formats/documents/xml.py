"""Parses the XML of a clinical document."""

from xml.etree.ElementTree import Element

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.xmi.markup import local_name, parse

_MOST_TAGS = 2_000_000
_MOST_LEVELS = 100


def parse_document(data: bytes) -> Element:
    """Returns the root, with the namespaces taken off the tags. XML that could define entities is refused."""
    if data.count(b"<") > _MOST_TAGS:
        raise OcpipeError(f"The XML has more than the limit of {_MOST_TAGS:,} tags.")
    root = parse(data.lstrip())
    level = [root]
    for _ in range(_MOST_LEVELS):
        for element in level:
            element.tag = local_name(element.tag)
        level = [child for element in level for child in element]
    if level:
        raise OcpipeError(f"Its elements are nested deeper than the limit of {_MOST_LEVELS} levels.")
    return root
