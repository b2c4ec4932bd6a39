"""The course of a patient's disease as secondary cancer conditions, disease status, procedures and drugs."""

import re
from collections.abc import Mapping
from functools import cache

from ocpipe.patients.mcode.resources import LOINC, NCIT, SNOMED, UNKNOWN, Json, Resources, concept, filled, remarks
from ocpipe.patients.mcode.tumours import HEALTH_CONCERN
from ocpipe.patients.model import Patient, Therapy, TimelineEntry, Tumour, When
from ocpipe.pipeline import crosswalk
from ocpipe.pipeline.crosswalk import Crosswalk
from ocpipe.pipeline.lexicon import built_in, organs

_RXNORM = "http://www.nlm.nih.gov/research/umls/rxnorm"
_RELATED_CONDITION = "http://hl7.org/fhir/StructureDefinition/condition-related"
_DISEASE_STATUS = concept("cancer disease status", {LOINC: "97509-4"})
_SIDE = re.compile("^(?:left|right|bilateral) ")  # which the timeline puts before an operation's name
_STATUS_TEXTS = {
    "recurrence": "recurrence",
    "progression": "progression",
    "response": "response",
    "stable": "stable disease",
    "disease_free": "no evidence of disease",
}


class Course:
    def __init__(self, resources: Resources, conditions: Mapping[Tumour, Json], maps: Crosswalk) -> None:
        self._resources = resources
        self._conditions = conditions
        self._maps = maps

    def add(self, patient: Patient) -> None:
        for entry in patient.timeline:
            if entry.type == "metastasis":
                self._add_metastasis(entry)
            elif entry.type in ("surgery", "radiation", "ablation", "transplant"):
                self._add_procedure(entry)
            elif entry.type in _STATUS_TEXTS:
                self._add_status(entry)
        for therapy in patient.therapies:
            self._add_therapy(therapy)

    def _add_metastasis(self, entry: TimelineEntry) -> None:
        organ, when = organs().get(entry.detail or ""), entry.when
        site = built_in.concepts().get(organ.concept) if organ else None
        code = site.facts.get("ncit") if site else None
        notes = self._resources.notes(entry.evidence)
        self._resources.add(
            "Condition",
            ("secondary", entry.detail),
            "secondary-cancer-condition",
            extension=[
                {"url": _RELATED_CONDITION, "valueReference": primary} for primary in self._cancer(entry.tumour)
            ],
            category=[HEALTH_CONCERN],
            code=concept(f"metastasis, {entry.detail}" if entry.detail else "metastasis"),
            bodySite=entry.detail
            and [concept(entry.detail, {NCIT: code, SNOMED: self._maps.find(crosswalk.SNOMED, code)})],
            subject=self._resources.subject,
            onsetDateTime=_exact(when),
            onsetPeriod={"end": str(when.date)} if when and when.is_bound else None,
            evidence=notes and [{"detail": notes}],
            note=_remarks(entry),
        )

    def _add_status(self, entry: TimelineEntry) -> None:
        status = _STATUS_TEXTS[entry.type]
        self._resources.add(
            "Observation",
            (entry.type, entry.detail, entry.when),
            "cancer-disease-status",
            status="final",
            code=_DISEASE_STATUS,
            subject=self._resources.subject,
            focus=self._cancer(entry.tumour),
            effectiveDateTime=_exact(entry.when),
            valueCodeableConcept=concept(f"{status} ({entry.detail})" if entry.detail else status),
            note=remarks(_bound("Observed", entry.when)) + _remarks(entry),
            derivedFrom=self._resources.notes(entry.evidence),
        )

    def _add_procedure(self, entry: TimelineEntry) -> None:
        """Only surgery claims a profile. mCODE's for radiation requires a code of SNOMED CT."""
        name, when = entry.detail or entry.type, entry.when
        if entry.type == "radiation" and "radi" not in name.lower():
            name = f"radiation ({name})"
        codes = _codes_of(_SIDE.sub("", entry.detail or ""), "surgery", "therapy")
        self._resources.add(
            "Procedure",
            (entry.type, entry.detail, when),
            "cancer-related-surgical-procedure" if entry.type == "surgery" else None,
            status="unknown" if entry.type == "radiation" else "completed",
            code=concept(name, {SNOMED: self._maps.find(crosswalk.SNOMED, *codes)}),
            subject=self._resources.subject,
            performedDateTime=_exact(when),
            performedString=f"no later than {when.date}" if when and when.is_bound else None,
            reasonReference=self._cancer(entry.tumour),
            report=self._resources.notes(entry.evidence),
            note=_remarks(entry),
        )

    def _add_therapy(self, therapy: Therapy) -> None:
        """The profile requires a date, so a course without one does not claim it."""
        start, end, reason = therapy.start, therapy.end, therapy.end_reason
        period = filled({"start": _exact(start), "end": _exact(end)})
        if start and end and len(period) == 2 and end.date.is_before(start.date):
            del period["end"]
        regimen = therapy.regimen if therapy.drugs else None
        for drug, evidence in (therapy.drugs or {therapy.regimen or "anticancer drug": therapy.evidence}).items():
            codes = _codes_of(drug, "cancer-drug", "drug")
            self._resources.add(
                "MedicationAdministration",
                (drug, start),
                "cancer-related-medication-administration" if period else None,
                status="unknown" if reason is None else "completed" if reason == "completed" else "stopped",
                statusReason=[concept(reason)] if reason not in (None, "completed") else None,
                medicationCodeableConcept=concept(drug, {_RXNORM: self._maps.find(crosswalk.RXNORM, *codes)}),
                subject=self._resources.subject,
                supportingInformation=self._resources.notes(evidence or therapy.evidence),
                effectivePeriod=period or UNKNOWN,
                reasonReference=self._cancer(therapy.tumour),
                note=remarks(regimen and f"Part of {regimen}.", _bound("Started", start), _bound("Ended", end)),
            )

    def _cancer(self, tumour: Tumour | None) -> list[Json]:
        return [self._conditions[tumour]] if tumour and tumour in self._conditions else []


def _codes_of(name: str, *categories: str) -> tuple[str | None, ...]:
    """Returns the codes by which a crosswalk may know the built-in concept of this name."""
    found = _concepts_by_name(categories).get(name.lower())
    return (found.code, found.facts.get("ncit"), found.cui) if found else ()


@cache
def _concepts_by_name(categories: tuple[str, ...]) -> dict[str, built_in.BuiltInConcept]:
    concepts = built_in.concepts().items()
    return {each.names[0].lower(): each for code, each in concepts if code.partition(":")[0] in categories}


def _exact(when: When | None) -> str | None:
    return str(when.date) if when and not when.is_bound else None


def _bound(verb: str, when: When | None) -> str | None:
    """A date that is only a bound would be taken for the day itself, so it is given in words."""
    return f"{verb} no later than {when.date}." if when and when.is_bound else None


def _remarks(entry: TimelineEntry) -> list[Json]:
    others = f"The notes also date it {', '.join(map(str, entry.conflicts))}." if entry.conflicts else None
    return remarks(others, entry.source)
