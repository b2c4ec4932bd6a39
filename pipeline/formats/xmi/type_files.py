"""Reads and writes UIMA's type system files."""

from pathlib import Path
from xml.etree.ElementTree import Element

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.xmi.markup import local_name, parse
from ocpipe.pipeline.formats.xmi.types import INFERRED, Feature, TypeInfo, Types, check_name, merge
from ocpipe.pipeline.text_files import read_bytes

FILE_NAME = "TypeSystem.xml"
ROOT = "typeSystemDescription"
MAX_BYTES = 10_000_000
MAX_FEATURES = 500  # of one type


def read_types(path: Path) -> Types:
    """Reads a type system with its imports by location. Those by name need Java's class path, and are skipped."""
    types: Types = {}
    paths = [path.resolve()]
    for current in paths:  # grows as imports are met
        data = read_bytes(current, MAX_BYTES)
        try:
            root = _tree(data)
            types = merge(types, dict(map(_type, root.iterfind("types/typeDescription"))))
        except OcpipeError as error:
            raise OcpipeError(f"{current}: {error}") from None
        for location in root.iterfind("imports/import[@location]"):
            imported = (current.parent / location.attrib["location"]).resolve()
            if imported not in paths and imported.is_file():
                paths.append(imported)
    return types


def _tree(data: bytes) -> Element:
    root = parse(data)
    for element in root.iter():
        element.tag = local_name(element.tag)
    if root.tag != ROOT:
        raise OcpipeError(f"It is not a UIMA type system, whose root element is {ROOT}.")
    return root


def _type(element: Element) -> tuple[str, TypeInfo]:
    features = {
        check_name(_text(each, "name")): Feature(
            _text(each, "rangeTypeName"),
            _text(each, "elementType") or None,
            _text(each, "multipleReferencesAllowed") == "true",
            _text(each, "description") == INFERRED,
        )
        for each in element.iterfind("features/featureDescription")
    }
    if len(features) > MAX_FEATURES:
        raise OcpipeError(f"A type has more features than the limit of {MAX_FEATURES}.")
    info = TypeInfo(_text(element, "supertypeName"), features, _text(element, "description") == INFERRED)
    return check_name(_text(element, "name")), info


def _text(element: Element, child: str) -> str:
    return element.findtext(child, "").strip()


def types_xml(types: Types) -> str:
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', f'<{ROOT} xmlns="http://uima.apache.org/resourceSpecifier">']
    lines.append("  <types>")
    for name, info in sorted(types.items()):
        lines.append("    <typeDescription>")
        lines.append(f"      {_fields(name=name, description=INFERRED * info.inferred, supertypeName=info.supertype)}")
        lines.append("      <features>")
        for feature, (range_name, element, shared, inferred) in sorted(info.features.items()):
            fields = _fields(
                name=feature,
                description=INFERRED * inferred,
                rangeTypeName=range_name,
                elementType=element,
                multipleReferencesAllowed="true" * shared,
            )
            lines.append(f"        <featureDescription>{fields}</featureDescription>")
        lines += ["      </features>", "    </typeDescription>"]
    return "\n".join([*lines, "  </types>", f"</{ROOT}>\n"])


def _fields(**values: str | None) -> str:
    return "".join(f"<{tag}>{value}</{tag}>" for tag, value in values.items() if value)
