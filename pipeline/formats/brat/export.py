"""Turns a document into the lines of an .ann file: frames as events, mentions as spans, and nothing else."""

import re
from collections import Counter, defaultdict
from urllib.parse import quote

from ocpipe.pipeline.document import Annotation, Document, members
from ocpipe.pipeline.formats.brat import vocabulary
from ocpipe.pipeline.formats.brat.side_file import Concepts, SideFile, State, checksum_of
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
from ocpipe.typesystem.schema import FrameSchema

_FIRST_WORD = re.compile(r"[^\s\x1c-\x1f]{1,20}")


class Export:
    """`lines` are those of the .ann file, in order, and `side` is its side file, which has them as text."""

    def __init__(self, document: Document, schema: FrameSchema) -> None:
        self._document = document
        self._pieces = {id(each.target): members(each.offsets) for each in document.select(own.PIECES)}
        self._line_of: dict[int, Line] = {}
        # A finding's attributes stand on its span, or on its event if it has one.
        self._hosts: dict[int, tuple[Annotation, Line]] = {}
        self._concepts: Concepts = {}
        self.lines: list[Line] = []
        links = document.select(own.BRAT_LINK)
        frames = self._add_frames({id(link.frame) for link in links})
        roles = {line.label for line in self.lines if line.kind == SPAN} - frames | set(schema.roles)
        labels = self._add_mentions()
        self._add_marks()
        self._add_links(links)
        self._add_attributes_and_concepts()
        self.lines = in_order(self.lines)
        self.side = self._side_file(frames | schema.frames.keys(), roles, labels)

    def _add(self, line: Line) -> Line:
        self.lines.append(line)
        return line

    def _pieces_of(self, annotation: Annotation) -> Pieces:
        text = self._document.text
        if not (offsets := self._pieces.get(id(annotation))):
            return split_at_breaks(text, annotation.begin, annotation.end)
        parts = zip(offsets[::2], offsets[1::2], strict=True)
        return tuple(piece for begin, end in parts for piece in split_at_breaks(text, begin, end))

    def _add_frames(self, shown_as_links: set[int]) -> set[str]:
        frames = self._document.select(own.FRAME)
        elements: dict[tuple[str, Pieces], Line] = {}

        def element_line(element: Annotation) -> Line:
            role, pieces = key = brat_name(element.role or ""), self._pieces_of(element)
            if key not in elements:
                elements[key] = self._add(Line(SPAN, role, pieces=pieces))
            self._line_of[id(element)] = elements[key]
            return elements[key]

        names = set()
        for frame in frames:
            if id(frame) not in shown_as_links:
                names.add(name := brat_name(frame.frame or ""))
                trigger = self._add(Line(SPAN, name, pieces=self._pieces_of(frame)))
                arguments = [element_line(element) for element in members(frame.frameElements)]
                event = self._add(Line(EVENT, name, [trigger, *arguments], _numbered(arguments)))
                self._line_of[id(frame)] = event
                self._hosts[id(frame)] = frame, event
        attached = {id(element) for frame in frames for element in members(frame.frameElements)}
        for element in self._document.select(own.FRAME_ELEMENT):
            if id(element) not in attached:
                element_line(element)
        return names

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
        for reviewed in filter(_is_marked, self._document.select(own.REVIEWED)):
            if (reviewed.begin, reviewed.end) == (0, len(text)):
                word = _FIRST_WORD.search(text)
                line = Line(SPAN, vocabulary.REVIEWED_NOTE, pieces=(word.span() if word else (0, 0),))
            else:
                line = Line(SPAN, vocabulary.REVIEWED_PASSAGE, pieces=self._pieces_of(reviewed))
            self._line_of[id(reviewed)] = self._add(line)

    def _add_links(self, links: list[Annotation]) -> None:
        self._line_of |= {id(link): Line(link.kind, brat_name(link.label)) for link in links}
        self._forget_dangling(links)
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

    def _forget_dangling(self, links: list[Annotation]) -> None:
        """A link is left out where something that it refers to is."""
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
            for attribute in vocabulary.attributes_of(finding):
                meaning = vocabulary.OWN_ATTRIBUTES[attribute]
                if all(vocabulary.meaning_of(other.label, other.value) != meaning for other in others):
                    self._add(Line(ATTRIBUTE, attribute[0], [host], value=attribute[1]))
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
        reviews = document.select(own.REVIEWED)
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
            unmarked_reviews=[(each.begin, each.end, each.basis) for each in reviews if not _is_marked(each)],
            concepts=dict(sorted(self._concepts.items())),
            states=[(number, states[line]) for number, line in enumerate(self.lines, 1) if line in states],
            exported=encodable(format_lines(self.lines, document.text)),
        )


def _is_marked(reviewed: Annotation) -> bool:
    return reviewed.basis in (None, own.MARKED)


def _state_of(finding: Annotation) -> State:
    confidence = None if finding.confidence is None else float(finding.confidence)
    sought = getattr(finding, "frameElements", ()) is not None
    return State(confidence, finding.discoveryTechnique, bool(finding.polarity), sought)


def _numbered(arguments: list[Line]) -> list[str]:
    """brat numbers a repeated role: LOCATION, LOCATION2."""
    counts: Counter[str] = Counter()
    roles = []
    for argument in arguments:
        counts[argument.label] += 1
        roles.append(argument.label if counts[argument.label] == 1 else f"{argument.label}{counts[argument.label]}")
    return roles
