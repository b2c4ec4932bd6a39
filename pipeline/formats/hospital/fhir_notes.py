"""Makes notes of FHIR R4 DocumentReference and DiagnosticReport resources."""

import re
from collections.abc import Iterator
from pathlib import Path
from weakref import WeakKeyDictionary

from ocpipe.pipeline.errors import OcpipeError
from ocpipe.pipeline.formats.documents.html import text_of_html
from ocpipe.pipeline.formats.documents.kinds import Kind
from ocpipe.pipeline.formats.hospital.content import ONLY_A_URL, Content, from_base64
from ocpipe.pipeline.formats.hospital.fhir_files import Entry, Resource, read_entries
from ocpipe.pipeline.formats.hospital.fhir_references import References, identifier_key, relative
from ocpipe.pipeline.formats.hospital.fhir_results import WITHDRAWN, concept_text, result_lines
from ocpipe.pipeline.formats.hospital.versions import (
    FOR_GOOD,
    Status,
    first_date,
    version,
    while_it_stands,
    withdrawal,
)
from ocpipe.pipeline.formats.plain_text import without_markup
from ocpipe.pipeline.formats.reader import Reader
from ocpipe.pipeline.note import Link, Note

_REPORTS = ("DocumentReference", "DiagnosticReport")
_STATUSES = {
    **dict.fromkeys(("registered", "partial", "preliminary"), Status.PRELIMINARY),
    **dict.fromkeys(("amended", "corrected", "appended"), Status.CORRECTED),
}
# Of several forms of one document the first of these is read. Plain text cannot show what was struck out.
_BEST_MEDIA_TYPES = ("html", "rtf", "text/plain", "wordprocessingml", "pdf", "xml")
_NOT_FHIR = "The resource's fields do not have the types that FHIR R4 gives them."
_LACKS_RESULTS = "Some of the report's results are not in the input. Put its Observations in its Bundle or its folder."
_REFERENCES: WeakKeyDictionary[Reader, References] = WeakKeyDictionary()  # one index serves all files of an input


def read(reader: Reader, path: Path, path_id: str, kind: Kind) -> Iterator[Note]:
    if reader not in _REFERENCES:
        _REFERENCES[reader] = References(reader.options.encoding)
    for entry in read_entries(path, reader.options.encoding):
        if entry.problem:
            yield Note("", origin=entry.place, problem=f"{entry.place}: {entry.problem}")
        elif entry.resource["resourceType"] in _REPORTS:
            yield from _Report(entry, path, reader).notes()
        elif entry.resource["resourceType"] not in ("Observation", "Binary", "Patient"):
            reader.notices["Left out: a FHIR resource that is no DocumentReference or DiagnosticReport"] += 1


class _Report:
    def __init__(self, entry: Entry, path: Path, reader: Reader) -> None:
        self._entry, self._resource = entry, entry.resource
        self._path = path
        self._reader = reader
        self._patient_id: str | None = None
        self._lacks_results = False

    def notes(self) -> Iterator[Note]:
        """Yields the report, after a withdrawal for each that it replaces."""
        note = Note("", origin=self._entry.place)
        try:
            note.note_id = _note_id(self._resource, self._entry.full_url)
            statuses = (self._resource.get("status"), self._resource.get("docStatus"))
            if "entered-in-error" not in statuses:
                replaced = (other for other in self._related_ids("replaces") if other != note.note_id)
                yield from (withdrawal(other, note.origin, time=None) for other in replaced)
                self._link(note)
            if any(status in WITHDRAWN for status in statuses):
                # The addenda of a superseded document have a status of their own, and stay.
                gone = withdrawal(note.note_id, note.origin, time=None if "superseded" in statuses else FOR_GOOD)
                gone.revokes += note.revokes
                yield from [gone] if note.note_id else []
                return
            if not self._fill(note, _STATUSES.get(statuses[1] or statuses[0] or "", Status.FINAL)):
                self._reader.notices["Left out: a FHIR report that is not final and has no text yet"] += 1
                return
        except OcpipeError as error:
            note.problem = f"{note.origin}: {error}"
        except (AttributeError, TypeError, KeyError, UnicodeError):
            note.problem = f"{note.origin}: {_NOT_FHIR}"
        yield note

    def _link(self, note: Note) -> None:
        """Links the note to the document that it appends, and to its identifiers, by which another may replace it."""
        targets = (target.get("identifier", {}) for target in self._targets("replaces"))
        replaced = [identifier_key(identifier) for identifier in targets if identifier.get("value")]
        own = [identifier_key(identifier) for identifier in _identifiers(self._resource) if identifier.get("value")]
        is_document = self._resource["resourceType"] == "DocumentReference"
        names = [name for name in own if is_document and name not in replaced]
        note.depends_on = while_it_stands(*names, *self._related_ids("appends"))
        note.revokes = tuple(Link(name, FOR_GOOD) for name in replaced)

    def _fill(self, note: Note, status: Status) -> bool:
        """Gives the note its identity and text. Returns False for a report that rightly has no text yet."""
        resource, content = self._resource, Content(self._reader.options.encoding)
        note.version = version(status, resource.get("meta", {}).get("lastUpdated", ""), _issued(resource))
        note.patient_id = self._patient_id = self._patient(resource)
        note.note_type, note.date = _note_type(resource), _date(resource)
        self._add_attachments(_attachments(resource), content)
        self._add_findings(content)
        if not content and status is Status.PRELIMINARY:
            return False
        content.fill(note)
        note.note_id = note.note_id or "_".join(filter(None, (note.patient_id, note.date, content.digest())))
        return True

    def _add_attachments(self, attachments: list[Resource], content: Content) -> None:
        """Adds the attachments of the best media type. Those of one type are the parts of a document."""
        forms: dict[str, list[Resource]] = {}
        for attachment in attachments:
            if not attachment.get("data") and attachment.get("url"):
                attachment = attachment | (self._find(attachment["url"]) or {})
            if attachment.get("data") or attachment.get("url"):
                forms.setdefault(attachment.get("contentType", "").lower(), []).append(attachment)
        whole = [media_type for media_type, parts in forms.items() if all(part.get("data") for part in parts)]
        if forms and (not whole or (len(whole) < len(forms) and all("image" in name for name in whole))):
            raise OcpipeError(ONLY_A_URL)
        if len(forms) > 1:
            self._reader.notices["FHIR documents that come in several media types were read in one of them"] += 1
        for part in forms[min(whole, key=_preference)] if whole else ():
            content.add_document(from_base64(part["data"]), part.get("contentType", ""))

    def _add_findings(self, content: Content) -> None:
        has_whole_report = bool(content)  # FHIR defines presentedForm so
        content.add_text("".join(result_lines(self._resource, self._result)))
        if self._lacks_results and not has_whole_report:
            raise OcpipeError(_LACKS_RESULTS)
        conclusions = (self._resource.get("conclusion"), *map(concept_text, self._resource.get("conclusionCode", ())))
        if conclusion := "\n".join(dict.fromkeys(filter(None, conclusions))):
            content.add_text(f"Conclusion:\n{without_markup(conclusion)}")
        if not content and self._resource["resourceType"] == "DiagnosticReport":
            content.add_text(text_of_html(self._resource.get("text", {}).get("div", "")))

    def _result(self, reference: str) -> Resource | None:
        observation = self._find(reference)
        if observation and observation.get("subject") and self._patient(observation) != self._patient_id:
            raise OcpipeError("A result of the report is an Observation of another patient.")
        self._lacks_results |= observation is None
        return observation

    def _patient(self, resource: Resource) -> str | None:
        subject = resource.get("subject", {})
        reference = subject.get("reference", "")
        if "?identifier=" in reference:  # as a transaction may name it
            return str(reference.rpartition("|")[2].rpartition("=")[2])
        if reference.startswith(("#", "urn:")):
            patient = self._find(reference) or {}
            # A contained resource's id means nothing outside, and a Bundle may make up its UUIDs anew each time.
            own_id = "" if reference.startswith("#") else patient.get("id", "")
            is_made_up = not own_id or reference.endswith(own_id)
            identifiers = [*patient.get("identifier", ()), subject.get("identifier", {})]
            return (is_made_up and _record_number(identifiers)) or own_id or reference.partition("urn:uuid:")[2] or None
        resource_type, _, patient_id = relative(reference).rpartition("/")
        return (patient_id if resource_type in ("Patient", "") else "") or _record_number(
            [subject.get("identifier", {})]
        )

    def _targets(self, code: str) -> list[Resource]:
        return [relation["target"] for relation in self._resource.get("relatesTo", ()) if relation.get("code") == code]

    def _related_ids(self, code: str) -> Iterator[str]:
        """Yields the ids of the documents that this one `replaces` or `appends`, where the input tells them."""
        for target in self._targets(code):
            reference, identifier = target.get("reference", ""), target.get("identifier", {})
            if "/" in reference:
                yield relative(reference)
            elif found := self._find(reference or identifier_key(identifier)):
                yield _note_id(found, reference)
            elif code == "replaces" and not identifier.get("value"):
                self._reader.notices["FHIR documents that replace one which they name by no id or identifier"] += 1

    def _find(self, reference: str) -> Resource | None:
        return _REFERENCES[self._reader].find(reference, self._entry, self._path) if reference else None


def _identifiers(resource: Resource) -> list[Resource]:
    return [resource.get("masterIdentifier", {}), *resource.get("identifier", ())]


def _note_id(resource: Resource, full_url: str) -> str:
    values = (identifier.get("value") for identifier in _identifiers(resource))
    names = (resource.get("id"), *values, re.split("[/:]", full_url)[-1])
    return next((f"{resource['resourceType']}/{name}" for name in names if name), "")


def _note_type(resource: Resource) -> str | None:
    concepts = (resource.get("type"), resource.get("code"), *resource.get("category", ()))
    return next(filter(None, map(concept_text, concepts)), None)


def _issued(resource: Resource) -> str:
    issued: str = resource.get("issued") or resource.get("date") or ""
    return issued


def _date(resource: Resource) -> str | None:
    return first_date(
        resource.get("effectiveDateTime", ""),
        resource.get("effectivePeriod", {}).get("start", ""),
        *(attachment.get("creation", "") for attachment in _attachments(resource)),
        _issued(resource),
        resource.get("context", {}).get("period", {}).get("start", ""),
    )


def _attachments(resource: Resource) -> list[Resource]:
    return [*resource.get("presentedForm", ()), *(item["attachment"] for item in resource.get("content", ()))]


def _record_number(identifiers: list[Resource]) -> str | None:
    """Returns the medical record number, or else the first identifier that is no social security number."""

    def is_record_number(identifier: Resource) -> bool:
        return any(coding.get("code") == "MR" for coding in identifier.get("type", {}).get("coding", ()))

    usable = [item for item in identifiers if item.get("value") and not item.get("system", "").endswith("us-ssn")]
    return str(max(usable, key=is_record_number)["value"]) if usable else None


def _preference(media_type: str) -> int:
    return next((at for at, name in enumerate(_BEST_MEDIA_TYPES) if name in media_type), len(_BEST_MEDIA_TYPES))
