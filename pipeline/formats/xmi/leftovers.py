"""ocpipe's annotations for which cTAKES has no type, such as values and cues, as plain data and back."""

from collections.abc import Container, Iterable
from typing import Any

from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.formats.xmi.ctakes_types import core_name
from ocpipe.pipeline.formats.xmi.layout import STRUCTURES, Slot, items_of, layout_of
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import short_name

_IN_CORE_FORM = (own.FRAME, own.SPAN)


def pack_leftovers(document: Document) -> list[dict[str, Any]]:
    """A reference is the number of another of these, or else the address of an annotation that the file holds."""
    elements = set(map(id, _elements_of_frames(document)))
    rest = [
        structure
        for name, index in sorted(document.cas._current_view.type_index.items())
        if name.startswith(own.PREFIX) and name not in (*_IN_CORE_FORM, own.KEPT)
        for structure in index
        if id(structure) not in elements
    ]
    references: dict[int, Any] = {id(structure): number for number, structure in enumerate(rest)}
    if rest:
        references |= {id(annotation): address for address, annotation in _addresses(document, references).items()}
    return [_pack(structure, references) for structure in rest]


def _pack(structure: Annotation, references: dict[int, Any]) -> dict[str, Any]:
    features: dict[str, Any] = {"type": structure.type.name}
    for _, name, _, primitive, item_type in _slots(structure):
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
    system = document.cas.typesystem
    targets: dict[Any, Annotation] = dict(_addresses(document))
    for number, features in enumerate(packed):
        if "begin" in features:
            targets[number] = document.add(features["type"], features["begin"], features["end"])
        else:
            targets[number] = document.new(features["type"])
            document.cas.add(targets[number])
    for number, features in enumerate(packed):
        structure = targets[number]
        for _, name, range_name, primitive, item_type in _slots(structure):
            if (value := features.get(name)) is None:
                continue
            if item_type:
                items = list(map(targets.get, value)) if item_type == STRUCTURES else value
                value = layout_of(system, range_name).make(elements=items)
            elif not primitive:
                value = targets.get(value)
            setattr(structure, name, value)


def _elements_of_frames(document: Document) -> list[Annotation]:
    return [element for frame in document.select(own.FRAME) for element in members(frame.frameElements)]


def _addresses(document: Document, left_out: Container[int] = ()) -> dict[str, Annotation]:
    """Each annotation that leftovers may refer to, by its kind, its span and its rank among equals."""
    findings = [each for each in document.select(ctakes.IDENTIFIED_ANNOTATION) if id(each) not in left_out]
    annotations = (*document.select(ctakes.SEGMENT), *findings, *_elements_of_frames(document))
    types = {annotation.type.name: annotation.type for annotation in annotations}
    kinds = {name: short_name(name if name in _IN_CORE_FORM else str(core_name(each))) for name, each in types.items()}
    addresses = {}
    ranks: dict[str, int] = {}
    for annotation in annotations:
        place = f"{kinds[annotation.type.name]} {annotation.begin} {annotation.end}"
        ranks[place] = rank = ranks.get(place, 0) + 1
        addresses[f"{place} {rank}"] = annotation
    return addresses
