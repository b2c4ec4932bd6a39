"""Turns a document into the lines of an .ann file: frames and events as brat's events, and mentions as spans."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from urllib.parse import quote

from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.formats.brat import vocabulary
from ocpipe.pipeline.formats.brat.names import SHARED_SPANS, built_in_schema, event_label
from ocpipe.pipeline.formats.brat.side_file import Concepts, Passage, SideFile, State, checksum_of
from ocpipe.pipeline.formats.brat.standoff import (
    ATTRIBUTE,
    EVENT,
    NORMALISATION,
    SPAN,
    Line,
    Pieces,
    brat_name,
    format_lines,
    in_order,
    split_at_breaks,
)
from ocpipe.pipeline.text_files import encodable
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.declaration import is_a
from ocpipe.typesystem.finding_kinds import MENTIONS, kinds_feature, kinds_under_review
from ocpipe.typesystem.frame_kinds import EVENTS, FACT, FRAME_KINDS, FRAMES, FrameKind
from ocpipe.typesystem.schema import FrameSchema

_FIRST_WORD = re.compile(r"[^\s\x1c-\x1f]{1,20}")


class Export:
    """A document in brat's terms. `lines` are those of the .ann file, and `side` is its side file."""

    def __init__(self, document: Document, schema: FrameSchema) -> None:
        self._document = document
        self._pieces = {id(each.target): members(each.offsets) for each in document.select(own.PIECES)}
        self._line_of: dict[int, Line] = {}
        self._element_lines: dict[tuple[str, Pieces], Line] = {}
        # A finding's attributes stand on its span, or on its event if it has one.
        self._hosts: dict[int, tuple[Annotation, Line]] = {}
        self._concepts: Concepts = {}
        self._kinds = _kinds_shown(document)
        self.lines: list[Line] = []
        links = document.select(own.BRAT_LINK)
        shown_as_links = {id(link.frame) for link in links}
        frames = {
            self._add_frame(frame, FRAMES, brat_name(frame.frame or ""))
            for frame in document.select(own.FRAME)
            if id(frame) not in shown_as_links
        }
        frames |= schema.frames.keys()
        labels = self._add_mentions()
        taken = frames | labels
        for event in document.select(own.EVENT):
            self._add_frame(event, EVENTS, event_label(event.frame or "", taken))
        self._add_loose_elements()
        self._add_marks()
        self._add_links(links)
        self._add_attributes_and_concepts()
        self.lines = in_order(self.lines)
        roles = {brat_name(element.role or "") for element in document.select(own.FRAME_ELEMENT)} - labels - frames
        self.side = self._side_file(frames, roles | set(schema.roles), labels)

    def _add(self, line: Line) -> Line:
        self.lines.append(line)
        return line

    def _pieces_of(self, annotation: Annotation) -> Pieces:
        text = self._document.text
        if not (offsets := self._pieces.get(id(annotation))):
            return split_at_breaks(text, annotation.begin, annotation.end)
        parts = zip(offsets[::2], offsets[1::2], strict=True)
        return tuple(piece for begin, end in parts for piece in split_at_breaks(text, begin, end))

    def _add_frame(self, frame: Annotation, kind: FrameKind, label: str) -> str:
        """Adds a frame or an event with its elements, and returns its label."""
        trigger = self._add(Line(SPAN, label, pieces=self._pieces_of(frame)))
        elements = members(frame.frameElements)
        arguments = [self._element_line(element, kind) for element in elements]
        line = self._line_of[id(frame)] = self._add(Line(EVENT, label, [trigger, *arguments], _numbered(elements)))
        self._hosts[id(frame)] = frame, line
        return label

    def _element_line(self, element: Annotation, kind: FrameKind) -> Line:
        role, pieces = brat_name(element.role or ""), self._pieces_of(element)
        lines = self._element_lines
        if kind is EVENTS and (SHARED_SPANS.get(role), pieces) in lines:
            role = SHARED_SPANS[role]
        if (role, pieces) not in lines:
            lines[role, pieces] = self._add(Line(SPAN, role, pieces=pieces))
        self._line_of[id(element)] = lines[role, pieces]
        return lines[role, pieces]

    def _add_loose_elements(self) -> None:
        for kind in FRAME_KINDS:
            frames = self._document.select(kind.frame_type)
            attached = {id(element) for frame in frames for element in members(frame.frameElements)}
            for element in self._document.select(kind.element_type):
                if id(element) not in attached:
                    self._element_line(element, kind)

    def _add_mentions(self) -> set[str]:
        labels = set()
        for mention in self._document.mentions():
            label = brat_name(getattr(mention, "label", None) or mention.type.short_name)
            line = self._line_of[id(mention)] = self._add(Line(SPAN, label, pieces=self._pieces_of(mention)))
            self._hosts[id(mention)] = mention, line
            labels.add(label)
        return labels

    def _add_marks(self) -> None:
        text = self._document.text
        for reviewed in filter(self._has_mark, self._document.select(own.REVIEWED)):
            if (reviewed.begin, reviewed.end) == (0, len(text)):
                word = _FIRST_WORD.search(text)
                line = Line(SPAN, vocabulary.REVIEWED_NOTE, pieces=(word.span() if word else (0, 0),))
            else:
                line = Line(SPAN, vocabulary.REVIEWED_PASSAGE, pieces=self._pieces_of(reviewed))
            self._line_of[id(reviewed)] = self._add(line)

    def _has_mark(self, reviewed: Annotation) -> bool:
        """Tells whether reviewed text gets a mark. It gets none if its review did not cover every kind shown."""
        return reviewed.basis in (None, own.MARKED) and kinds_under_review(reviewed) == self._kinds

    def _add_links(self, links: list[Annotation]) -> None:
        self._line_of |= {id(link): Line(link.kind, brat_name(link.label)) for link in links}
        self._drop_dangling(links)
        for link in links:
            if id(link) not in self._line_of:
                continue
            line = self._add(self._line_of[id(link)])
            line.targets = [self._line_of[id(target)] for target in link.targets.elements]
            line.roles = [brat_name(role) for role in members(link.roles)]
            line.value, line.comment = link.value or "", link.comment or ""
            if link.kind == EVENT:
                line.targets[0] = line.targets[0].span
                trigger, host = self._hosts.get(id(link.targets.elements[0]), (None, None))
                if host and host.kind == SPAN and host.label == line.label:
                    self._hosts[id(trigger)] = trigger, line

    def _drop_dangling(self, links: list[Annotation]) -> None:
        """Leaves out each link that refers to something that is left out."""
        referring = defaultdict(list)
        for link in links:
            for target in link.targets.elements:
                referring[id(target)].append(link)
        gone = [target for target in referring if target not in self._line_of]
        for target in gone:  # grows as links go
            gone += [id(link) for link in referring.pop(target, ()) if self._line_of.pop(id(link), None)]

    def _add_attributes_and_concepts(self) -> None:
        kept = defaultdict(list)
        for line in self.lines:
            if line.kind in (ATTRIBUTE, NORMALISATION):
                kept[line.targets[0].span].append(line)
        for finding, host in self._hosts.values():
            others = kept.get(host.span, ())
            for name, value in _attributes(finding, others):
                self._add(Line(ATTRIBUTE, name, [host], value=value))
            references = {other.value for other in others}
            for concept in members(finding.ontologyConceptArr):
                if (reference := self._reference(concept)) and reference not in references:
                    references.add(reference)
                    name = (getattr(concept, "preferredText", None) or "").strip()
                    self._add(Line(NORMALISATION, vocabulary.REFERENCE, [host], value=reference, comment=name))

    def _reference(self, concept: Annotation) -> str | None:
        cui = getattr(concept, "cui", None)
        if not (code := cui or concept.code):
            return None
        database = vocabulary.UMLS if cui else brat_name(concept.codingScheme or "Local")
        reference = f"{database}:{code if code.isprintable() and ' ' not in code else quote(code)}"
        self._concepts.setdefault(reference, (getattr(concept, "tui", None), concept.codingScheme, concept.code))
        return reference

    def _side_file(self, frames: set[str], roles: set[str], labels: set[str]) -> SideFile:
        document = self._document
        unmarked = (reviewed for reviewed in document.select(own.REVIEWED) if not self._has_mark(reviewed))
        event_types = {event.frame or "" for event in document.select(own.EVENT)}
        states = {host.span: _state_of(finding) for finding, host in self._hosts.values()}
        return SideFile(
            note_id=document.note_id,
            patient_id=document.patient_id,
            date=document.date,
            note_type=document.note_type,
            pre_annotated=document.pre_annotated,
            text_checksum=checksum_of(document.text),
            frames=sorted(frames),
            roles=sorted(roles),
            labels=sorted(labels),
            sentences=[(sentence.begin, sentence.end) for sentence in document.select(ctakes.SENTENCE)],
            unmarked_reviews=[
                Passage(each.begin, each.end, each.basis or own.MARKED, kinds_feature(kinds_under_review(each)))
                for each in unmarked
            ],
            concepts=dict(sorted(self._concepts.items())),
            states=[(number, states[line]) for number, line in enumerate(self.lines, 1) if line in states],
            exported=encodable(format_lines(self.lines, document.text)),
            kinds=sorted(self._kinds),
            day_first=document.day_first,
            other_event_types=sorted(event_types - built_in_schema(EVENTS).frames.keys()),
        )


def _kinds_shown(document: Document) -> set[str]:
    """Returns the kinds of finding that the note holds, or that an annotator or a person has looked for in it."""
    held = {kind.name for kind in FRAME_KINDS if document.select(kind.frame_type)}
    if document.mentions():
        held.add(MENTIONS)
    return held.union(document.sought_kinds, *map(kinds_under_review, document.select(own.REVIEWED)))


def _attributes(finding: Annotation, kept: Sequence[Line]) -> list[vocabulary.Attribute]:
    """Returns an event's modality, or the assertion that the lines `kept` from another corpus do not yet state."""
    if is_a(finding.type.name, own.EVENT):
        return [] if finding.modality in (FACT, None) else [(vocabulary.MODALITY, finding.modality)]
    stated = [vocabulary.meaning_of(line.label, line.value) for line in kept]
    return [each for each in vocabulary.attributes_of(finding) if vocabulary.OWN_ATTRIBUTES[each] not in stated]


def _state_of(finding: Annotation) -> State:
    confidence = None if finding.confidence is None else float(finding.confidence)
    sought = getattr(finding, "frameElements", ()) is not None
    return State(confidence, finding.discoveryTechnique, bool(finding.polarity), sought)


def _numbered(elements: list[Annotation]) -> list[str]:
    """Returns the elements' roles as brat numbers a repeated one: LOCATION, LOCATION2."""
    counts: Counter[str] = Counter()
    numbered = []
    for element in elements:
        role = brat_name(element.role or "")
        counts[role] += 1
        numbered.append(role if counts[role] == 1 else f"{role}{counts[role]}")
    return numbered
