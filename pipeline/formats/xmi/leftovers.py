"""ocpipe's annotations for which cTAKES has no type, such as values and cues, as plain data and back."""

from collections.abc import Container, Iterable
from typing import Any

from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.formats.xmi.ctakes_types import core_name
from ocpipe.pipeline.formats.xmi.layout import STRUCTURES, Slot, items_of, layout_of
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import DECLARED, short_name
from ocpipe.typesystem.frame_kinds import FRAME_KINDS

# The types that stand as an IdentifiedAnnotation, and the feature that becomes the code of its last concept.
NAMED_BY = {**{kind.frame_type: "frame" for kind in FRAME_KINDS}, own.SPAN: "label"}
# What an event and its elements have beyond that form.
_ADDITIONS = {
    type_name: DECLARED[type_name].features.keys() - {"frame", "frameElements", "role"}
    for type_name in (own.EVENT, own.EVENT_ELEMENT)
}
_ADDRESS = "@"  # no feature has this name


def pack_leftovers(document: Document) -> list[dict[str, Any]]:
    """Returns whole structures, each with its type, and then additions to annotations that the file holds.

    A reference is the number of one of those structures, or else the address of an annotation that the file holds.
    """
    elements = set(map(id, _elements_of_frames(document)))
    rest = [
        structure
        for name, index in sorted(document.cas._current_view.type_index.items())
        if name.startswith(own.PREFIX) and name not in (*NAMED_BY, own.KEPT)
        for structure in index
        if id(structure) not in elements
    ]
    references: dict[int, Any] = {id(structure): number for number, structure in enumerate(rest)}
    addresses = _addresses(document, references)
    references |= {id(annotation): address for address, annotation in addresses.items()}
    packed = [{"type": structure.type.name, **_pack(structure, _slots(structure), references)} for structure in rest]
    for address, annotation in addresses.items():
        if names := _ADDITIONS.get(annotation.type.name):
            additions = _pack(annotation, (slot for slot in _slots(annotation) if slot.field in names), references)
            packed += [{_ADDRESS: address, **additions}] if additions else []
    return packed


def _pack(structure: Annotation, slots: Iterable[Slot], references: dict[int, Any]) -> dict[str, Any]:
    features: dict[str, Any] = {}
    for _, name, _, primitive, item_type in slots:
        if name == "sofa" or (value := getattr(structure, name)) is None:
            continue
        if primitive:
            features[name] = value.item() if hasattr(value, "item") else value  # NumPy's numbers
        elif item_type == STRUCTURES:
            features[name] = [references.get(id(item)) for item in items_of(value)]
        else:
            features[name] = list(items_of(value)) if item_type else references.get(id(value))
    return features


def _slots(structure: Annotation) -> Iterable[Slot]:
    return layout_of(structure.type.typesystem, structure.type.name).slots.values()


def unpack_leftovers(document: Document, packed: list[dict[str, Any]]) -> None:
    targets: dict[Any, Annotation] = dict(_addresses(document))
    for number, features in enumerate(packed):
        if _ADDRESS in features:
            targets[number] = targets.get(features[_ADDRESS])
        elif "begin" in features:
            targets[number] = document.add(features["type"], features["begin"], features["end"])
        else:
            targets[number] = document.new(features["type"])
            document.cas.add(targets[number])
    for number, features in enumerate(packed):
        if targets[number] is not None:  # another program may have removed an event
            _unpack(targets[number], features, targets)


def _unpack(structure: Annotation, features: dict[str, Any], targets: dict[Any, Annotation]) -> None:
    for _, name, range_name, primitive, item_type in _slots(structure):
        if (value := features.get(name)) is None:
            continue
        if item_type:
            items = list(map(targets.get, value)) if item_type == STRUCTURES else value
            value = layout_of(structure.type.typesystem, range_name).make(elements=items)
        elif not primitive:
            value = targets.get(value)
        setattr(structure, name, value)


def _elements_of_frames(document: Document) -> list[Annotation]:
    frames = (frame for kind in FRAME_KINDS for frame in document.select(kind.frame_type))
    return [element for frame in frames for element in members(frame.frameElements)]


def _addresses(document: Document, left_out: Container[int] = ()) -> dict[str, Annotation]:
    """Returns each annotation that leftovers may refer to, by its kind, its span and its rank among equals."""
    findings = [each for each in document.select(ctakes.IDENTIFIED_ANNOTATION) if id(each) not in left_out]
    annotations = (*document.select(ctakes.SEGMENT), *findings, *_elements_of_frames(document))
    types = {annotation.type.name: annotation.type for annotation in annotations}
    kinds = {name: short_name(name if name in NAMED_BY else str(core_name(each))) for name, each in types.items()}
    addresses = {}
    ranks: dict[str, int] = {}
    for annotation in annotations:
        place = f"{kinds[annotation.type.name]} {annotation.begin} {annotation.end}"
        ranks[place] = rank = ranks.get(place, 0) + 1
        addresses[f"{place} {rank}"] = annotation
    return addresses
