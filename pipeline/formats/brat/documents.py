"""Makes a document from a brat pair, with the side file and the configuration that may lie beside it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from ocpipe.pipeline.document import Document
from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.brat import vocabulary
from ocpipe.pipeline.formats.brat.configuration import Configuration
from ocpipe.pipeline.formats.brat.corrections import corrected
from ocpipe.pipeline.formats.brat.findings import Findings
from ocpipe.pipeline.formats.brat.names import Names, built_in_schema
from ocpipe.pipeline.formats.brat.review import compare, kinds_in, marked_only, take_as_final
from ocpipe.pipeline.formats.brat.side_file import DAMAGED, EXTENSION, SideFile
from ocpipe.pipeline.formats.brat.standoff import (
    EVENT,
    NORMALISATION,
    Line,
    MismatchError,
    before_viewing,
    encode,
    parse_lines,
)
from ocpipe.pipeline.note import Note
from ocpipe.typesystem import ctakes, own
from ocpipe.typesystem.finding_kinds import MENTIONS
from ocpipe.typesystem.frame_kinds import EVENTS, FRAMES
from ocpipe.typesystem.schema import FrameSchema

BOM = "\ufeff"
_NO_SIDE_FILE = "brat: findings without a .meta file were taken as final, so none of their kinds was added"
_EDITED = "brat: read a note that a reviewer has corrected or marked"
_TEXT_CHANGED = "brat: a .txt file has changed since its export, so its findings were taken as final"


def load_document(note: Note, configuration: Configuration) -> Document:
    """Makes the document. The payload is a line with the side file, if there is one, and then the .ann file."""
    side_line, _, annotations = note.payload.partition(b"\n")
    side = SideFile.from_bytes(side_line) if side_line else None
    with _errors_in(note.origin):
        text, lines = _parse(annotations.decode(), note.text, side)
    document = Document(text)
    names = (
        _take_side_file(document, side, configuration)
        if side
        else _names_without_side_file(document, lines, configuration)
    )
    if side and side.is_of(text):
        exported = lines
        if before_viewing(annotations) != encode(side.exported):
            exported = _exported_lines(side, text, note)
            lines = corrected(lines, names, exported)
            document.notices.append(_EDITED)
        if side.kinds is None:  # release 0.1.0 did not record whether its export had looked for frames
            document.sought_kinds = kinds_in(exported, names) | ({MENTIONS} if side.pre_annotated else set())
        review = compare(document, lines, exported, names, side)
    elif names.frames:
        lines = corrected(lines, names, None)
        review = take_as_final(document, lines, names)
        if review.passages:
            document.notices.append(_TEXT_CHANGED if side else _NO_SIDE_FILE)
    else:
        review = marked_only(document, lines, names)
    with _errors_in(note.origin):
        Findings(document, lines, names, side.concepts if side else {}, review).add()
    for begin, end, basis, kinds in review.passages:
        document.add(own.REVIEWED, begin, end, basis=basis, kinds=kinds)
    return document


@contextmanager
def _errors_in(path: str) -> Iterator[None]:
    """Puts the file's name before an error that begins with its line."""
    try:
        yield
    except OcpipeError as error:
        raise OcpipeError(f"{path}, {error}") from None


def _parse(annotations: str, text: str, side: SideFile | None) -> tuple[str, list[Line]]:
    """Parses with the first form of the text that the offsets fit. An editor may have added a byte order mark."""
    as_exported = islice(filter(side.is_of, _before_saving(text)), 1) if side else ()
    *likelier, last = dict.fromkeys([*as_exported, text.removeprefix(BOM), text])
    for form in likelier:
        with suppress(MismatchError):
            return form, parse_lines(annotations, form)
    return last, parse_lines(annotations, last)


def _before_saving(text: str) -> Iterator[str]:
    """Yields what the text may have been, before an editor or git changed its line ends or added a last one."""
    yield text
    with_lf = text.removeprefix(BOM).replace("\r\n", "\n")
    for form in (text.removeprefix(BOM), with_lf, with_lf.replace("\n", "\r\n")):
        yield from (form, form.removesuffix("\n").removesuffix("\r"))


def _exported_lines(side: SideFile, text: str, note: Note) -> list[Line]:
    try:
        return parse_lines(side.exported, text)
    except OcpipeError:
        raise OcpipeError(f"{Path(note.origin).with_suffix(EXTENSION)}: {DAMAGED}") from None


def _take_side_file(document: Document, side: SideFile, configuration: Configuration) -> Names:
    document.patient_id, document.date, document.note_type = side.patient_id, side.date, side.note_type
    document.pre_annotated = side.pre_annotated
    document.sought_kinds, document.day_first = set(side.kinds or ()), side.day_first
    for number, (begin, end) in enumerate(side.sentences if side.is_of(document.text) else ()):
        document.add(ctakes.SENTENCE, begin, end, sentenceNumber=number)
    return Names.own(side.frames, side.roles, set(side.labels), configuration.events, side.other_event_types)


def _names_without_side_file(document: Document, lines: list[Line], configuration: Configuration) -> Names:
    """Returns the names of a pair without a side file, in ocpipe's scheme if its labels or configuration show it."""
    schema = FrameSchema(built_in_schema(FRAMES).frames | (configuration.events if configuration.is_own else {}))
    mentions = {line for line in lines if line.label in vocabulary.MENTION_TYPES}
    labels = {line.label for line in lines if line.kind == EVENT}
    has_frames = not labels.isdisjoint(schema.frames)
    # Words such as "drug" are labels in other corpora too.
    has_only_events = labels and labels <= built_in_schema(EVENTS).frames.keys() and not configuration.exists
    has_concepts = any(line.kind == NORMALISATION and line.targets[0] in mentions for line in lines)
    if not (has_frames or has_only_events or has_concepts or (lines and configuration.is_own)):
        return Names({}, {}, set(), configuration.events)
    document.pre_annotated = configuration.is_own or bool(mentions)
    # A site's own configuration may have a frame by the name of one of ocpipe's events.
    foreign = set() if configuration.is_own else configuration.events.keys() - schema.frames.keys()
    return Names.own(schema.frames, schema.roles, foreign, configuration.events)
