"""Makes notes of HL7 v2 messages: results (ORU) and documents (MDM), with their addenda and corrections."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.documents.kinds import Kind
from ocpipe.pipeline.formats.hospital.content import Content
from ocpipe.pipeline.formats.hospital.hl7_messages import Segment, parse, read_messages
from ocpipe.pipeline.formats.hospital.hl7_text import WITHDRAWN_RESULTS, ReportText
from ocpipe.pipeline.formats.hospital.versions import (
    FOR_GOOD,
    Status,
    first_date,
    issue_time,
    version,
    while_it_stands,
    withdrawal,
)
from ocpipe.pipeline.formats.reader import Reader
from ocpipe.pipeline.note import Link, Note

_RESULT_STATUSES = {  # OBR-25 and OBX-11
    **dict.fromkeys("PRIOS", Status.PRELIMINARY),
    **dict.fromkeys("CM", Status.CORRECTED),
    **dict.fromkeys("XDW", Status.CANCELLED),
}
_DOCUMENT_TYPES = {  # TXA-2
    "CN": "Consultation",
    "DI": "Diagnostic imaging",
    "DS": "Discharge summary",
    "HP": "History and physical examination",
    "OP": "Operative report",
    "PN": "Procedure note",
    "PR": "Progress note",
    "SP": "Surgical pathology",
}
_ADDENDUM = re.compile(r"addend|supplement", re.IGNORECASE)
_STARTS_AS_ADDENDUM = re.compile(
    r"\W*(?:synoptic report:\s*)?(?:\w+ ){0,2}(?:addend|supplement(?:al|ary) report)", re.I
)
_MAIN_PART = re.compile(r"^\W{0,40}(?:(?:final|pathologic(?:al)?) )*(?:diagnosis|impression|findings)\b", re.I | re.M)


@dataclass
class _Report:
    """The orders (OBR) of one accession number, or one document (TXA), with the segments that follow each."""

    header: Segment
    patient_id: str | None
    segments: list[Segment] = field(default_factory=list)

    def all(self, name: str) -> list[Segment]:
        return [segment for segment in self.segments if segment.name == name]

    def first(self, name: str) -> Segment:
        return next(iter(self.all(name)), Segment())

    def id_of(self, number: str, *more: str) -> str:
        """Returns a note's id. It starts with the sender, since two laboratories may use the same number."""
        sender = self.header.get(4) or self.header.get(4, 2) or self.header.get(3)
        return "_".join(filter(None, (sender, number, *more))) if number else ""


@dataclass
class _Identity:
    """A report's id, and its place among its versions.

    It withdraws the ids in `replaces`, for good if it is a document. `parent_id` is the report of an addendum that
    has a number of its own.
    """

    note_id: str
    status: Status
    version: str
    time: str
    note_type: str
    times: tuple[str, ...]
    segments: list[Segment]
    replaces: list[str]
    may_lack_text: bool
    is_document: bool = False
    is_surely_addendum: bool = False
    parent_id: str = ""


def read(reader: Reader, path: Path, path_id: str, kind: Kind) -> Iterator[Note]:
    for message in read_messages(path, reader.options.encoding):
        origin = f"{path}, message {message.number}"
        try:
            segments = parse(message)
        except OcpipeError as error:
            yield Note("", origin=origin, problem=f"{origin}: {error}")
            continue
        message_type = segments[0].get(9).upper()
        if message_type[:3] in ("ORU", "OUL", "MDM"):
            cut = segments[-1] if message.is_open and _ends_in_a_result(segments) else None
            for report in _reports(segments):
                yield from _notes(report, origin, cut in report.segments, reader)
        elif re.fullmatch("[A-Z][A-Z0-9]{2}", message_type[:3]):
            reader.notices["Left out: an HL7 message that is no result (ORU) and no document (MDM)"] += 1
        else:
            yield Note("", origin=origin, problem=f"{origin}: The message's header has no message type in MSH-9.")


def _ends_in_a_result(segments: list[Segment]) -> bool:
    """Returns whether the last segment stops before its status, in a message that states statuses."""
    states_status = any(
        segment.get(25 if segment.name == "OBR" else 11) for segment in segments[1:] if segment.name in ("OBR", "OBX")
    )
    return segments[-1].name == "OBX" and not segments[-1].has(11) and states_status


def _reports(segments: list[Segment]) -> list[_Report]:
    header, *body = segments
    is_document = any(segment.name == "TXA" for segment in body)
    reports: dict[tuple[str | None, str], _Report] = {}
    patient_id, number = None, ""
    for segment in body:
        if segment.name == "PID":
            patient_id, number = _patient_id(segment), ""
            continue
        if segment.name == "OBR" and not is_document:
            number = _order_number(segment) or number
        # A comment before the first order is about the patient or the message.
        if segment.name != "NTE" or (patient_id, number) in reports:
            reports.setdefault((patient_id, number), _Report(header, patient_id)).segments.append(segment)
    return list(reports.values()) or [_Report(header, patient_id)]


def _order_number(order: Segment) -> str:
    return order.get(3) or order.get(2)


def _patient_id(patient: Segment) -> str | None:
    """Returns the medical record number, or else the first identifier that is no social security number."""
    identifiers = [(parts[0], "".join(parts[4:5])) for parts in patient.repetitions(3) if parts[0]]
    identifiers.sort(key=lambda identifier: identifier[1] not in ("MR", "MRN"))
    return next((number for number, kind in identifiers if kind not in ("SS", "SSN")), patient.get(2) or None)


def _notes(report: _Report, origin: str, is_cut: bool, reader: Reader) -> Iterator[Note]:
    identity = _identify_document(report) if report.all("TXA") else _identify_result(report)
    note = Note(identity.note_id, patient_id=report.patient_id, origin=origin, version=identity.version)
    try:
        if identity.status is not Status.CANCELLED and not _fill(note, identity, is_cut, reader):
            reader.notices["Left out: an HL7 message that only announces a report, or its status"] += 1
            return
    except OcpipeError as error:
        note.problem = f"{origin}: {error}"
    if note.note_id == identity.note_id:  # an addendum under its report's number replaces nothing
        until = (FOR_GOOD, FOR_GOOD) if identity.is_document else (identity.version, identity.time)
        yield from (withdrawal(other, origin, *until) for other in identity.replaces if other not in ("", note.note_id))
        note.depends_on = while_it_stands(identity.parent_id)
        note.revokes = (Link(note.note_id, identity.time),) if identity.status is Status.CORRECTED else ()
    if identity.status is not Status.CANCELLED:
        yield note
    elif identity.note_id:
        yield withdrawal(
            identity.note_id, origin, identity.version, FOR_GOOD if identity.is_document else identity.time
        )
    else:
        yield Note("", origin=origin, problem=f"{origin}: The message cancels a report, but gives no number for it.")


def _fill(note: Note, identity: _Identity, is_cut: bool, reader: Reader) -> bool:
    """Gives the note its text, type and date. Returns False for a message that rightly has no text."""
    text, content = ReportText(identity.segments), Content(reader.options.encoding)
    if not text and identity.may_lack_text:
        return False
    try:
        text.add_to(content, reader.notices)
    finally:  # an addendum that fails must not take its report's place either
        if not note.note_id:
            note.note_id = "_".join(filter(None, (note.patient_id, identity.times[0], content.digest())))
        elif _is_addendum(identity, text.text):
            note.note_id += f"_addendum_{content.digest()}"
            note.depends_on = (Link(identity.note_id, identity.time), *while_it_stands(identity.parent_id))
    if is_cut:
        raise OcpipeError("The message ends in the middle of a result. It is cut short: copy it again.")
    note.note_type, note.date = identity.note_type or None, first_date(*identity.times)
    content.fill(note)
    return True


def _is_addendum(identity: _Identity, text: str) -> bool:
    """Tells whether this is an addendum alone. One that comes with the whole report is a version of that."""
    starts_so = bool(_STARTS_AS_ADDENDUM.match(text))
    if identity.is_surely_addendum or (starts_so and identity.status is not Status.CORRECTED):
        return True
    return (starts_so or bool(_ADDENDUM.search(identity.note_type))) and not _MAIN_PART.search(text)


def _identify_result(report: _Report) -> _Identity:
    """Identifies an ORU. Other tests may share its accession number, so its id also has the first order's code."""
    order, orders = report.first("OBR"), report.all("OBR")
    current_segments, is_cancelled = [], False
    for segment in report.segments:
        if segment.name == "OBR":
            is_cancelled = _RESULT_STATUSES.get(segment.get(25).upper()) is Status.CANCELLED
        if not is_cancelled:
            current_segments.append(segment)
    status = Status.CANCELLED if orders and not current_segments else _result_status(current_segments)
    times = max((order.get(22) for order in orders), default=""), report.header.get(7)
    ids = [report.id_of(_order_number(order), other.get(4)) for other in orders]
    return _Identity(
        ids[0] if ids else "",
        status,
        version(status, *times),
        issue_time(*times),
        order.get(4, 2) or order.get(4, 5) or order.get(4),
        (order.get(7), report.first("SPM").get(17).partition("&")[0], order.get(22), report.header.get(7)),
        current_segments,
        replaces=list(dict.fromkeys(ids)) if status >= Status.CORRECTED else [],
        may_lack_text=status is Status.PRELIMINARY or report.first("OBX").get(11).upper() == "U",
    )


def _result_status(segments: list[Segment]) -> Status:
    of_results = [segment.get(11).upper() for segment in segments if segment.name == "OBX"]
    if of_results and set(of_results) <= set(WITHDRAWN_RESULTS):
        return Status.CANCELLED
    of_orders = [segment.get(25).upper() for segment in segments if segment.name == "OBR" and segment.get(25)]
    if {"C", "M"} & {*of_orders, *of_results}:
        return Status.CORRECTED
    is_preliminary = [_RESULT_STATUSES.get(status) is Status.PRELIMINARY for status in of_orders or of_results]
    return Status.PRELIMINARY if is_preliminary and all(is_preliminary) else Status.FINAL


def _identify_document(report: _Report) -> _Identity:
    document, event = report.first("TXA"), report.header.get(9, 2).upper()
    # Epic sends the number as the third component.
    number, parent = (document.get(at) or document.get(at, 3) for at in (12, 13))
    is_cancelled = event == "T11" or document.get(19).upper() in ("CA", "OB")
    if is_cancelled or _result_status(report.all("OBX")) is Status.CANCELLED:
        status = Status.CANCELLED
    else:
        status = Status.CORRECTED if event in ("T08", "T10") else Status.FINAL
    return _Identity(
        report.id_of(number),
        status,
        version(status, report.header.get(7)),
        issue_time("", report.header.get(7)),
        document.get(2, 2) or _DOCUMENT_TYPES.get(document.get(2), document.get(2)),
        (document.get(4), document.get(6), document.get(7), report.header.get(7)),
        report.segments,
        replaces=[report.id_of(parent)] if event in ("T09", "T10") else [],
        may_lack_text=event in ("T01", "T03", "T05", "T07"),
        is_document=True,
        is_surely_addendum=event == "T06" and parent in ("", number),
        parent_id=report.id_of(parent) if event == "T06" and parent != number else "",
    )
