"""ocpipe's annotations in the core types of cTAKES, and back.

A frame is an IdentifiedAnnotation with its assertion, whose last concept names it, and a Predicate on the same span
with a SemanticRoleRelation to each element. A span is an IdentifiedAnnotation whose last concept is its label.
The rest, for which cTAKES has no type, is JSON in a Pair. Nothing relies on xmi:ids, which UIMA changes.
"""

import json
from collections import defaultdict, deque
from typing import Any

from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.formats.xmi.ctakes_types import core_typesystem
from ocpipe.pipeline.formats.xmi.identity import identity_of, restore_identity
from ocpipe.pipeline.formats.xmi.layout import items_of, linked_list
from ocpipe.pipeline.formats.xmi.leftovers import pack_leftovers, unpack_leftovers
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import DECLARED

PREDICATE = ctakes.PREFIX + "textsem.Predicate"
ARGUMENT = ctakes.PREFIX + "textsem.SemanticArgument"
ROLE_RELATION = ctakes.PREFIX + "textsem.SemanticRoleRelation"
PAIR = ctakes.PREFIX + "util.Pair"

# The types that stand as an IdentifiedAnnotation, and the feature that becomes the code of its last concept.
_NAMED_BY = {own.FRAME: "frame", own.SPAN: "label"}
_SHARED_FEATURES = [name for name in DECLARED[ctakes.IDENTIFIED_ANNOTATION].features if name != "ontologyConceptArr"]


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
    rest = identity_of(document) | {"annotations": pack_leftovers(document)}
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
        unpack_leftovers(document, rest["annotations"])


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
