"""Makes a document from a brat pair, and works out which of its text a person has reviewed."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.brat import vocabulary
from ocpipe.pipeline.formats.brat.findings import Findings, Names
from ocpipe.pipeline.formats.brat.side_file import SideFile, State, checksum_of, compare, fingerprints, merged
from ocpipe.pipeline.formats.brat.standoff import (
    ATTRIBUTE,
    COMMENT,
    EVENT,
    NORMALISATION,
    SPAN,
    Line,
    MismatchError,
    parse_lines,
)
from ocpipe.pipeline.note import Note
from ocpipe.pipeline.schema_files import load_schema
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.schema import FrameSchema

BOM = "\ufeff"
_CUI = re.compile(r"C\d{7}")
_built_in = cache(load_schema)
_BY_A_PERSON = State(1.0, ctakes.BY_REVIEWER, assessed=True)
_NO_SIDE_FILE = "brat: frames without a .meta file were taken as final, so no frame or mention was added"
_TEXT_CHANGED = "brat: a .txt file has changed since its export, so no frame or mention was added"


class Collection(NamedTuple):
    """What a folder's annotation.conf says: whether ocpipe wrote it, and the roles of its events."""

    is_own: bool
    events: dict[str, tuple[str, ...]]


def load_document(note: Note, collection: Collection) -> Document:
    """The payload is a line with the side file, if there is one, and then the .ann file."""
    side_bytes, _, annotations = note.payload.partition(b"\n")
    side = SideFile.from_bytes(side_bytes) if side_bytes else None
    try:
        text, lines = _parse(annotations.decode(), note.text, side)
    except OcpipeError as error:
        raise OcpipeError(f"{note.origin}, {error}") from None
    document = Document(text)
    if side:
        document.patient_id, document.date, document.note_type = side.patient_id, side.date, side.note_type
        document.pre_annotated = side.pre_annotated
        names = Names(set(side.frames), set(side.roles) - set(side.labels), set(side.labels), collection.events)
    else:
        names = _names_without_side_file(lines, collection)
        has_mentions = any(line.label in vocabulary.MENTION_TYPES for line in lines)
        document.pre_annotated = bool(names.frames) and (collection.is_own or has_mentions)
    lines = _as_exported(lines, names) if names.frames else lines
    states, reviews = _review(document, lines, names, side)
    Findings(document, names, side.concepts if side else {}, states).add(lines)
    for begin, end, basis in reviews:
        document.add(own.REVIEWED, begin, end, basis=basis)
    return document


def _parse(annotations: str, text: str, side: SideFile | None) -> tuple[str, list[Line]]:
    """brat counts a byte order mark as a character, but an editor may have added it since."""
    if not text.startswith(BOM):
        return text, parse_lines(annotations, text)
    likelier, other = (text, text[1:]) if side and side.text_checksum == checksum_of(text) else (text[1:], text)
    try:
        return likelier, parse_lines(annotations, likelier)
    except MismatchError:
        return other, parse_lines(annotations, other)


def _names_without_side_file(lines: list[Line], collection: Collection) -> Names:
    schema = FrameSchema(_built_in().frames | (collection.events if collection.is_own else {}))
    if lines and (collection.is_own or any(line.kind == EVENT and line.label in schema.frames for line in lines)):
        return Names(set(schema.frames), set(schema.roles), set(), collection.events)
    return Names(set(), set(), set(), collection.events)


def _as_exported(lines: list[Line], names: Names) -> list[Line]:
    """Rewrites two things that reviewers do into the form that the export would give them."""
    frames = defaultdict(list)
    for line in lines:
        if line.kind == EVENT and line.label in names.frames:
            frames[line.targets[0]].append(line)
    # A CUI typed into the note box replaces the concept: brat's own look-up needs a database installed.
    notes = [line for line in lines if line.kind == COMMENT and _CUI.fullmatch(line.comment.strip())]
    notes = [line for line in notes if line.targets[0].label in vocabulary.MENTION_TYPES]
    corrected = {line.targets[0] for line in notes}
    lines = [line for line in lines if not (line.kind == NORMALISATION and line.targets[0] in corrected)]
    for line in notes:
        line.kind, line.label, line.value = NORMALISATION, "Reference", f"{vocabulary.UMLS}:{line.comment.strip()}"
        line.comment = ""
    # What is said of a frame's trigger is meant for the frame.
    rewritten = []
    for line in lines:
        if line.kind in (ATTRIBUTE, NORMALISATION) and (events := frames.get(line.targets[0])):
            rewritten += [
                Line(line.kind, line.label, [each], value=line.value, comment=line.comment) for each in events
            ]
        else:
            rewritten.append(line)
    return rewritten


def _review(
    document: Document, lines: list[Line], names: Names, side: SideFile | None
) -> tuple[dict[Line, State], list[tuple[int, int, str]]]:
    """The state of each finding that has one, and the text that counts as reviewed though it bears no mark."""
    whole = (0, len(document.text))
    now = fingerprints(lines, names.roles)
    marks = [line for line in lines if line.kind == SPAN and line.label in vocabulary.MARKS]
    marked = merged(whole if line.label == vocabulary.REVIEWED_NOTE else line.extent for line in marks)
    unmarked: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
    states: dict[Line, State] = {}
    if side and side.text_checksum == checksum_of(document.text):
        states, unmarked[own.EDITED] = compare(side, now)
        for number, (begin, end) in enumerate(side.sentences):
            document.add(ctakes.SENTENCE, begin, end, sentenceNumber=number)
        for begin, end, basis in side.unmarked_reviews:
            unmarked[basis].append((begin, end))
        # Where the export showed assertion, a finding without attributes is one that the reviewer affirms.
        if side.pre_annotated or any(state.assessed for _, state in side.findings):
            states = dict.fromkeys(now, _BY_A_PERSON) | states
    elif names.frames:
        unmarked[own.ASSUMED].append(whole)
        # Frames from a scheme without assertion are still to be assessed.
        attributes = (line.label for line in lines if line.kind == ATTRIBUTE)
        if document.pre_annotated or any(map(vocabulary.is_assertion, attributes)):
            states = dict.fromkeys(now, _BY_A_PERSON)
        if marked != [whole]:
            document.notices.append(_TEXT_CHANGED if side else _NO_SIDE_FILE)
    for line in now if marked else ():
        if _covers(marked, line.extent):
            states[line] = _BY_A_PERSON._replace(confidence=states.get(line, _BY_A_PERSON).confidence)
    reviews = [(*span, basis) for basis, spans in unmarked.items() for span in merged(spans)]
    return states, sorted(review for review in reviews if not _covers(marked, review[:2]))


def _covers(spans: list[tuple[int, int]], span: tuple[int, int]) -> bool:
    after = bisect_right(spans, span[0], key=lambda each: each[0])
    return after > 0 and span[1] <= spans[after - 1][1]
