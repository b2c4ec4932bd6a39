"""How the features of a type stand in an XMI element, worked out once for the reader and the writer."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from ocpipe.pipeline.document import Annotation
from ocpipe.pipeline.formats.xmi.types import ANNOTATION_BASE, INFERRED, xml_name
from ocpipe.typesystem.declaration import ANNOTATION, BOOLEAN, DOUBLE, FLOAT, INTEGER, LONG, STRING

if TYPE_CHECKING:
    from cassis import TypeSystem

BYTE, SHORT = "uima.cas.Byte", "uima.cas.Short"
_PRIMITIVES = (STRING, BOOLEAN, BYTE, SHORT, INTEGER, LONG, FLOAT, DOUBLE)
STRUCTURES = "uima.cas.FS"  # what an FSArray or an FSList holds
# What Python raises where a value is not of its feature's type.
MISFIT = (TypeError, ValueError, KeyError, AttributeError, OverflowError)


class Slot(NamedTuple):
    """A feature under its `name` in XMI and its `field` in Python.

    It has a `primitive` value, or an array or list of `items` that is written inside its owner, or else a reference.
    """

    name: str
    field: str
    range: str
    primitive: str | None
    items: str | None


class Layout(NamedTuple):
    """`make` is the type's class. `slots` are in the order of their names, by which they are found.

    `inferred` names those that no type system declares.
    """

    make: Any
    has_sofa: bool
    has_offsets: bool
    slots: dict[str, Slot]
    inferred: list[str]


@lru_cache(maxsize=2048)
def layout_of(system: TypeSystem, type_name: str) -> Layout:
    uima_type = system.get_type(type_name)
    features = sorted(uima_type.all_features, key=attrgetter("name"))
    return Layout(
        type(uima_type()),
        system.subsumes(ANNOTATION_BASE, type_name),
        system.subsumes(ANNOTATION, type_name),
        {xml_name(feature): _slot(uima_type, feature) for feature in features},
        [xml_name(feature) for feature in features if feature.description == INFERRED],
    )


def _slot(owner: Any, feature: Any) -> Slot:
    range_type = feature.rangeType
    # A subtype of String is a string with a list of allowed values.
    names = (each.name for each in (range_type, range_type.supertype) if each)
    primitive = next((name for name in names if name in _PRIMITIVES), None)
    return Slot(xml_name(feature), feature.name, range_type.name, primitive, _item_type(owner, feature))


def _item_type(owner: Any, feature: Any) -> str | None:
    if owner.supertype.name == "uima.cas.ArrayBase":
        return str(owner.name.removesuffix("Array"))
    name: str = feature.rangeType.name
    if feature.multipleReferencesAllowed or not name.startswith("uima.cas.") or "Empty" in name:
        return None
    return name.removesuffix("Array").removesuffix("List") if name.endswith(("Array", "List")) else None


def items_of(collection: Any) -> Sequence[Any]:
    """Returns the items of an array, a UIMA list or a Python list."""
    if hasattr(collection, "elements"):
        return () if collection.elements is None else collection.elements
    if isinstance(collection, list | tuple):
        return collection
    heads = {}  # by node, since a damaged list may run in a circle
    while collection is not None and "NonEmpty" in collection.type.name and id(collection) not in heads:
        heads[id(collection)] = collection.head
        collection = collection.tail
    return list(heads.values())


def linked_list(system: TypeSystem, items: list[Any], item_type: str = STRUCTURES) -> Annotation:
    kind = item_type.rpartition(".")[2]
    node = layout_of(system, f"uima.cas.Empty{kind}List").make()
    for item in reversed(items):
        node = layout_of(system, f"uima.cas.NonEmpty{kind}List").make(head=item, tail=node)
    return node
