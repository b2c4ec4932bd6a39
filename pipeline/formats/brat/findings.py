"""Adds the lines of an .ann file to a document: frames, events, mentions, and links for all the rest."""

from collections import defaultdict
from string import digits
from typing import Any

from ocpipe.pipeline.document import Annotation, Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.brat import vocabulary
from ocpipe.pipeline.formats.brat.names import FrameName, Names, role_of
from ocpipe.pipeline.formats.brat.review import Review
from ocpipe.pipeline.formats.brat.side_file import Concepts, State
from ocpipe.pipeline.formats.brat.standoff import (
    ATTRIBUTE,
    EVENT,
    NORMALISATION,
    SPAN,
    Line,
    attributes_by_line,
    split_at_breaks,
)
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import INTEGER_ARRAY, STRING_ARRAY
from ocpipe.typesystem.finding_kinds import kinds_feature
from ocpipe.typesystem.frame_kinds import EVENTS, FRAMES, MODALITIES, FrameKind, modality_features


class Findings:
    def __init__(self, document: Document, lines: list[Line], names: Names, concepts: Concepts, review: Review) -> None:
        self._document = document
        self._lines = lines
        self._names = names
        self._concepts = concepts
        self._states = review.states
        self._marked_kinds = kinds_feature(review.marked_kinds)
        self._made: dict[Line, Annotation] = {}
        self._attributes = attributes_by_line(lines)
        self._events: defaultdict[Line, list[Line]] = defaultdict(list)
        for line in lines:
            if line.kind == EVENT:
                self._events[line.span].append(line)
        self._held_as_features: set[Line] = set()

    def add(self) -> None:
        lines = self._lines
        for line in filter(self._names.kind_of, lines):
            self._made[line] = self._made[line.span] = self._frame(line)
            self._mark_as_features(line)
        referred = {target for line in lines for target in line.targets}
        for line in lines:
            if line.kind != SPAN or line in self._made:
                continue
            if line.label in self._names.frames and line.label not in self._names.spans and line not in referred:
                self._notice("a frame's trigger without its E line was taken as deleted")
            else:
                self._made[line] = self._span(line)
        self._add_links([line for line in lines if line not in self._made and line.kind != SPAN])

    def _notice(self, message: str) -> None:
        self._document.notices.append(f"brat: {message}")

    def _annotate(self, type_name: str, line: Line, /, **features: Any) -> Annotation:
        begin, end = line.extent
        annotation = self._document.add(type_name, begin, end, **features)
        pieces = line.span.pieces
        if len(pieces) > 1 and pieces != split_at_breaks(self._document.text, begin, end):
            offsets = self._array(INTEGER_ARRAY, [offset for piece in pieces for offset in piece])
            self._document.cas.add(self._document.new(own.PIECES, target=annotation, offsets=offsets))
        return annotation

    def _array(self, type_name: str, elements: list[Any]) -> Annotation:
        return self._document.cas.typesystem.get_type(type_name)(elements=elements)

    def _frame(self, line: Line) -> Annotation:
        """Adds the frame or the event of an E line. One from another corpus is a frame."""
        kind, name = self._names.frames.get(line.label) or FrameName(FRAMES, line.label)
        arguments = zip(line.roles, line.targets[1:], strict=True)
        elements = [self._element(line, kind, arc, argument) for arc, argument in arguments]
        state = self._states.get(line, State(confidence=1.0))
        array = self._document.array(elements) if elements or state.elements_sought else None
        features = self._features([line], state)
        if kind is EVENTS:
            features |= modality_features(self._modality(line)) | {"historyOf": None}
        return self._annotate(kind.frame_type, line, frame=name, frameElements=array, **features)

    def _element(self, frame: Line, kind: FrameKind, arc: str, argument: Line) -> Annotation:
        declared = self._names.foreign_events.get(frame.label, ())
        role = role_of(arc if arc in (*declared, argument.label) else arc.rstrip(digits) or arc, kind)
        element = self._annotate(kind.element_type, argument, role=role)
        if frame.label in self._names.frames and argument.kind == SPAN:
            if role_of(argument.label, kind) == role:
                self._made.setdefault(argument, element)
            elif self._names.kind_of_element(argument.label):
                self._notice("an element's type differs from the role on its arc, and the role was taken")
        return element

    def _modality(self, event: Line) -> str:
        attributes = [line for line in self._attributes.get(event, ()) if line.kind == ATTRIBUTE]
        for line in attributes:
            if line.label == vocabulary.MODALITY and line.value not in MODALITIES:
                raise OcpipeError(f"line {line.number}: An event's modality must be one of {', '.join(MODALITIES)}.")
        return vocabulary.modality_of((line.label, line.value) for line in attributes)

    def _span(self, line: Line) -> Annotation:
        if line.label == vocabulary.REVIEWED_NOTE:
            return self._document.add(
                own.REVIEWED, 0, len(self._document.text), basis=own.MARKED, kinds=self._marked_kinds
            )
        if line.label == vocabulary.REVIEWED_PASSAGE:
            return self._annotate(own.REVIEWED, line, basis=own.MARKED, kinds=self._marked_kinds)
        if (kind := self._names.kind_of_element(line.label)) and line not in self._events:
            return self._annotate(kind.element_type, line, role=line.label)
        # A trigger is a mention too, and has what is said of its events.
        events = self._events.get(line, ())
        hosts = [line, *(event for event in events if event.label == line.label)]
        state = next((self._states[each] for each in (line, *events) if each in self._states), State())
        features = self._features(hosts, state)
        if len(hosts) <= 2:  # of several events, only a link can say which one an attribute is on
            self._mark_as_features(hosts[-1])
        type_name = vocabulary.MENTION_TYPES.get(line.label)
        if type_name and (type_name in ctakes.CLINICAL_MENTIONS or features["ontologyConceptArr"]):
            return self._annotate(type_name, line, **features)
        return self._annotate(own.SPAN, line, label=line.label, **features)

    def _features(self, hosts: list[Line], state: State) -> dict[str, Any]:
        attached = [line for host in hosts for line in self._attributes.get(host, ())]
        concepts = [self._concept(line) for line in attached if line.kind == NORMALISATION]
        features = {
            "ontologyConceptArr": self._document.array(concepts) if concepts else None,
            "confidence": state.confidence,
            "discoveryTechnique": state.technique,
        }
        meanings = []
        for line in attached:
            if line.kind == ATTRIBUTE and (meaning := vocabulary.meaning_of(line.label, line.value)) is not None:
                meanings.append(meaning)
            elif line.kind == ATTRIBUTE and vocabulary.is_assertion(line.label):
                self._notice(
                    f"the attribute {line.label} has a value of no known meaning, which was kept but not applied"
                )
        if meanings and not any(host in self._states for host in hosts):
            features["discoveryTechnique"] = ctakes.BY_REVIEWER
        if state.assessed or features["discoveryTechnique"] == ctakes.BY_REVIEWER:
            features |= vocabulary.AFFIRMED
        for meaning in meanings:
            features |= meaning
        return features

    def _concept(self, line: Line) -> Annotation:
        database, _, identifier = line.value.partition(":")
        is_cui = database.upper() == vocabulary.UMLS
        tui, scheme, code = self._concepts.get(line.value, (None, database, None if is_cui else identifier))
        return self._document.new(
            ctakes.UMLS_CONCEPT,
            cui=identifier if is_cui else None,
            tui=tui,
            codingScheme=scheme,
            code=code,
            preferredText=line.comment or None,
        )

    def _mark_as_features(self, host: Line) -> None:
        """Marks the lines that need no link, since an export writes them again from the finding's features."""
        self._held_as_features.update(
            line
            for line in self._attributes.get(host, ())
            if (line.label, line.value) in vocabulary.OWN_ATTRIBUTES
            or (line.label == vocabulary.MODALITY and self._names.kind_of(host) is EVENTS)
            or (line.kind, line.label) == (NORMALISATION, vocabulary.REFERENCE)
        )

    def _add_links(self, lines: list[Line]) -> None:
        lines = [line for line in lines if line not in self._held_as_features]
        for line in lines:
            self._made[line] = link = self._document.new(
                own.BRAT_LINK,
                kind=line.kind,
                label=line.label,
                roles=self._array(STRING_ARRAY, line.roles) if line.roles else None,
                value=line.value or None,
                comment=line.comment or None,
            )
            self._document.cas.add(link)
            if line.kind == EVENT and (line.roles or line.label in self._names.foreign_events):
                link.frame = self._frame(line)
        for line in lines:
            self._made[line].targets = self._document.array(self._made[target] for target in line.targets)
