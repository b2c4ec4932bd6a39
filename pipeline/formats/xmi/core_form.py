"""ocpipe's annotations in the core types of cTAKES, and back.

A frame is an IdentifiedAnnotation with its assertion, whose last concept names it, and a Predicate on the same span
with a SemanticRoleRelation to each element. A span is an IdentifiedAnnotation whose last concept is its label.
The rest, for which cTAKES has no type, is JSON in a Pair. Nothing relies on xmi:ids, which UIMA changes.
"""

from __future__ import annotations

import json
from collections import defaultdict, deque
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.formats.xmi import types
from ocpipe.pipeline.formats.xmi.ctakes_types import ctakes_types
from ocpipe.pipeline.formats.xmi.identity import identity_of, restore_identity
from ocpipe.pipeline.formats.xmi.layout import STRUCTURES, Slot, items_of, layout_of, linked_list
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import DECLARED, TOP

if TYPE_CHECKING:
    from cassis import TypeSystem

PREDICATE = ctakes.PREFIX + "textsem.Predicate"
ARGUMENT = ctakes.PREFIX + "textsem.SemanticArgument"
ROLE_RELATION = ctakes.PREFIX + "textsem.SemanticRoleRelation"
PAIR = ctakes.PREFIX + "util.Pair"

# The types that stand as an IdentifiedAnnotation, and the feature that becomes the code of its last concept.
_NAMED_BY = {own.FRAME: "frame", own.SPAN: "label"}
_SHARED_FEATURES = [name for name in DECLARED[ctakes.IDENTIFIED_ANNOTATION].features if name != "ontologyConceptArr"]


@cache
def core_typesystem() -> TypeSystem:
    return types.to_cassis(ctakes_types(as_in_4_0=True))


def to_core(document: Document) -> list[Annotation]:
    """What stands for the document's own annotations and its identity. The document stays as it is."""
    new = core_typesystem().get_type
    standing = [new(ctakes.DOCUMENT_ID)(documentID=document.note_id)]
    for type_name, feature in _NAMED_BY.items():
        for annotation in document.select(type_name):
            name = new(ctakes.ONTOLOGY_CONCEPT)(codingScheme=type_name, code=getattr(annotation, feature))
            concepts = [*members(annotation.ontologyConceptArr), name]
            standing.append(new(ctakes.IDENTIFIED_ANNOTATION)(ontologyConceptArr=concepts, **_shared(annotation)))
    for frame in document.select(own.FRAME):
        predicate = new(PREDICATE)(begin=frame.begin, end=frame.end, frameSet=frame.frame)
        standing.append(predicate)
        relations = []
        for element in members(frame.frameElements):
            argument = new(ARGUMENT)(begin=element.begin, end=element.end, label=element.role)
            argument.relation = new(ROLE_RELATION)(category=element.role, predicate=predicate, argument=argument)
            relations.append(argument.relation)
            standing += [argument, argument.relation]
        predicate.relations = None if frame.frameElements is None else linked_list(core_typesystem(), relations)
    rest = identity_of(document) | {"annotations": _pack_rest(document)}
    return [*standing, new(PAIR)(attribute=own.NOTE, value=json.dumps(rest, separators=(",", ":")))]


def from_core(document: Document) -> None:
    """Undoes `to_core`, if this is its work."""
    if not document.cas.typesystem.contains_type(PAIR):
        return
    if pair := next((pair for pair in document.select(PAIR) if pair.attribute == own.NOTE), None):
        rest = json.loads(pair.value)
        restore_identity(document, rest)
        document.cas.remove(pair)
        _restore_named(document)
        _restore_elements(document)
        _unpack_rest(document, rest["annotations"])


def _shared(annotation: Annotation) -> dict[str, Any]:
    return {name: getattr(annotation, name) for name in ("begin", "end", *_SHARED_FEATURES)}


def _restore_named(document: Document) -> None:
    for standing in document.select(ctakes.IDENTIFIED_ANNOTATION):
        *concepts, name = members(standing.ontologyConceptArr) or [None]
        if name is not None and name.codingScheme in _NAMED_BY:
            document.cas.remove(standing)
            features = _shared(standing) | {_NAMED_BY[name.codingScheme]: name.code}
            features["ontologyConceptArr"] = document.array(concepts) if concepts else None
            document.add(name.codingScheme, features.pop("begin"), features.pop("end"), **features)


def _restore_elements(document: Document) -> None:
    predicates: defaultdict[tuple[int, int, str], deque[Annotation]] = defaultdict(deque)
    for predicate in document.select(PREDICATE):
        predicates[predicate.begin, predicate.end, predicate.frameSet].append(predicate)
    for frame in document.select(own.FRAME):
        if not (matching := predicates[frame.begin, frame.end, frame.frame]):
            continue
        document.cas.remove(predicate := matching.popleft())
        elements = []
        for relation in items_of(predicate.relations):
            argument = relation.argument
            elements.append(document.add(own.FRAME_ELEMENT, argument.begin, argument.end, role=argument.label))
            document.cas.remove(relation)
            document.cas.remove(argument)
        frame.frameElements = None if predicate.relations is None else document.array(elements)


def _pack_rest(document: Document) -> list[dict[str, Any]]:
    """A reference is the number of another of these, or else the address of an annotation that the file holds."""
    elements = {id(element) for frame in document.select(own.FRAME) for element in members(frame.frameElements)}
    rest = [
        structure
        for name, index in sorted(document.cas._current_view.type_index.items())
        if name.startswith(own.PREFIX) and name not in (*_NAMED_BY, own.KEPT)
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


def _unpack_rest(document: Document, packed: list[dict[str, Any]]) -> None:
    system = document.cas.typesystem
    targets: dict[Any, Annotation] = dict(_addresses(document, {}))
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


def _addresses(document: Document, left_out: dict[int, Any]) -> dict[str, Annotation]:
    """Each annotation that own ones may refer to, by its kind, its span and its rank among equals."""
    addresses = {}
    ranks: defaultdict[str, int] = defaultdict(int)
    elements = [element for frame in document.select(own.FRAME) for element in members(frame.frameElements)]
    findings = [each for each in document.select(ctakes.IDENTIFIED_ANNOTATION) if id(each) not in left_out]
    for annotation in (*document.select(ctakes.SEGMENT), *findings, *elements):
        name = annotation.type.name
        place = f"{(name if name in _NAMED_BY else core_name(annotation.type))} {annotation.begin} {annotation.end}"
        ranks[place] += 1
        addresses[f"{place.rpartition('.')[2]} {ranks[place]}"] = annotation
    return addresses


def core_name(uima_type: Any) -> str | None:
    """The nearest type that every cTAKES since 4.0 knows, if that says more than TOP."""
    while not core_typesystem().contains_type(uima_type.name, match_exactly=True):
        uima_type = uima_type.supertype
    return None if uima_type.name in (TOP, types.ANNOTATION_BASE) else str(uima_type.name)
