"""What all of a patient's resources share: stable ids, references to their notes, and coded concepts."""

import uuid
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import orjson

from ocpipe.patients.chart import ChartNote, Evidence
from ocpipe.patients.model import Patient

Json = dict[str, Any]

MCODE = "http://hl7.org/fhir/us/mcode/StructureDefinition/mcode-"
LOINC = "http://loinc.org"
NCIT = "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl"
SNOMED = "http://snomed.info/sct"
UNKNOWN = {"extension": [{"url": "http://hl7.org/fhir/StructureDefinition/data-absent-reason", "valueCode": "unknown"}]}
_ID_SPACE = uuid.uuid5(uuid.NAMESPACE_URL, "urn:ocpipe:fhir")


class Resources:
    """Collects one patient's resources. An id depends only on the patient and on what the resource is about."""

    def __init__(self, patient: Patient) -> None:
        self.all: list[Json] = []
        self._patient_id = patient.patient_id
        self._keys: Counter[str] = Counter()
        self._notes: dict[str, Json] = {}
        death = patient.value("death_date")
        is_exact = death and not patient.value("death_date_is_bound")
        resource = self.add(
            "Patient",
            (),
            "cancer-patient",
            identifier=[{"system": "urn:ocpipe:patient-id", "value": patient.patient_id}],
            # The profile requires both. US Core, on which it builds, says to write them so where they are not known.
            name=[UNKNOWN],
            gender="unknown",
            deceasedDateTime=str(death) if is_exact else None,
            deceasedBoolean=True if not is_exact and (death or patient.value("death")) else None,
        )
        self.subject = reference(resource)

    def add(self, resource_type: str, about: Iterable[object], profile: str | None, **elements: Any) -> Json:
        """Adds a resource without its empty elements, which FHIR forbids. `profile` is the end of an mCODE URL."""
        key = orjson.dumps([self._patient_id, resource_type, *map(str, about)]).decode()
        self._keys[key] += 1
        resource = {
            "resourceType": resource_type,
            "id": str(uuid.uuid5(_ID_SPACE, f"{key}{self._keys[key]}")),
            "meta": profile and {"profile": [MCODE + profile]},
        }
        self.all.append(resource := filled(resource | elements))
        return resource

    def notes(self, evidence: Iterable[Evidence]) -> list[Json]:
        """Returns a reference to each note of the evidence. The note's resource names it, and holds no text."""
        return [self._note(note) for note in dict.fromkeys(each.note for each in evidence)]

    def _note(self, note: ChartNote) -> Json:
        if note.note_id not in self._notes:
            resource = self.add(
                "DocumentReference",
                [note.note_id],
                None,
                identifier=[{"system": "urn:ocpipe:note-id", "value": note.note_id}],
                status="current",
                type=concept(note.record["note_type"]),
                subject=self.subject,
                content=[{"attachment": filled({"title": note.note_id, "creation": note.iso_date})}],
            )
            self._notes[note.note_id] = reference(resource) | {"display": note.note_id}
        return self._notes[note.note_id]


def reference(resource: Json) -> Json:
    return {"reference": f"{resource['resourceType']}/{resource['id']}"}


def concept(text: object, codes: Mapping[str, object] | None = None) -> Json:
    """Returns a CodeableConcept. `codes` are by the URL of their system, and empty ones are left out."""
    codings = [{"system": system, "code": code} for system, code in (codes or {}).items() if code]
    return filled({"coding": codings, "text": None if text is None else str(text).strip()})


def remarks(*texts: str | None) -> list[Json]:
    return [{"text": text} for text in texts if text]


def filled(elements: Json) -> Json:
    return {name: value for name, value in elements.items() if value not in (None, "", [], {})}
