"""ocpipe's annotations in the core types of cTAKES, and back.

A frame or an event is an IdentifiedAnnotation with its assertion, whose last concept names it, and a Predicate on the
same span with a SemanticRoleRelation to each element. A span is an IdentifiedAnnotation whose last concept is its
label. The rest, for which cTAKES has no type, is JSON in a Pair. Nothing relies on xmi:ids, which UIMA changes.
"""

import json
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any

from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.formats.xmi.core_metadata import metadata_of
from ocpipe.pipeline.formats.xmi.core_segments import Placed, place_segments
from ocpipe.pipeline.formats.xmi.ctakes_types import core_typesystem
from ocpipe.pipeline.formats.xmi.identity import identity_of, restore_identity
from ocpipe.pipeline.formats.xmi.layout import items_of, linked_list
from ocpipe.pipeline.formats.xmi.leftovers import NAMED_BY, pack_leftovers, unpack_leftovers
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import DECLARED
from ocpipe.typesystem.frame_kinds import FRAME_KINDS

PREDICATE = ctakes.PREFIX + "textsem.Predicate"
ARGUMENT = ctakes.PREFIX + "textsem.SemanticArgument"
ROLE_RELATION = ctakes.PREFIX + "textsem.SemanticRoleRelation"
PAIR = ctakes.PREFIX + "util.Pair"
# `to_core` stands in for these as well as for ocpipe's own types. Much real output has "/tmp" as its DocumentID.
REPLACED_TYPES = (ctakes.SEGMENT, ctakes.DOCUMENT_ID, ctakes.DOCUMENT_ID_PREFIX, ctakes.METADATA, ctakes.SOURCE_DATA)

_SHARED_FEATURES = [name for name in DECLARED[ctakes.IDENTIFIED_ANNOTATION].features if name != "ontologyConceptArr"]


def to_core(document: Document) -> list[Annotation]:
    """Returns what stands for the document's own annotations, segments and identity. The document stays as it is."""
    new = core_typesystem().get_type
    placed = place_segments(document)
    stand_ins = [*metadata_of(document), *map(_segment, placed), *_named(document)]
    for kind in FRAME_KINDS:
        for frame in document.select(kind.frame_type):
            stand_ins += _predicate(frame)
    moved = [[begin, end, segment and segment.begin, segment and segment.end] for segment, begin, end in placed]
    rest = identity_of(document) | {"annotations": pack_leftovers(document)}
    rest["movedSegments"] = [offsets for offsets in moved if offsets[:2] != offsets[2:]]
    return [*stand_ins, new(PAIR)(attribute=own.NOTE, value=json.dumps(rest, separators=(",", ":")))]


def from_core(document: Document) -> None:
    """Undoes `to_core`, if the document came from it."""
    if not document.cas.typesystem.contains_type(PAIR):
        return
    if pair := next((pair for pair in document.select(PAIR) if pair.attribute == own.NOTE), None):
        rest = json.loads(pair.value)
        restore_identity(document, rest)
        document.cas.remove(pair)
        _restore_segments(document, rest.get("movedSegments", ()))
        _restore_named(document)
        _restore_elements(document)
        unpack_leftovers(document, rest["annotations"])


def _segment(placed: Placed) -> Annotation:
    segment, begin, end = placed
    name, title = (segment.id, segment.preferredText) if segment else (ctakes.SIMPLE_SEGMENT, None)
    return core_typesystem().get_type(ctakes.SEGMENT)(begin=begin, end=end, id=name, preferredText=title)


def _named(document: Document) -> Iterator[Annotation]:
    new = core_typesystem().get_type
    for type_name, feature in NAMED_BY.items():
        for annotation in document.select(type_name):
            name = new(ctakes.ONTOLOGY_CONCEPT)(codingScheme=type_name, code=getattr(annotation, feature))
            concepts = [*members(annotation.ontologyConceptArr), name]
            yield new(ctakes.IDENTIFIED_ANNOTATION)(ontologyConceptArr=concepts, **_shared(annotation))


def _predicate(frame: Annotation) -> list[Annotation]:
    """Returns the frame's Predicate, followed by its arguments and their relations."""
    new = core_typesystem().get_type
    predicate = new(PREDICATE)(begin=frame.begin, end=frame.end, frameSet=frame.frame)
    stand_ins, relations = [predicate], []
    for element in members(frame.frameElements):
        argument = new(ARGUMENT)(begin=element.begin, end=element.end, label=element.role)
        argument.relation = new(ROLE_RELATION)(category=element.role, predicate=predicate, argument=argument)
        relations.append(argument.relation)
        stand_ins += [argument, argument.relation]
    predicate.relations = None if frame.frameElements is None else linked_list(core_typesystem(), relations)
    return stand_ins


def _shared(annotation: Annotation) -> dict[str, Any]:
    return {name: getattr(annotation, name) for name in ("begin", "end", *_SHARED_FEATURES)}


def _restore_segments(document: Document, moved: list[list[Any]]) -> None:
    """Moves segments back. Each of `moved` has the offsets in the file, then the true ones, or nulls to remove it."""
    by_span: defaultdict[tuple[int, int], deque[Annotation]] = defaultdict(deque)
    for segment in document.select(ctakes.SEGMENT):
        by_span[segment.begin, segment.end].append(segment)
    for first, last, begin, end in moved:
        if by_span[first, last]:
            document.cas.remove(segment := by_span[first, last].popleft())
            if begin is not None:
                document.add(ctakes.SEGMENT, begin, end, id=segment.id, preferredText=segment.preferredText)


def _restore_named(document: Document) -> None:
    for stand_in in document.select(ctakes.IDENTIFIED_ANNOTATION):
        *concepts, name = members(stand_in.ontologyConceptArr) or [None]
        if name is not None and name.codingScheme in NAMED_BY:
            document.cas.remove(stand_in)
            features = _shared(stand_in) | {NAMED_BY[name.codingScheme]: name.code}
            features["ontologyConceptArr"] = document.array(concepts) if concepts else None
            document.add(name.codingScheme, features.pop("begin"), features.pop("end"), **features)


def _restore_elements(document: Document) -> None:
    predicates: defaultdict[tuple[int, int, str], deque[Annotation]] = defaultdict(deque)
    for predicate in document.select(PREDICATE):
        predicates[predicate.begin, predicate.end, predicate.frameSet].append(predicate)
    for kind in FRAME_KINDS:
        for frame in document.select(kind.frame_type):
            if matching := predicates[frame.begin, frame.end, frame.frame]:
                frame.frameElements = _take_elements(document, matching.popleft(), kind.element_type)


def _take_elements(document: Document, predicate: Annotation, element_type: str) -> Annotation | None:
    """Removes a Predicate with its arguments, and returns these as a frame's elements."""
    document.cas.remove(predicate)
    elements = []
    for relation in items_of(predicate.relations):
        argument = relation.argument
        elements.append(document.add(element_type, argument.begin, argument.end, role=argument.label))
        document.cas.remove(relation)
        document.cas.remove(argument)
    return None if predicate.relations is None else document.array(elements)
